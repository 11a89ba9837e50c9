"""Tables that already have columns: pandas frames and Parquet files."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from igate.errors import InputError
from igate.tables import limits
from igate.tables.cells import Cells, Grid, from_values, tidy, trimmed, written
from igate.tables.layout.headings import clean_name
from igate.tables.table import Source

_EXACT_INTEGERS = 2**53


def read_parquet(data: bytes, id_columns: int) -> Grid:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups) // 4, "Unpacked, the file")
        frame = file.read().to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}).") from None
    grid = frame_grid(with_index(frame), {}, id_columns)
    grid.source = Source(format="parquet")
    return grid


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index of times, or one with a name, is data."""
    index = frame.index
    if isinstance(index, pd.DatetimeIndex | pd.PeriodIndex) and index.name is None:
        frame = frame.rename_axis("Time")
    kept = [at for at, name in enumerate(frame.index.names) if name is not None and name not in frame.columns]
    return (frame.reset_index(level=kept) if kept else frame).reset_index(drop=True)


def frame_grid(frame: pd.DataFrame, units: Mapping[str, str], id_columns: int) -> Grid:
    limits.check_shape(*frame.shape)
    labels = [label if isinstance(label, tuple) else (label,) for label in frame.columns]
    names = [clean_name(" ".join(trimmed(map(written, label)))) for label in labels]
    columns = [_cells(column, exact=at < id_columns) for at, (_, column) in enumerate(frame.items())]
    return Grid(names, [units.get(name) for name in names], columns)


def _cells(column: pd.Series, exact: bool) -> Cells:
    dtype = column.dtype
    if dtype == np.float64:
        # NaN stays in place of null, so that the column needn't be copied.
        return pa.chunked_array([pa.array(column.to_numpy())])
    if isinstance(dtype, pd.PeriodDtype):
        return _cells(column.dt.to_timestamp(), exact)
    if isinstance(dtype, pd.CategoricalDtype):
        levels = pa.chunked_array([[written(level) for level in dtype.categories]], pa.string())
        codes = column.cat.codes.to_numpy()
        return tidy(levels).take(pa.array(codes, mask=codes < 0))
    if dtype.kind == "M":
        times = pa.chunked_array([pa.array(column)])
        return times.cast(pa.timestamp("us", getattr(times.type, "tz", None)), safe=False)
    if dtype.kind == "m":
        return _cells(column.dt.total_seconds(), exact)
    if dtype.kind in "iu" and (exact or (column.abs() >= _EXACT_INTEGERS).any()):
        return pa.chunked_array([pa.array(column)]).cast(pa.string())
    if dtype.kind in "iuf":
        return pa.chunked_array([column.to_numpy(np.float64, na_value=np.nan)])
    if isinstance(dtype, pd.StringDtype):
        return tidy(pa.chunked_array(pa.table({"cells": column})["cells"]).cast(pa.string()))
    return from_values(column.astype(object).where(column.notna(), None).tolist(), exact)
