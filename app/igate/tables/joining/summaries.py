"""One value for each sample from its readings. The cost doesn't grow with how far windows overlap."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.indexers import BaseIndexer

from igate.tables.joining.windows import Windows

_ROLLING = {"mean": "mean", "min": "min", "max": "max", "spread": "std"}


class Summariser(BaseIndexer):
    """pandas' rolling statistics over the samples' windows.

    They are exact where a sensor is constant. They need as many windows as values, in order.
    """

    def __init__(self, windows: Windows) -> None:
        super().__init__()
        self.windows = windows
        bounds, self._window_of = np.unique(
            np.column_stack([windows.starts, windows.ends]), axis=0, return_inverse=True
        )
        self._length = max(len(bounds), len(windows.order))
        self._bounds = np.pad(
            bounds.T, ((0, 0), (0, self._length - len(bounds))), constant_values=len(windows.order)
        )

    def get_window_bounds(
        self,
        num_values: int = 0,
        min_periods: Any = None,
        center: Any = None,
        closed: Any = None,
        step: Any = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        return np.ascontiguousarray(self._bounds[0]), np.ascontiguousarray(self._bounds[1])

    def numbers(self, values: np.ndarray, statistics: list[str]) -> list[np.ndarray]:
        ordered = np.full(self._length, np.nan)
        ordered[: len(self.windows.order)] = values[self.windows.order]
        rolling = pd.Series(ordered, copy=False).rolling(self, min_periods=1)
        return [getattr(rolling, _ROLLING[name])().to_numpy()[self._window_of.ravel()] for name in statistics]

    def last(self, column: pd.Series) -> Any:
        """The last value that isn't missing."""
        order, starts, ends = self.windows.order, self.windows.starts, self.windows.ends
        filled = np.flatnonzero(column.notna().to_numpy()[order])
        latest = np.append(filled, -1)[np.searchsorted(filled, ends) - 1]
        return column.array.take(
            np.where(latest >= starts, np.append(order, -1)[latest], -1), allow_fill=True
        )
