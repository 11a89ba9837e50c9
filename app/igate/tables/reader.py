"""The one way in for tables: uploads, files named on the command line, and frames given to Python calls."""

import hashlib
import io
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.progress import Progress, silent
from igate.tables.cells import Grid
from igate.tables.formats.delimited import read_delimited
from igate.tables.formats.frames import frame_grid, read_parquet, with_index
from igate.tables.formats.unpacking import Content, fingerprint, unpack
from igate.tables.interpreting import interpret
from igate.tables.limits import MAX_BYTES
from igate.tables.options import Kind, ReadOptions
from igate.tables.table import Receipt, Table
from igate.tables.values.typed import Typed

File = str | os.PathLike[str] | IO[bytes]
_DEFAULTS = ReadOptions()


def read_table(
    source: File,
    options: ReadOptions = _DEFAULTS,
    *,
    name: str | None = None,
    progress: Progress = silent,
) -> Table:
    """Read a file of any supported format."""
    progress(0, "Opening the file")
    with opened(source) as file, ThreadPoolExecutor(1) as background:
        content = unpack(file, options.member)
        sha256 = background.submit(_sha256, file, content)
        progress(0.15, "Reading the rows")
        grid = grid_of(content, options)
    if name is None and isinstance(source, str | os.PathLike):
        name = Path(source).name
    grid.source = replace(grid.source, name=name, sha256=sha256.result())
    if content.member:
        grid.notes.insert(0, f"“{content.member}” was read from the archive.")
    content = Content(b"", content.format)  # The bytes are let go before the columns are built.
    progress(0.6, "Working out the columns' types")
    table = typed_table(grid, options)
    progress(1, "Read")
    return table


def typed_table(grid: Grid, options: ReadOptions) -> Table:
    typed, receipt = interpret(grid, options)
    return Table(_frame(typed, receipt), receipt)


def from_frame(
    frame: pd.DataFrame, options: ReadOptions = _DEFAULTS, *, units: Mapping[str, str] | None = None
) -> Table:
    """Type a frame's columns as a file's would be. Its rows stay in place, unless it is in long format."""
    frame = with_index(frame)
    grid = frame_grid(frame, units or {}, options.id_columns)
    dtypes, names = frame.dtypes.tolist(), list(grid.names)
    declared: dict[str, Kind] = {
        name: "category"
        for name, dtype in zip(names, dtypes, strict=True)
        if isinstance(dtype, pd.CategoricalDtype)
    }
    typed, receipt = interpret(grid, options, declared)
    if grid.source.layout == "long" or len(typed) != len(names):
        return Table(_frame(typed, receipt), receipt)
    # Unchanged columns stay the frame's own: they cost no memory, and pandas copies them on write.
    changed = {
        grid.names[at]: found.values
        for at, (found, dtype) in enumerate(zip(typed, dtypes, strict=True))
        if dtype != np.float64 or found.kind != "number" or found.codes or found.unread
    }
    kept = frame.set_axis(grid.names, axis=1)
    if changed:
        kept = pd.concat([kept.drop(columns=list(changed)), pd.DataFrame(changed)], axis=1)[grid.names]
    return Table(kept, receipt)


def as_table(
    data: File | pd.DataFrame | Table, options: ReadOptions = _DEFAULTS, *, progress: Progress = silent
) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return from_frame(data, options)
    if isinstance(data, str | os.PathLike) or hasattr(data, "read"):
        return read_table(data, options, progress=progress)
    raise InputError(f"The data must be a pandas DataFrame or a file, not {type(data).__name__}.")


@contextmanager
def opened(source: File) -> Iterator[IO[bytes]]:
    if isinstance(source, io.TextIOBase):
        raise InputError("Open the file in binary mode, or give its path.")
    if not isinstance(source, str | os.PathLike):
        yield _seekable(source)
        return
    try:
        file = Path(source).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"“{os.fspath(source)}” can't be opened: {error.strerror}.") from None
    with file:
        yield _seekable(file)


def _seekable(file: IO[bytes]) -> IO[bytes]:
    """A pipe is read to its end, or to just past the limit."""
    return file if file.seekable() else io.BytesIO(file.read(MAX_BYTES + 1))


def _sha256(file: IO[bytes], content: Content) -> str:
    return fingerprint(file) if content.packed else hashlib.sha256(content.data).hexdigest()


def grid_of(content: Content, options: ReadOptions) -> Grid:
    if content.format == "text":
        return read_delimited(content, options)
    if content.format == "parquet":
        return read_parquet(content.data, options.id_columns)
    from igate.tables.formats.workbooks import read_sheet, sheet_rows

    return read_sheet(*sheet_rows(content, options.sheet), options)


def _frame(typed: list[Typed], receipt: Receipt) -> pd.DataFrame:
    columns = {
        column.name: _writable(found.values) for column, found in zip(receipt.columns, typed, strict=True)
    }
    return pd.DataFrame(columns, copy=False)


def _writable(values: object) -> object:
    return values.copy() if isinstance(values, np.ndarray) and not values.flags.writeable else values
