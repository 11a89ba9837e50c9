"""One-off steps that the target and an SSV took together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.screening.evidence.results import Change
from igate.screening.rows import Rows

_TARGET_SIZE, _SSV_SIZE = 3.5, 4.5
"""In standard deviations of the series' other jumps."""
_STANDS_OUT = 1.5
_MAX_STEPS = 4
_LEVELS = 4


@dataclass(frozen=True)
class _Step:
    row: int
    size: float
    slack: int
    """By how many rows its place may be wrong."""


class JointSteps:
    """A jump is the mean of the next few rows less that of the last few, for a few widths of 'few'."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._widths = sorted({max(3, len(rows) // share) for share in (300, 40, 10)})
        self._target = self._steps(rows.target, _MAX_STEPS) if rows.ordered and len(rows) >= 30 else []

    def shared_by(self, name: str) -> Change | None:
        """The SSV's one outstanding step, if the target stepped then too, or up to the longest delay later."""
        if not self._target:
            return None
        values = self._rows.values(name)
        series = [values]
        if isinstance(values, pd.Categorical):
            commonest = np.argsort(-np.bincount(values.codes[values.codes >= 0]), kind="stable")[:_LEVELS]
            series = [np.where(values.codes < 0, np.nan, values.codes == level) for level in commonest]
        for step in (step for line in series for step in self._steps(line, 1)):
            for other in self._target:
                slack = max(step.slack, other.slack)
                if -slack <= other.row - step.row <= slack + self._rows.question.max_lag:
                    moment = self._rows.moment(step.row)
                    return Change(
                        int(self._rows.positions[step.row]), None if isinstance(moment, float) else moment
                    )
        return None

    def _steps(self, values: np.ndarray, most: int) -> list[_Step]:
        """The clearest steps that last. If only one is wanted, it must stand out from all other jumps."""
        totals = np.concatenate([[0], np.cumsum(self._levelled(values))])
        widest = self._widths[-1]
        steps = []
        for width in self._widths:
            jumps = np.abs(totals[2 * width :] - 2 * totals[width:-width] + totals[: -2 * width])
            usual = max(1.4826 * np.median(jumps[:: max(1, len(jumps) // 500)]), 1e-9 * jumps.max(), 1e-300)
            for _ in range(most):
                at = int(jumps.argmax())
                top = jumps[at]
                jumps[max(0, at - width) : at + width + 1] = 0
                clear = (
                    top > _TARGET_SIZE * usual
                    if most > 1
                    else top > max(_SSV_SIZE * usual, _STANDS_OUT * jumps.max())
                )
                if clear and _lasts(totals, at + width, width, widest):
                    steps.append(_Step(at + width, top / usual, max(2, int(4 * width * (usual / top) ** 2))))
        return sorted(steps, key=lambda step: -step.size)[: 1 if most == 1 else None]

    def _levelled(self, values: np.ndarray) -> np.ndarray:
        """Without spikes, gaps or the differences between grades."""
        series = pd.Series(values, dtype=float)
        if self._rows.grades is not None:
            series -= series.groupby(self._rows.grades.codes).transform("mean")
        filled = series.ffill().bfill().fillna(0).to_numpy()
        low, middle, high = np.quantile(filled[:: max(1, len(filled) // 1000)], [0.02, 0.5, 0.98])
        return np.clip(filled, low, high) - middle


def _lasts(totals: np.ndarray, row: int, width: int, widest: int) -> bool:
    def jump(reach: int) -> float:
        first, last = max(0, row - reach), min(len(totals) - 1, row + reach)
        return (totals[last] - totals[row]) / (last - row) - (totals[row] - totals[first]) / (row - first)

    return jump(widest) / jump(width) > 0.4
