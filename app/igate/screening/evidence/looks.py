"""One look at the target: search each SSV's contrasts, and test the pick."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from igate.progress import Progress, silent
from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.changes import best_splits
from igate.screening.evidence.contrasts import NUMERIC, TWO_VALUED, Contrast, level_splits
from igate.screening.evidence.lots import most_by_lots
from igate.screening.evidence.response import Response
from igate.screening.evidence.search import LagSearch, Picks, ShapeSearch
from igate.screening.evidence.sensors import Sensors
from igate.screening.evidence.significance import deviates, log_two_sided

_HOPELESS = np.log(0.2)
"""A pick with a rough p-value above this keeps it, and is spared the full test."""
_PROMISING, _SETTLED = np.log(0.003), np.log(1e-10)
_NOTABLE = 0.07
_MOSTLY_ONE_STEP = 0.4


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
    by_distance: bool = False
    """Whether it is the distance from the aim that was tested, and not the raw target."""

    def paying(self, share: float) -> "Finding":
        return replace(self, log_p=min(0.0, self.log_p - math.log(share)))


def look(
    sensors: Sensors, columns: Sequence[int], response: Response, schedules: np.ndarray, progress: Progress
) -> dict[int, Finding]:
    found: dict[int, Finding] = {}
    for schedule in (False, True):
        chosen = np.array([column for column in columns if schedules[column] == schedule], int)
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
        ranked = self._shapes.picks(values, self._contrasts(columns[0], values[0]))
        picks = next(ranked)
        log_p, contrasts = picks.rough_log_p - lag_shares, picks.contrasts
        if len(hopeful := np.flatnonzero(log_p < _HOPELESS)):
            log_p[hopeful] = self._log_p(values, picks, lag_shares, hopeful)
        # The rough figures flatter a contrast of few rows. Where it fails the full test, another may pass.
        for picks in ranked:
            promising = picks.rough_log_p - lag_shares < np.minimum(log_p - 1, _PROMISING)
            if not len(rows := np.flatnonzero(promising & (log_p > _SETTLED))):
                break
            for row, found in zip(rows, self._log_p(values, picks, lag_shares, rows), strict=True):
                if found < log_p[row]:
                    log_p[row], contrasts[row] = found, picks.contrasts[row]
        results = zip(np.minimum(log_p, 0).tolist(), lags.tolist(), contrasts, strict=True)
        return {
            column: Finding(*result, self._response, self._schedule)
            for column, result in zip(columns.tolist(), results, strict=True)
        }

    def _contrasts(self, column: int, values: np.ndarray) -> Sequence[Contrast]:
        if self._sensors.categorical[column]:
            return level_splits(values, self._response.weights)
        return TWO_VALUED if self._sensors.distinct[column] == 2 else NUMERIC

    def _log_p(
        self, values: np.ndarray, picks: Picks, lag_shares: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """The full test of some lines' picks, with their shares paid for."""
        lines = np.stack([picks.contrasts[row].of(values[row]) for row in rows])
        log_shares = (picks.log_shares + lag_shares)[rows]
        notable = np.minimum(-ndtri(_NOTABLE / 2 * np.exp(log_shares)), 3.5)
        z = self._deviates(lines, values[rows], picks.signs[rows], notable)
        return log_two_sided(z) - log_shares

    def _deviates(
        self, lines: np.ndarray, values: np.ndarray, signs: np.ndarray, notable: np.ndarray
    ) -> np.ndarray:
        """A contrast that is mostly one step must also show its effect on either side of that step."""
        known = ~np.isnan(values)
        contrasts = self._signed(lines, known, signs)
        z = deviates(contrasts, self._response, notable)
        for row in np.flatnonzero(np.abs(z) > notable):
            most = most_by_lots(values[row], contrasts[row], self._response)
            z[row] = np.clip(z[row], -most, most)
        stepped = best_splits(contrasts, contrasts.shape[1] // 100 + 1)[1] > _MOSTLY_ONE_STEP
        for row in np.flatnonzero(stepped & (np.abs(z) > notable) & self._response.ordered):
            split, _ = best_splits(contrasts[row])
            sides = known[[row, row]]
            sides[0, split:] = sides[1, :split] = False
            within = self._signed(lines[row] * sides, sides, signs[[row]]).sum(axis=0, keepdims=True)
            # Where the contrast only drifts, cutting it would add a jump instead of removing one.
            cut, whole = np.linalg.norm(self._response.whitened(np.vstack([within, contrasts[row]])), axis=1)
            if cut < whole:
                z[row] *= np.clip(deviates(within, self._response)[0] / z[row], 0, 1)
        return z

    def _signed(self, lines: np.ndarray, known: np.ndarray, signs: np.ndarray) -> np.ndarray:
        contrasts = self._response.centred(lines, known)
        if (signs != 1).any():
            for stratum, sign in zip(self._response.strata, signs.T, strict=True):
                contrasts[:, stratum.members] *= sign[:, None]
        return contrasts
