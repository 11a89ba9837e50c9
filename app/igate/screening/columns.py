"""A frame's columns as plain arrays, fetched once. A large frame is not copied."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import match_name

Kind = Literal["number", "category", "time", "text"]
Values = Any
"""An array or a Categorical, as the column's kind says."""

# Up to this many cells, taking all columns at once is quicker than asking pandas for each, even if it copies.
_SMALL = 2**21
_KINDS: dict[str, Kind] = {"f": "number", "i": "number", "u": "number", "M": "time", "b": "category"}


class Columns:
    """Numbers come as float64, times as datetime64, and the rest as a Categorical of str."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.length = len(frame)
        self.kinds = {str(name): _kind(dtype) for name, dtype in frame.dtypes.items()}
        self._fetched: dict[str, Values] = {}
        self._coded: dict[str, pd.Categorical] = {}
        if frame.size <= _SMALL:
            numbers = [name for name, kind in self.kinds.items() if kind == "number"]
            lines = np.ascontiguousarray(frame[numbers].to_numpy(dtype=np.float64).T)
            self._fetched.update(zip(numbers, lines, strict=True))

    def __getitem__(self, name: str) -> Values:
        if name not in self._fetched:
            self._fetched[name] = self._fetch(self.find(name))
        return self._fetched[name]

    def find(self, name: str) -> str:
        return name if name in self.kinds else match_name(str(name), self.kinds)

    def has(self, name: str) -> bool:
        try:
            self.find(name)
        except InputError:
            return False
        return True

    def kind(self, name: str) -> Kind:
        return self.kinds[self.find(name)]

    def levels(self, name: str) -> pd.Categorical:
        """Any column as categories, so that 1 and 0 can stand for pass and fail, or for grades."""
        values = self[name]
        if isinstance(values, pd.Categorical):
            return values
        if name not in self._coded:
            coded = pd.Categorical(values)
            self._coded[name] = coded.rename_categories([_label(level) for level in coded.categories])
        return self._coded[name]

    def _fetch(self, name: str) -> Values:
        column = self.frame[name]
        if self.kinds[name] == "number":
            return column.to_numpy(dtype=np.float64)
        if self.kinds[name] == "time":
            return column.to_numpy(dtype="datetime64[us]")
        return pd.Categorical(column).rename_categories(str)


def match_level(wanted: object, levels: pd.Categorical, column: str) -> str:
    """The category that the user means. 1, 1.0 and "1" are the same one."""
    names = [str(level) for level in levels.categories]
    text = str(wanted)
    if text not in names and (number := _number(wanted)) is not None:
        text = next((name for name in names if _number(name) == number), text)
    return match_name(text, names, f"“{column}” category")


def _number(value: object) -> float | None:
    try:
        return float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None


def _kind(dtype: np.dtype) -> Kind:
    return "category" if isinstance(dtype, pd.CategoricalDtype) else _KINDS.get(dtype.kind, "text")


def _label(level: object) -> str:
    return str(level).removesuffix(".0")
