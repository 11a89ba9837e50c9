"""A typed frame as Parquet, and back, with the same dtypes."""

from collections.abc import Sequence
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from igate.tables.limits import MAX_ROWS


def write_parquet(frame: pd.DataFrame, file: IO[bytes]) -> None:
    # Built column by column, as pandas' own description of 10,000 columns is slow to write and to read.
    columns = {
        name: pa.array(column.to_numpy() if column.dtype == float else column)
        for name, column in frame.items()
    }
    coded = [name for name, cells in columns.items() if pa.types.is_dictionary(cells.type)]
    pq.write_table(
        pa.table(columns),
        file,
        row_group_size=MAX_ROWS,
        compression="lz4",
        use_dictionary=coded,
        write_statistics=False,
    )


def load_parquet(file: IO[bytes], names: Sequence[str] | None = None) -> pd.DataFrame:
    """Only the parts of the file that hold `names` are read, and only from this thread."""
    with pq.ParquetFile(file, pre_buffer=False) as stored:
        # By position, since Parquet takes a dot in a name for a path.
        places = {name: at for at, name in enumerate(stored.schema_arrow.names)}
        wanted = None if names is None else [places[name] for name in names]
        return stored.reader.read_all(column_indices=wanted, use_threads=False).to_pandas()
