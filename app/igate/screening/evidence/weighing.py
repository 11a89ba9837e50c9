"""From the tests to a label, a reason and bands for every SSV."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from igate.progress import Progress, part, silent
from igate.screening.evidence import duplicates, reasons
from igate.screening.evidence.bands import Merit, ranges_of
from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.changes import JointSteps
from igate.screening.evidence.cycles import Calendar
from igate.screening.evidence.findings import Finding, find
from igate.screening.evidence.grades import disagree, grade_effects, opposed, runs_apart, set_by_grade
from igate.screening.evidence.response import Response
from igate.screening.evidence.results import Evidence
from igate.screening.evidence.sensors import Sensors
from igate.screening.evidence.trends import drifts, naive_p, shares_cycle
from igate.screening.rows import Rows

FALSE_DISCOVERY_RATE = 0.05
_RAW_SHARE = 0.6
"""Of the error rate, for an on-target goal. The rest goes to the distance from the aim."""


def weigh(
    rows: Rows, names: Sequence[str], max_lag: int = 0, progress: Progress = silent
) -> dict[str, Evidence]:
    """The evidence for each SSV. It reads no target but those of `rows`, and draws nothing at random."""
    # The products here are small and already spread over threads: BLAS's own would only fight them.
    with threadpool_limits(1, "blas"):
        calendar = Calendar(rows)
        response = Response.of(rows.target, rows, calendar)
        if not response.strata:
            return dict.fromkeys(names, Evidence("untested", reasons.SMALL_GRADES))
        evidence = {
            name: Evidence("untested", reasons.SET_BY_GRADE) for name in names if set_by_grade(rows, name)
        }
        tested = sorted(set(names) - set(evidence))
        if tested:
            sensors = Sensors(rows, tested, max_lag, part(progress, 0, 0.3))
            evidence |= _Weighing(sensors, response, calendar, part(progress, 0.3, 0.8)).all(
                part(progress, 0.8, 1)
            )
        return evidence


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    """The q-values. SciPy has them too, in a module that takes longer to import than a screening to run."""
    order = np.argsort(p)[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q


class _Weighing:
    def __init__(self, sensors: Sensors, response: Response, calendar: Calendar, progress: Progress) -> None:
        self.sensors, self.rows, self.response = sensors, sensors.rows, response
        self.columns = np.arange(len(sensors))
        aim = self.rows.aim
        two_sided = aim is not None and self.rows.target.min() < aim < self.rows.target.max()
        self.findings = find(sensors, response, calendar, part(progress, 0, 0.5 if two_sided else 1))
        self.by_distance: set[int] = set()
        if two_sided and (distance := Response.of(self.rows.score, self.rows, calendar)).strata:
            self._add_distance(find(sensors, distance, calendar, part(progress, 0.5, 1)))
        self.q = benjamini_hochberg(np.exp([found.log_p for found in self.findings]))
        naive = in_blocks(lambda block: naive_p(sensors, block, response), self.columns, len(self.rows))
        self.naive_q = benjamini_hochberg(np.concatenate(list(naive)))
        self.steps = JointSteps(self.rows)
        self.merit = _merit(self.rows)

    def all(self, progress: Progress) -> dict[str, Evidence]:
        names = self.sensors.names
        blocks = in_blocks(
            lambda block: [*map(self._label, block)], self.columns, len(self.rows), progress, "Finding bands"
        )
        evidence = [item for block in blocks for item in block]
        # Rounded, so that the last bits of a sum don't choose between two copies of one sensor.
        ranking = sorted(range(len(names)), key=lambda column: -round(evidence[column].strength, 3))
        for column, leader in duplicates.groups(self.sensors, ranking).items():
            evidence[column] = replace(evidence[column], group=names[leader])
        return dict(zip(names, evidence, strict=True))

    def _add_distance(self, by_distance: list[Finding]) -> None:
        """Where the raw target shows the effect too, it describes it: it tells too high from too low."""
        for column, (raw, distance) in enumerate(zip(self.findings, by_distance, strict=True)):
            raw, distance = raw.paying(_RAW_SHARE), distance.paying(1 - _RAW_SHARE)
            if distance.log_p < raw.log_p and raw.log_p > np.log(0.001):
                self.by_distance.add(column)
                self.findings[column] = distance
            else:
                self.findings[column] = replace(raw, log_p=min(raw.log_p, distance.log_p))

    def _label(self, column: int) -> Evidence:
        found, name = self.findings[column], self.sensors.names[column]
        strength = abs(found.log_p) / np.log(10)
        evidence = Evidence(
            "none", reasons.NO_SIGN, float(np.exp(found.log_p)), float(self.q[column]), float(strength), 0
        )
        if self.q[column] <= FALSE_DISCOVERY_RATE:
            return self._confirmed(evidence, column, found)
        if change := self.steps.shared_by(name):
            evidence = replace(evidence, change=change)
            return self._trend(evidence, name, reasons.one_off(evidence))
        if self.rows.ordered and self.naive_q[column] <= FALSE_DISCOVERY_RATE:
            cycle = shares_cycle(self.sensors, column, self.response)
            if cycle or drifts(self.sensors, column):
                return self._trend(evidence, name, reasons.trend(cycle))
        return evidence

    def _trend(self, evidence: Evidence, name: str, reason: str) -> Evidence:
        everywhere = range(len(self.response.strata))
        ranges = ranges_of(self.rows.values(name), self.response.ignoring_time, everywhere, self.merit)
        return replace(evidence, label="trend-only", reason=reason, **vars(ranges))

    def _confirmed(self, evidence: Evidence, column: int, found: Finding) -> Evidence:
        merit: Merit = np.positive if column in self.by_distance else self.merit
        values = self.rows.values(self.sensors.names[column], found.lag)
        effects = grade_effects(self.sensors, column, found, merit)
        disagreement, strata, grade = disagree(effects), list(range(len(found.response.strata))), None
        if (disagreement and opposed(effects)) or runs_apart(self.rows, values):
            sizes = [abs(effects[s.grade].effect or 0) * np.sqrt(s.size) for s in found.response.strata]
            strata = [int(np.argmax(sizes))]
            grade = effects[found.response.strata[strata[0]].grade].grade
        ranges = ranges_of(values, found.response, strata, merit)
        if column in self.by_distance:
            ranges, effects = (
                replace(ranges, shape=None),
                tuple(replace(effect, shape=None) for effect in effects),
            )
        evidence = replace(
            evidence, label="confirmed", lag=found.lag, probable_outcome=found.probable_outcome
        )
        evidence = replace(
            evidence, grades=effects, grades_disagree=disagreement, bands_grade=grade, **vars(ranges)
        )
        reason = reasons.confirmed(evidence, self.rows.question, self.rows.ordered, found.schedule)
        return replace(evidence, reason=reason)


def _merit(rows: Rows) -> Merit:
    if rows.aim is None:
        return np.negative if rows.question.good == "low" else np.positive
    below = np.mean(rows.target < rows.aim) + np.mean(rows.target == rows.aim) / 2
    aim = ndtri(np.clip(below, 1e-9, 1 - 1e-9))
    return lambda scores: -np.abs(scores - aim)
