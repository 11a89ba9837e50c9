"""`igate.read` and `igate.join`."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import pandas as pd

from igate.names import as_names
from igate.tables import ReadOptions, Table, as_table, joining
from igate.tables.joining import Joined, JoinOptions
from igate.tables.reader import File


def read(data: File | pd.DataFrame, **options: Any) -> Table:
    """Read a file, or clean a frame, to a table with a `.frame` and a `.receipt`.

    The keywords are those of `ReadOptions`, such as `sheet="Lab"`, `decimal="comma"` or `dates="day-first"`.
    """
    missing = options.pop("missing", ())
    words = [missing] if isinstance(missing, str | int | float) else missing
    return as_table(data, ReadOptions(missing=tuple(map(str, words)), **options))


def join(
    samples: File | pd.DataFrame | Table,
    readings: File | pd.DataFrame | Table,
    *,
    key: str | None = None,
    readings_key: str | None = None,
    time: str | None = None,
    readings_time: str | None = None,
    delay: str | timedelta | None = None,
    window: str | timedelta | None = None,
    statistics: str | Iterable[str] = "mean",
) -> Joined:
    """A row for each sample, with the readings of its key, or of the `window` that ends `delay` before it.

    The result has a `.frame`, a `.receipt` and `.matching`, and can be given to `igate.screen` as it is.
    """
    chosen = as_names(statistics)
    options = JoinOptions(key, readings_key, time, readings_time, _length(delay), _length(window), chosen)
    return joining.join(as_table(samples), as_table(readings), options)


def _length(given: str | timedelta | None) -> str | None:
    if isinstance(given, timedelta):
        return f"{given.total_seconds():f} s"
    return None if given is None else str(given)
