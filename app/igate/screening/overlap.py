"""Rows that two tables share, so that a row once screened is never passed off as unseen."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

_COMPARED = 16


def telling_columns(first: Iterable[str], second: Iterable[str], time: str | None) -> list[str]:
    """The few columns that `recurring` needs, of two tables with these names."""
    shared = set(first) & set(second)
    return sorted(shared, key=lambda name: (name != time, name))[:_COMPARED]


def recurring(old: pd.DataFrame, new: pd.DataFrame, time: str | None) -> np.ndarray:
    """A mask of the rows of `new` that stand in `old` too.

    A row is known by its date where no two rows share one, since a later export may correct its readings.
    Otherwise it is known by its cells.
    """
    names = telling_columns(old.columns, new.columns, time)
    names = [name for name in names if old[name].dtype.kind == new[name].dtype.kind]
    if not names:
        return np.zeros(len(new), bool)
    if names[0] == time and all(
        frame[time].dtype.kind == "M" and frame[time].is_unique for frame in (old, new)
    ):
        names = names[:1]
    return np.isin(_keys(new[names]), _keys(old[names]))


def _keys(frame: pd.DataFrame) -> np.ndarray:
    # Single precision, because saving a number as text and reading it back may change its last bits.
    common = {"f": "float32", "M": "datetime64[us]"}
    with np.errstate(over="ignore"):
        frame = frame.astype({name: common.get(dtype.kind, dtype) for name, dtype in frame.dtypes.items()})
    return pd.util.hash_pandas_object(frame, index=False).to_numpy()
