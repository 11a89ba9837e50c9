"""The rows of a text file, cut into columns by Arrow's parser."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from igate.errors import InputError
from igate.tables.cells import Cells, holds, is_text, matches, tidy
from igate.tables.formats.uneven_rows import UnevenRows, open_quote
from igate.tables.layout.header import cell_kind
from igate.tables.values.vocabulary import BLANKS

Types = dict[int, pa.DataType]
_PADDING = b" \t\r\n\x1a\0"
_TRIAL_BYTES = 400_000


@dataclass(frozen=True)
class Body:
    data: bytes
    """The whole file, in UTF-8."""
    start: int
    first_row: int
    """The row that begins at `start`, counted from 1."""
    separator: str
    width: int
    id_columns: int


def parse_body(body: Body, types: Types, mark: str) -> tuple[list[Cells], list[str]]:
    """The columns, and notes on rows of another length.

    Columns with `types` are read straight to them. If a cell of theirs doesn't fit, all are read as text.
    """
    body = _regular(body)
    notes: list[str] = []
    if body.id_columns and _only_plain_integers(body):
        types = dict.fromkeys(range(body.width), pa.float64())
    table = _attempt(body, types, mark) if types and _starts_well(body, types, mark) else None
    if table is None:
        table = _attempt(body, {}, mark)
    if table is None:
        table, notes = _with_uneven_rows(body)
    _check_quotes(body, table)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        tidied = pool.map(tidy, filter(is_text, table.columns))
        return [next(tidied) if is_text(cells) else cells for cells in table.columns], notes


def _regular(body: Body) -> Body:
    """Rewrite what the parser has no setting for: runs of spaces, spaces before quotes, doubled returns."""
    data, separator = body.data, body.separator.encode()
    beginning = data[body.start : body.start + 100_000]
    rewrites = []
    if b"\r\r\n" in beginning:
        rewrites.append((rb"\r+\n", b"\n"))
    if separator == b" ":
        if (
            any(data.find(odd, body.start) >= 0 for odd in (b"  ", b"\t", b" \n", b" \r", b"\n "))
            or beginning[:1] == b" "
        ):
            rewrites += [(rb"[ \t]{2,}|\t", b" "), (rb"(?m)^ | (?=[\r\n]|\Z)", b"")]
    elif separator + b' "' in beginning:
        rewrites.append((rb'(?<=%b) +(?=")|("(?:[^"]|"")*")' % re.escape(separator), rb"\1"))
    if not rewrites:
        return body
    data = data[body.start :]
    for pattern, replacement in rewrites:
        data = re.sub(pattern, replacement, data)
    return replace(body, data=data, start=0)


def _only_plain_integers(body: Body) -> bool:
    """Whether every id is a whole number that reads back the same: no leading zero, and at most 15 digits."""
    plain = b"0123456789\r\n" + body.separator.encode()
    for start in range(body.start, len(body.data), _TRIAL_BYTES):
        # Each piece overlaps its neighbours, so that no id is seen only in halves.
        piece = body.data[max(body.start, start - 1) : start + _TRIAL_BYTES + 16]
        piece = b"\n" + piece if start == body.start else piece
        codes = np.frombuffer(piece, np.uint8) - ord("0")
        digits = codes < 10
        padded = ~digits[:-2] & (codes[1:-1] == 0) & digits[2:]
        for length in (1, 2, 4, 8):
            digits = digits[length:] & digits[:-length]
        if piece.translate(None, plain) or padded.any() or digits.any():
            return False
    return True


def _starts_well(body: Body, types: Types, mark: str) -> bool:
    """The parser goes through the whole file even after a cell has failed, so a large one is tried first."""
    if len(body.data) < 50 * _TRIAL_BYTES or body.width > 1000:
        return True
    trial = body.data[body.start : body.data.rfind(b"\n", 0, body.start + _TRIAL_BYTES) + 1]
    return _attempt(replace(body, data=trial, start=0), types, mark) is not None


def _attempt(body: Body, types: Types, mark: str) -> pa.Table | None:
    try:
        return _parse(body, types, mark)
    except pa.ArrowInvalid:
        return None


def _parse(body: Body, types: Types, mark: str, on_uneven: Any = None) -> pa.Table:
    names = [str(at) for at in range(body.width)]
    schema = pa.schema([(name, types.get(at, pa.string())) for at, name in enumerate(names)])
    end = len(body.data)
    tail = body.data[max(body.start, end - 100_000) :]
    end -= len(tail) - len(tail.rstrip(_PADDING.replace(body.separator.encode(), b"")))
    if end <= body.start:
        return schema.empty_table()
    # Each block costs a little for every column, so wide tables get larger ones.
    block = min(max(1 << 21, body.width << 12), 1 << 26)
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(body.data)[body.start : end]),
        # Only a single thread knows the number of an uneven row.
        arrow_csv.ReadOptions(column_names=names, block_size=block, use_threads=on_uneven is None),
        arrow_csv.ParseOptions(
            delimiter=body.separator,
            newlines_in_values=body.data.find(b'"', body.start) >= 0,
            ignore_empty_lines=False,
            invalid_row_handler=on_uneven,
        ),
        arrow_csv.ConvertOptions(
            column_types=schema, null_values=BLANKS, decimal_point=mark, check_utf8=False
        ),
    )


def _with_uneven_rows(body: Body) -> tuple[pa.Table, list[str]]:
    uneven = UnevenRows(body.first_row, body.width, body.separator, ids=body.id_columns > 0)
    try:
        even = _parse(body, {}, ".", uneven.take)
    except pa.ArrowInvalid:
        raise uneven.refusal or InputError(
            "The rows can't be told apart. Look for a quotation mark that is never closed."
        ) from None
    return uneven.merged_with(even), uneven.notes()


def _check_quotes(body: Body, table: pa.Table) -> None:
    """A quote that is never closed takes the following rows into one cell, and the parser doesn't mind."""
    if body.data.find(b'"', body.start) < 0:
        return
    many_cells = rf"[\r\n](?:[^\r\n]*\x{{{ord(body.separator):x}}}){{{min(body.width - 1, 20)}}}"
    for cells in filter(is_text, table.columns):
        if not holds(cells, "\r\n"):
            continue
        for row in np.flatnonzero(matches(cells, many_cells))[:100]:
            lines = cells[row].as_py().splitlines()[1:]
            if len(lines) > 50 or any(_is_row(line.split(body.separator), body.width) for line in lines):
                raise open_quote(body.first_row + row)


def _is_row(cells: list[str], width: int) -> bool:
    return len(cells) == width and any(cell_kind(cell) in ("number", "time") for cell in cells[:20])
