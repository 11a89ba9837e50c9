"""Test every SSV against one target: once as it is, and again with the surest effects taken out of it."""

from dataclasses import dataclass, replace

import numpy as np

from igate.progress import Progress, part, silent
from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.contrasts import (
    NUMERIC,
    TWO_VALUED,
    Contrast,
    among,
    level_splits,
    line,
    square,
)
from igate.screening.evidence.cycles import Calendar, keeps_to
from igate.screening.evidence.outcomes import tracks_target
from igate.screening.evidence.response import Response
from igate.screening.evidence.search import LagSearch, Pick, ShapeSearch
from igate.screening.evidence.sensors import FEW_VALUES, Sensors
from igate.screening.evidence.significance import deviates, log_two_sided

_HOPELESS = np.log(0.4)
"""A pick with a rough p-value above this keeps it, and is spared the full test."""
_SURE = 0.01
"""The chance that any SSV at all is wrongly taken for sure."""
_FIRST_SHARE = 0.15
_RELATED = np.log(1e-4)
_MAX_TAKEN_OUT = 24
_WORTH_A_SECOND_LOOK = 0.95


@dataclass(frozen=True, eq=False)
class Finding:
    log_p: float
    """With every search paid for."""
    lag: int
    contrast: Contrast
    response: Response
    """What it was tested against."""
    schedule: bool
    probable_outcome: bool = False

    def paying(self, share: float) -> "Finding":
        return replace(self, log_p=min(0.0, self.log_p - np.log(share)))


def find(sensors: Sensors, response: Response, calendar: Calendar, progress: Progress) -> list[Finding]:
    """A finding for each SSV."""
    schedules = _schedules(sensors, response, calendar)
    first = _test(sensors, np.arange(len(sensors)), response, schedules, part(progress, 0, 0.5))
    sure = {column: found for column, found in first.items() if found.log_p <= np.log(_SURE / len(sensors))}
    for column, found in sure.items():
        if not sensors.categorical[column] and tracks_target(sensors.at([column], [found.lag])[0], response):
            sure[column] = first[column] = replace(found, probable_outcome=True)
    rest = np.array([column for column in first if column not in sure], int)
    explained = _explained(sensors, sure, response) if len(rest) else None
    if explained is not None:
        quieter = response.refitted(response.scores - explained)
        second = _test(sensors, rest, quieter, schedules, part(progress, 0.5, 0.95))
        hopeful = np.array([c for c in rest if min(first[c].log_p, second[c].log_p) < np.log(0.05)], int)
        # Taking an effect out could hide, or invent, a link for an SSV that moves with it.
        relation = _test(sensors, hopeful, response.refitted(explained), schedules, silent)
        for column in rest:
            if column not in relation or relation[column].log_p > _RELATED:
                both = first[column].paying(_FIRST_SHARE), second[column].paying(1 - _FIRST_SHARE)
                first[column] = min(both, key=lambda found: found.log_p)
    return [first[column] for column in range(len(sensors))]


def contrast_of(values: np.ndarray, contrast: Contrast, response: Response) -> np.ndarray:
    return response.centred(contrast.of(values), ~np.isnan(values))


def _schedules(sensors: Sensors, response: Response, calendar: Calendar) -> np.ndarray:
    """A mask of the SSVs that are set by the clock or take turns."""
    cycles = list(dict.fromkeys([*calendar.natural, *response.cycles]))
    schedules = np.zeros(len(sensors), bool)
    for column in np.flatnonzero(sensors.categorical | (sensors.distinct <= FEW_VALUES)) if cycles else ():
        values = sensors.rows.values(sensors.names[column])
        schedules[column] = keeps_to(
            cycles, sensors.at([column])[0] if sensors.categorical[column] else values
        )
    return schedules


def _test(
    sensors: Sensors, columns: np.ndarray, response: Response, schedules: np.ndarray, progress: Progress
) -> dict[int, Finding]:
    found: dict[int, Finding] = {}
    for schedule in (False, True):
        chosen = columns[schedules[columns] == schedule]
        if len(chosen):
            test = _Test(sensors, response.with_cycles if schedule else response, schedule)
            report = silent if schedule else progress
            for block in in_blocks(test.run, chosen, sensors.lines.shape[1], report, "Testing on all rows"):
                found |= block
    return found


