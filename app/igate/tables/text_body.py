"""The rows of a text file, cut into columns by Arrow's parser."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from igate.errors import InputError
from igate.tables.cells import Cells, flags, is_text, tidy
from igate.tables.header import cell_kind, filled, is_comment
from igate.tables.phrases import rows_named, shortened
from igate.tables.vocabulary import BLANKS

_PADDING = b" \t\r\n\x1a\0"
_BATCH = 100_000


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


def parse_body(body: Body, numeric: set[int], mark: str) -> tuple[list[Cells], list[str]]:
    """The columns, and notes on rows of another length.

    The `numeric` columns are read straight to doubles. If a cell of theirs is anything else, all are read as text.
    """
    body = _regular(body)
    notes: list[str] = []
    table = _attempt(body, numeric, mark) if numeric else None
    if table is None:
        table = _attempt(body, set(), mark)
    if table is None:
        table, notes = _with_uneven_rows(body)
    _check_quotes(body, table)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = table.columns
        texts = [at for at, cells in enumerate(columns) if is_text(cells)]
        for at, cells in zip(
            texts, pool.map(lambda at: tidy(columns[at], at >= body.id_columns), texts), strict=True
        ):
            columns[at] = cells
    return columns, notes


def _regular(body: Body) -> Body:
    """Rewrite what the parser has no setting for: runs of spaces, a space before a quote, and doubled returns."""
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


def _attempt(body: Body, numeric: set[int], mark: str) -> pa.Table | None:
    try:
        return _parse(body, numeric, mark)
    except pa.ArrowInvalid:
        return None


def _parse(body: Body, numeric: set[int], mark: str, on_uneven: Any = None) -> pa.Table:
    names = [str(at) for at in range(body.width)]
    types = {name: pa.float64() if at in numeric else pa.string() for at, name in enumerate(names)}
    end = len(body.data)
    tail = body.data[max(body.start, end - 100_000) :]
    end -= len(tail) - len(tail.rstrip(_PADDING.replace(body.separator.encode(), b"")))
    if end <= body.start:
        return pa.schema(types).empty_table()
    # Each block costs a little for every column, so wide tables get larger ones.
    block = min(max(1 << 21, body.width << 13), 1 << 26)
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
            column_types=types, null_values=BLANKS, decimal_point=mark, check_utf8=False
        ),
    )


def _with_uneven_rows(body: Body) -> tuple[pa.Table, list[str]]:
    uneven = _UnevenRows(body)
    try:
        even = _parse(body, set(), ".", uneven.take)
    except pa.ArrowInvalid as error:
        raise uneven.refusal or InputError(
            f"The rows can't be told apart. Look for a quotation mark that is never closed ({shortened(str(error))})."
        ) from None
    mended = uneven.table(even.schema)
    is_mended = np.zeros(len(even) + len(mended), bool)
    is_mended[np.array(uneven.places, int)] = True
    order = np.where(is_mended, len(even) + np.cumsum(is_mended), np.cumsum(~is_mended)) - 1
    notes = (
        [f"With too few cells, {rows_named(uneven.short)} filled up with missing values."]
        if uneven.short
        else []
    )
    return pa.concat_tables([even, mended]).take(order), notes


class _UnevenRows:
    """Collects the rows that have too few or too many cells, brought to the table's width."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.places: list[int] = []
        self.short: list[int] = []
        self.refusal: InputError | None = None
        self._rows: list[list[str]] = []
        self._batches: list[list[pa.Array]] = []

    def take(self, found: Any) -> str:
        number = self.body.first_row + found.number - 1
        try:
            self._rows.append(self._mended(found.text, number))
        except InputError as refusal:
            self.refusal = refusal
            return "error"
        self.places.append(found.number - 1)
        if len(self._rows) * self.body.width > _BATCH:
            self._close_batch()
        return "skip"

    def table(self, schema: pa.Schema) -> pa.Table:
        self._close_batch()
        return pa.Table.from_batches(
            [pa.record_batch(batch, schema=schema) for batch in self._batches], schema
        )

    def _close_batch(self) -> None:
        if self._rows:
            self._batches.append([pa.array(cells, pa.string()) for cells in zip(*self._rows, strict=True)])
        self._rows = []

    def _mended(self, text: str, number: int) -> list[str]:
        width, separator = self.body.width, self.body.separator
        if text.count('"') % 2 and "\n" in text.strip():
            raise _open_quote(number)
        try:
            row = next(csv.reader([text], delimiter=separator)) if '"' in text else text.split(separator)
        except csv.Error:
            raise _open_quote(number) from None
        remark = is_comment([text]) or (
            separator == " "
            and cell_kind(row[0]) == "word"
            and not self.body.id_columns
            and text.count(" ") > 0
            and all(cell_kind(cell) == "word" for cell in row)
        )
        if remark:
            row = [text]
        elif any(map(str.strip, row[width:])) or (separator == " " and 1 < len(row) < width):
            fix = (
                "Spaces can't show which is missing."
                if len(row) < width
                else "Put quotes around a cell that holds the separator."
            )
            raise InputError(
                f"Row {number:,} has {len(row):,} cells where the table has {width:,} columns: “{shortened(text)}”. {fix}"
            )
        elif len(row) < width and filled(row) > 1:
            self.short.append(number)
        return row[:width] + [""] * (width - len(row))


def _check_quotes(body: Body, table: pa.Table) -> None:
    """A quote that is never closed takes the following rows into one cell, and the parser doesn't mind."""
    if body.data.find(b'"', body.start) < 0:
        return
    swallowed = rf"[\r\n](?:[^\r\n]*\x{{{ord(body.separator):x}}}){{{min(body.width - 1, 20)}}}[^\r\n]*"
    for cells in filter(is_text, table.columns):
        if (pc.max(pc.binary_length(cells)).as_py() or 0) < 2 * body.width:
            continue
        for row in np.flatnonzero(flags(pc.match_substring_regex(cells, swallowed)))[:100]:
            lines = cells[row].as_py().splitlines()[1:]
            rows = [line.split(body.separator) for line in lines[:20]]
            if (
                any(
                    len(row) == body.width and {"number", "time"} & set(map(cell_kind, row[:20]))
                    for row in rows
                )
                or len(lines) > 50
            ):
                raise _open_quote(body.first_row + row)


def _open_quote(number: int) -> InputError:
    return InputError(
        f"A quotation mark in row {number:,} is never closed, so the rows after it run together."
    )
