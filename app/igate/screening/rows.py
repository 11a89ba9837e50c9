"""Some of a table's rows, in time order, with the target as a score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from igate.screening.columns import Columns, Kind
from igate.screening.question import Moment, Question
from igate.screening.timeline import Timeline, picker

NO_GRADE = "(blank)"


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row has a target, and the target's outliers are still among them.

    The arrays may be views of the user's frame: never write to them.
    """

    columns: Columns
    question: Question
    timeline: Timeline
    steps: np.ndarray
    """Rising indices into the timeline. A jump is rows that are filtered out or have no target."""

    def __len__(self) -> int:
        return len(self.steps)

    def take(self, which: np.ndarray | slice) -> "Rows":
        """The rows under a mask, a slice or rising indices."""
        return replace(self, steps=self.steps[which])

    @cached_property
    def positions(self) -> np.ndarray:
        """Where each row stands in the frame."""
        return self.timeline.order[self.steps]

    @property
    def ordered(self) -> bool:
        """Whether the order stands for time. If not, it is a random one."""
        return self.timeline.ordered

    @cached_property
    def times(self) -> np.ndarray | None:
        """datetime64, if the time column holds dates."""
        return self.values(self.question.time) if self.question.time and self.timeline.dated else None

    @cached_property
    def clock(self) -> np.ndarray:
        """Time as floats: seconds since 1970, the numeric time column, or the file's row number from 1."""
        return self.timeline.clock[self._picker]

    def moment(self, index: int) -> Moment:
        """When one of these rows was recorded."""
        return self.timeline.moment(self.clock[index])

    @cached_property
    def levels(self) -> pd.Categorical:
        """The categories of a categorical target."""
        return self.columns.levels(self.question.target)[self._picker]

    @cached_property
    def target(self) -> np.ndarray:
        """The target in its own unit. For a categorical one, 1 for the best category and 0 for the others."""
        if self.question.categorical:
            return self._is(self.question.best).astype(np.int64)
        return self.values(self.question.target)

    @cached_property
    def score(self) -> np.ndarray:
        """The target turned so that higher is better."""
        if self.aim is not None:
            return -np.abs(self.target - self.aim)
        return -self.target if self.question.good == "low" else self.target.astype(np.float64, copy=False)

    @property
    def aim(self) -> float | None:
        return self.question.aim

    @cached_property
    def grades(self) -> pd.Categorical | None:
        """Never missing, and with no unused category."""
        if self.question.by is None:
            return None
        grades = self.columns.levels(self.question.by)[self._picker]
        grades = grades.set_categories(sorted({*grades.categories, NO_GRADE})).fillna(NO_GRADE)
        return grades.remove_unused_categories()

    @cached_property
    def grade_members(self) -> list[np.ndarray]:
        """The indices of each grade's rows, in the order of its categories. With no grades, of all rows."""
        if self.grades is None:
            return [np.arange(len(self))]
        codes = self.grades.codes
        return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])

    def compared(self) -> "Rows":
        """Without the categories of the target that are neither the best nor the worst."""
        if self.question.worst is None:
            return self
        return self.take(self._is(self.question.best) | self._is(self.question.worst))

    def has(self, name: str) -> bool:
        return self.columns.has(name)

    def kind(self, name: str) -> Kind:
        return self.columns.kind(name)

    def values(self, name: str, lag: int = 0) -> Any:
        """Floats (NaN where missing) or a Categorical, as recorded `lag` rows before each of these rows."""
        column = self.columns[name]
        if lag == 0:
            return column[self._picker]
        values = column[self.timeline.order[np.maximum(self.steps - lag, 0)]]
        values[: np.searchsorted(self.steps, lag)] = np.nan
        return values

    def matrix(self, names: Sequence[str], lag: int = 0, dtype: type = np.float64) -> np.ndarray:
        """A new array of numeric columns, of shape (names, rows). Ask for a few at a time."""
        matrix: np.ndarray = np.empty((len(names), len(self)), dtype)
        for line, name in zip(matrix, names, strict=True):
            line[:] = self.values(name, lag)
        return matrix

    def history(self, name: str) -> Any:
        """The whole column in time order, so that `values(name, lag)` is `history(name)[steps - lag]`."""
        return self.columns[name][self.timeline.picker]

    @cached_property
    def _picker(self) -> np.ndarray | slice:
        return picker(self.positions)

    def _is(self, level: str | None) -> np.ndarray:
        return np.asarray(self.levels.isin([level]))