class _Test:
    def __init__(self, sensors: Sensors, response: Response, schedule: bool) -> None:
        self._sensors, self._response, self._schedule = sensors, response, schedule
        self._shapes = ShapeSearch(response)
        # A schedule comes round again, so that one lag is as good as another.
        self._lags = LagSearch(sensors, response) if sensors.max_lag and not schedule else None

    def run(self, columns: np.ndarray) -> dict[int, Finding]:
        categorical = self._sensors.categorical[columns]
        two_valued = self._sensors.distinct[columns] == 2
        alike = [
            columns[~categorical & ~two_valued],
            columns[~categorical & two_valued],
            *columns[categorical, None],
        ]
        return {
            column: found for some in alike if len(some) for column, found in self._run_alike(some).items()
        }

    def _run_alike(self, columns: np.ndarray) -> dict[int, Finding]:
        lags = self._lags.pick(columns) if self._lags else np.zeros(len(columns), int)
        lag_shares = self._lags.log_shares[lags] if self._lags else np.zeros(len(columns))
        values = self._sensors.at(columns, lags)
        if self._sensors.categorical[columns[0]]:
            picks = self._shapes.pick(values, level_splits(values[0], self._response.weights))
        else:
            picks = self._shapes.pick(
                values, TWO_VALUED if self._sensors.distinct[columns[0]] == 2 else NUMERIC
            )
        log_p = np.array([pick.rough_log_p for pick in picks]) - lag_shares
        hopeful = np.flatnonzero(log_p < _HOPELESS)
        if len(hopeful):
            z = deviates(np.stack([self._signed(values[row], picks[row]) for row in hopeful]), self._response)
            log_p[hopeful] = (
                log_two_sided(z) - [picks[row].log_share for row in hopeful] - lag_shares[hopeful]
            )
        return {
            column: Finding(min(0.0, p), lag, pick.contrast, self._response, self._schedule)
            for column, p, lag, pick in zip(
                columns.tolist(), log_p.tolist(), lags.tolist(), picks, strict=True
            )
        }

    def _signed(self, values: np.ndarray, pick: Pick) -> np.ndarray:
        contrast = contrast_of(values, pick.contrast, self._response)
        for stratum, sign in zip(self._response.strata, pick.signs.tolist(), strict=True):
            if sign != 1:
                contrast[stratum.members] *= sign
        return contrast


def _explained(sensors: Sensors, sure: dict[int, Finding], response: Response) -> np.ndarray | None:
    """The sure effects together, by generalised least squares. None if they explain too little to matter."""
    causes = [column for column, found in sure.items() if not found.probable_outcome]
    causes.sort(key=lambda column: sure[column].log_p)
    terms = [
        term for column in causes[:_MAX_TAKEN_OUT] for term in _terms(sensors, column, sure[column], response)
    ]
    if not terms:
        return None
    basis = np.stack(terms)
    whitened = (
        np.stack([response.news(term) for term in basis]) if response.cycles else response.whitened(basis)
    )
    explained, left = np.zeros(len(response.scores)), 0.0
    for stratum, scale in zip(response.strata, response.scales, strict=True):
        used = slice(stratum.size // 15)
        design, news = whitened[used, stratum.members], response.innovations[stratum.members]
        slopes = np.linalg.lstsq((design @ design.T).astype(np.float64), design @ news, rcond=1e-5)[0]
        explained[stratum.members] = scale * slopes.astype(np.float32) @ basis[used, stratum.members]
        left += (stratum.size - slopes @ (design @ news)) / (1 - len(design) / stratum.size)
    rows = sum(stratum.size for stratum in response.strata)
    return explained if left < _WORTH_A_SECOND_LOOK * rows else None


def _terms(sensors: Sensors, column: int, found: Finding, response: Response) -> list[np.ndarray]:
    values = sensors.at([column], [found.lag])[0]
    if sensors.categorical[column]:
        counts = np.bincount(values[~np.isnan(values)].astype(np.intp))
        shapes = [
            among(level).of
            for level in np.argsort(-counts, kind="stable")[: min(8, sensors.distinct[column] - 1)]
        ]
    else:
        shapes = [line, square]
    known = ~np.isnan(values)
    return [response.centred(shape(values), known) for shape in dict.fromkeys([found.contrast.of, *shapes])]
