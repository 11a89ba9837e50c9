"""From each SSV's finding to its label, its reason and its bands."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from igate.screening.evidence import reasons
from igate.screening.evidence.bands import Merit, ranges_of
from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.changes import JointSteps
from igate.screening.evidence.grades import disagree, grade_effects, opposed, runs_apart
from igate.screening.evidence.looks import Finding
from igate.screening.evidence.response import Response
from igate.screening.evidence.results import Change, Evidence
from igate.screening.evidence.sensors import Sensors
from igate.screening.evidence.trends import drifts, naive_p, shares_cycle
from igate.screening.rows import Rows

FALSE_DISCOVERY_RATE = 0.05


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """The q-values. SciPy has them too, in a module that takes longer to import than a screening to run."""
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q


class Labeller:
    def __init__(self, sensors: Sensors, response: Response, findings: Sequence[Finding]) -> None:
        self._sensors, self._rows, self._response, self._findings = sensors, sensors.rows, response, findings
        self._p = np.exp([found.log_p for found in findings])
        self._q = benjamini_hochberg(self._p)
        naive = in_blocks(
            lambda some: naive_p(sensors, some, response), np.arange(len(sensors)), len(self._rows)
        )
        self._looks_related = benjamini_hochberg(np.concatenate(list(naive))) <= FALSE_DISCOVERY_RATE
        self._steps = JointSteps(sensors, response.cycles)
        self._merit = _merit(self._rows, response)

    def label(self, columns: np.ndarray) -> list[Evidence]:
        changes = self._steps.shared_by(columns)
        return [self._label(column, changes.get(column)) for column in columns.tolist()]

    def _label(self, column: int, change: Change | None) -> Evidence:
        found, p, q = self._findings[column], float(self._p[column]), float(self._q[column])
        evidence = Evidence("none", reasons.NO_SIGN, p, q, abs(found.log_p) / math.log(10), lag=0)
        if q <= FALSE_DISCOVERY_RATE:
            return self._confirmed(evidence, column, found)
        if change:
            reason = reasons.one_off(change, self._rows)
            return self._as_seen(replace(evidence, label="trend-only", reason=reason, change=change), column)
        if self._rows.ordered and self._looks_related[column]:
            cycle = shares_cycle(self._sensors, column, self._response)
            if cycle or drifts(self._sensors, column):
                evidence = replace(evidence, label="trend-only", reason=reasons.trend(cycle))
                return self._as_seen(evidence, column) if self._sensors.categorical[column] else evidence
        return evidence

    def _as_seen(self, evidence: Evidence, column: int) -> Evidence:
        """With the bands or levels that the rows show if time is ignored."""
        values, response = self._rows.values(self._sensors.names[column]), self._response.ignoring_time
        return replace(
            evidence, **vars(ranges_of(values, response, range(len(response.strata)), self._merit))
        )

    def _confirmed(self, evidence: Evidence, column: int, found: Finding) -> Evidence:
        merit: Merit = np.positive if found.by_distance else self._merit
        values, strata = self._rows.values(self._sensors.names[column], found.lag), found.response.strata
        effects = grade_effects(self._sensors, column, found, merit)
        evidence = replace(
            evidence, label="confirmed", lag=found.lag, probable_outcome=found.probable_outcome
        )
        evidence = replace(evidence, grades=effects, grades_disagree=disagree(effects))
        chosen = list(range(len(strata)))
        if (evidence.grades_disagree and opposed(effects)) or runs_apart(self._rows, values):
            chosen = [int(np.argmax([abs(effects[s.grade].effect or 0) * np.sqrt(s.size) for s in strata]))]
            evidence = replace(evidence, bands_grade=effects[strata[chosen[0]].grade].grade)
        evidence = replace(evidence, **vars(ranges_of(values, found.response, chosen, merit)))
        if found.by_distance:
            # A shape tells how the raw target moves.
            evidence = replace(evidence, shape=None, grades=tuple(replace(e, shape=None) for e in effects))
        return replace(evidence, reason=reasons.confirmed(evidence, self._rows, found.schedule))


def _merit(rows: Rows, response: Response) -> Merit:
    if rows.aim is None:
        return np.negative if rows.question.good == "low" else np.positive
    places = []
    for stratum in response.strata:
        values, firsts = np.unique(rows.target[stratum.members], return_index=True)
        places.append(np.interp(rows.aim, values, response.scores[stratum.members][firsts], left=-4, right=4))
    aim = np.average(places, weights=[stratum.size for stratum in response.strata])
    return lambda scores: -np.abs(scores - aim)
