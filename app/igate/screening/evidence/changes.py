"""One-off steps that the target and an SSV took together."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from igate.screening.evidence.contrasts import among, commonest, line
from igate.screening.evidence.cycles import Cycle, without
from igate.screening.evidence.memory import apply_filter, apply_transposed, fit_filter
from igate.screening.evidence.results import Change
from igate.screening.evidence.sensors import Sensors

_TARGET_SIZE, _SSV_SIZE = 3.0, 4.5
"""In standard errors."""
_STANDS_OUT = 1.3
_SSV_PARTS, _TARGET_PARTS = (100, 20), (100, 20, 8)
"""A step is sudden within such a part of the rows. The SSV fixes the date, so the target may be noisier."""
_TARGET_STEPS, _LEVELS, _ORDER, _MIN_ROWS = 5, 4, 8, 30


def best_splits(centred: np.ndarray, stride: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The row at which a change of mean explains most of each line, to within `stride` rows, and the share
    of the line's variance that it explains."""
    length = centred.shape[-1]
    rows = np.arange(stride, length, stride)
    parts = np.add.reduceat(centred, np.append(0, rows), axis=-1) if stride > 1 else centred
    gains = np.cumsum(parts[..., :-1], axis=-1) ** 2 * (length / (rows * (length - rows))).astype(
        centred.dtype
    )
    return rows[gains.argmax(axis=-1)], gains.max(axis=-1) / np.maximum(np.vecdot(centred, centred), 1e-20)


class JointSteps:
    def __init__(self, sensors: Sensors, cycles: Sequence[Cycle]) -> None:
        self._sensors, self._rows = sensors, sensors.rows
        self._near = min(max(3, len(self._rows) // 40), 200)
        self._steps: list[int] = []
        if self._rows.ordered and len(self._rows) >= _MIN_ROWS:
            self._target = without(cycles, self._levelled(self._rows.target))
            self._sizes = _step_sizes(self._target)
            sizes = self._sizes.copy()
            for _ in range(_TARGET_STEPS):
                row = int(sizes.argmax())
                sizes[max(0, row - self._near) : row + self._near] = 0
                self._steps += [row] if self._sudden(row) else []

    def shared_by(self, columns: np.ndarray) -> dict[int, Change]:
        """Each SSV's one outstanding step, if the target stepped then too, or within the longest delay."""
        if not self._steps:
            return {}
        changes = {}
        scores = self._sensors.at(columns)
        hopeful = self._sensors.categorical[columns] | self._splits_near_a_step(line(scores))
        for column, codes in zip(columns[hopeful].tolist(), scores[hopeful], strict=True):
            found = (self._joint_step(self._levelled(series)) for series in self._series(column, codes))
            if change := next(filter(None, found), None):
                changes[column] = change
        return changes

    def _series(self, column: int, codes: np.ndarray) -> Iterator[np.ndarray]:
        if not self._sensors.categorical[column]:
            yield self._rows.values(self._sensors.names[column])
            return
        for level in commonest(codes, _LEVELS):
            if self._splits_near_a_step(indicator := among(level).of(codes[None]))[0]:
                yield np.where(np.isnan(codes), np.nan, indicator[0])

    def _splits_near_a_step(self, lines: np.ndarray) -> np.ndarray:
        """A quick look that spares nearly every SSV the slow one."""
        rows, shares = best_splits(lines - lines.mean(axis=1, keepdims=True), max(1, self._near // 2))
        delays = np.array(self._steps) - rows[:, None]
        return (shares > 0.1) & (
            (-self._near <= delays) & (delays <= self._near + self._sensors.max_lag)
        ).any(axis=1)

    def _joint_step(self, series: np.ndarray) -> Change | None:
        sizes = _step_sizes(series)
        row = int(sizes.argmax())
        if sizes[row] < _SSV_SIZE or not any(
            top > _STANDS_OUT * rest.max() for top, rest in _jumps(series, row, _SSV_PARTS)
        ):
            return None
        first = max(0, row - 2)
        if not self._sudden(first + int(self._sizes[first : row + 3 + self._sensors.max_lag].argmax())):
            return None
        return Change(self._rows.moment(row))

    def _sudden(self, row: int) -> bool:
        """Whether the target steps at this row."""
        return self._sizes[row] >= _TARGET_SIZE and any(
            top > _TARGET_SIZE * 1.4826 * np.median(rest[:: len(rest) // 2000 + 1])
            for top, rest in _jumps(self._target, row, _TARGET_PARTS)
        )

    def _levelled(self, values: np.ndarray) -> np.ndarray:
        """Centred and scaled, without spikes, gaps or the differences between grades."""
        series = pd.Series(values, dtype=float)
        if self._rows.grades is not None:
            series -= series.groupby(self._rows.grades.codes).transform("mean")
        filled = series.ffill().bfill().fillna(0).to_numpy()
        low, high = np.quantile(filled[:: max(1, len(filled) // 1000)], [0.02, 0.98])
        filled = (np.clip(filled, low, high) - low) / ((high - low) or 1)
        return filled - filled.mean()


def _step_sizes(series: np.ndarray) -> np.ndarray:
    """For each row, the size in standard errors of a step there, by generalised least squares.

    The noise is what is left without the step that explains most.
    """
    length = len(series)
    row, _ = best_splits(series)
    noise = np.concatenate([series[:row] - series[:row].mean(), series[row:] - series[row:].mean()])
    taps = fit_filter(noise, _ORDER)
    innovations = apply_filter(taps, series)
    sums = np.cumsum(apply_transposed(taps, innovations - innovations.mean())[::-1])[::-1]
    response = np.cumsum(np.pad(taps, (0, length - len(taps))))
    information = (np.cumsum(response**2) - np.cumsum(response) ** 2 / length)[::-1]
    sizes = np.abs(sums) / np.sqrt(np.maximum(information, 1e-9)) / max(apply_filter(taps, noise).std(), 1e-4)
    margin = max(5, length // 50)
    sizes[:margin] = sizes[-margin:] = 0
    return sizes


def _jumps(series: np.ndarray, row: int, parts: Sequence[int]) -> Iterator[tuple[float, np.ndarray]]:
    """How far the mean of a few rows jumps at `row`, and how far everywhere else, for a few sizes of few.

    Drift can give a large step by least squares, but not a sudden one.
    """
    totals = np.concatenate([[0], np.cumsum(series)])
    for width in {2, *(max(2, len(series) // part) for part in parts)}:
        if width <= row <= len(series) - width:
            jumps = np.abs(totals[2 * width :] - 2 * totals[width:-width] + totals[: -2 * width])
            yield jumps[row - width], np.delete(jumps, slice(max(0, row - 2 * width), row))
