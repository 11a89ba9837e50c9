"""A quick reading of a file's first rows, to show what a correction would do."""

from dataclasses import dataclass, field
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from igate.errors import InputError
from igate.tables import limits
from igate.tables.cells import Grid, written
from igate.tables.formats.delimited import as_utf8
from igate.tables.formats.sheet_sizes import checked_cells
from igate.tables.formats.unpacking import Content, unpack
from igate.tables.formats.workbooks import read_sheet, sheet_rows
from igate.tables.options import ReadOptions
from igate.tables.phrases import shortened
from igate.tables.reader import grid_of, typed_table
from igate.tables.table import Table

_TOP_ROWS = 12
_TOP_WIDTH = 240


@dataclass
class Preview:
    top: list[str] = field(default_factory=list)
    """The file's first rows, as they are written."""
    table: Table | None = None
    problem: InputError | None = None


def preview(file: IO[bytes], options: ReadOptions) -> Preview:
    shown = Preview()
    try:
        shown.table = typed_table(_grid(unpack(file, options.member, preview=True), options, shown), options)
    except InputError as problem:
        shown.problem = problem
    return shown


def _grid(content: Content, options: ReadOptions, shown: Preview) -> Grid:
    if content.format == "text":
        lines = as_utf8(content.data, options.encoding)[0].splitlines()[:_TOP_ROWS]
        shown.top = [line.decode("utf-8-sig")[:_TOP_WIDTH] for line in lines]
        return grid_of(content, options)
    if (
        _parquet_cells(content) if content.format == "parquet" else checked_cells(content)
    ) > limits.PREVIEW_CELLS:
        raise limits.TooLargeToPreview
    if content.format == "parquet":
        return grid_of(content, options)
    rows, source = sheet_rows(content, options.sheet)
    shown.top = _aligned(rows[:_TOP_ROWS])
    return read_sheet(rows[: limits.PREVIEW_LINES], source, options)


def _aligned(rows: list[list[Any]]) -> list[str]:
    cells = [[shortened(written(cell), 24) for cell in row[:_TOP_WIDTH]] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [" | ".join(map(str.ljust, row, widths))[:_TOP_WIDTH] for row in cells]


def _parquet_cells(content: Content) -> int:
    try:
        found = pq.read_metadata(pa.BufferReader(content.data))
    except (pa.ArrowException, OSError):
        return 0  # The reader words the message.
    return int(found.num_rows * found.num_columns)
