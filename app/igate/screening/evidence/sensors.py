"""The SSVs on one scale, ready to be read at any lag."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from igate.progress import Progress
from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.contrasts import line
from igate.screening.evidence.scores import carry_over_gaps, scores_within
from igate.screening.rows import Rows

FEW_VALUES = 12
_BLENDED = 48


class Sensors:
    """One line for each SSV: normal scores within grades, or the codes of a category. NaN is missing.

    The lines run along the *grid*: the screening rows and the `max_lag` rows before each of them.
    """

    def __init__(self, rows: Rows, names: Sequence[str], max_lag: int, progress: Progress) -> None:
        self.rows, self.names, self.max_lag = rows, names, max_lag
        self.categorical = np.array([rows.kind(name) != "number" for name in names], bool)
        self.distinct = np.zeros(len(names), int)
        """How many values each SSV takes. Past FEW_VALUES, the count is not complete."""
        grid = _with_earlier(rows.steps, max_lag)
        self.on_grid = np.searchsorted(grid, rows.steps)
        self.lines = np.empty((len(names), len(grid)), np.float32)
        self._start = int(np.searchsorted(grid, 0))
        self._source = replace(rows, steps=grid[self._start :])
        self._groups = _grade_groups(rows, self._source.steps)
        self.lines[:, : self._start] = np.nan
        for column in np.flatnonzero(self.categorical).tolist():
            self._code(column)
        list(
            in_blocks(self._score, np.flatnonzero(~self.categorical), len(grid), progress, "Ranking the SSVs")
        )

    def __len__(self) -> int:
        return len(self.names)

    def at(
        self, columns: np.ndarray | Sequence[int], lags: np.ndarray | Sequence[int] | None = None
    ) -> np.ndarray:
        """A new matrix of shape (columns, screening rows), each line read its lag before the row."""
        if not self.max_lag:
            return self.lines[columns]
        lags = [0] * len(columns) if lags is None else lags
        return np.stack(
            [self.lines[c].take(self.on_grid - lag) for c, lag in zip(columns, lags, strict=True)]
        )

    def common(self) -> np.ndarray:
        """The blend of some numeric SSVs that moves most from row to row. Shared cycles show best in it."""
        columns = np.flatnonzero(~self.categorical)
        if not len(columns):
            return np.zeros(len(self.rows))
        levels = line(self.at(columns[:: len(columns) // _BLENDED + 1]))
        moves = np.diff(levels)
        sizes = np.linalg.norm(moves, axis=1, keepdims=True)
        sizes = np.maximum(sizes / max(sizes.max(), 1e-6), 0.05)
        moves /= sizes
        return np.linalg.eigh(moves @ moves.T)[1][:, -1] @ (levels / sizes)

    def _score(self, columns: np.ndarray) -> None:
        values = self._source.matrix([self.names[column] for column in columns])
        self.distinct[columns] = _distinct(values)
        scores = scores_within(values, self._groups)
        if self.rows.ordered:
            carry_over_gaps(scores)
        self.lines[columns, self._start :] = scores

    def _code(self, column: int) -> None:
        codes = self._source.values(self.names[column]).codes
        self.distinct[column] = np.count_nonzero(np.bincount(codes[codes >= 0]))
        self.lines[column, self._start :] = np.where(codes < 0, np.nan, codes)


def _with_earlier(places: np.ndarray, max_lag: int) -> np.ndarray:
    """Places before the table's first row are negative."""
    new = np.minimum(np.diff(places, prepend=places[0] - max_lag - 1), max_lag + 1)
    return np.repeat(places + 1 - np.cumsum(new), new) + np.arange(new.sum())


def _grade_groups(rows: Rows, grid: np.ndarray) -> list[np.ndarray]:
    """A row that is only read through a lag takes the grade of the next screening row."""
    if rows.grades is None:
        return [np.arange(len(grid))]
    codes = rows.grades.codes[np.searchsorted(rows.steps, grid)]
    return [np.flatnonzero(codes == code) for code in range(len(rows.grades.categories))]


def _distinct(values: np.ndarray) -> np.ndarray:
    """Most columns show in a glance that they have many values, and are read no further."""
    glance = np.sort(values[:, :: max(1, values.shape[1] // 64)], axis=1)
    counts = 1 + np.count_nonzero(glance[:, 1:] > glance[:, :-1], axis=1)
    for column in np.flatnonzero(counts <= FEW_VALUES):
        counts[column] = np.count_nonzero(~np.isnan(pd.unique(values[column])))
    return counts
