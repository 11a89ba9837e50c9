"""`igate.read` and `igate.join`."""

from typing import Any

import pandas as pd

from igate.tables import ReadOptions, Table, as_table
from igate.tables.reader import File


def read(data: File | pd.DataFrame, **options: Any) -> Table:
    """Read a file, or clean a frame, to a table with a `.frame` and a `.receipt`.

    The keywords are those of `ReadOptions`, such as `sheet="Lab"`, `decimal="comma"` or `dates="day-first"`.
    """
    missing = options.pop("missing", ())
    words = [missing] if isinstance(missing, str | int | float) else missing
    return as_table(data, ReadOptions(missing=tuple(map(str, words)), **options))
