"""Text files: CSV, TSV and columns between spaces."""

import csv
import math
import re
from collections import Counter
from dataclasses import replace
from itertools import filterfalse, islice, zip_longest

import charset_normalizer
import pyarrow as pa

from igate.errors import InputError
from igate.tables import limits
from igate.tables.cells import Grid
from igate.tables.formats.separators import declared, find_separator, split
from igate.tables.formats.text_body import Body, Types, parse_body
from igate.tables.formats.unpacking import Content, not_a_table
from igate.tables.layout.header import HEAD_ROWS, Header, Row, cell_kind, filled, find_header, is_comment
from igate.tables.layout.headings import headed
from igate.tables.layout.stray_rows import drop_stray_rows
from igate.tables.options import ReadOptions
from igate.tables.table import Source
from igate.tables.values.numbers import is_plain, mark_of
from igate.tables.values.times import ISO, looks_like_clock
from igate.tables.values.vocabulary import BLANKS

_BOM = "\ufeff".encode()
_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_HEAD_BYTES = 120_000
_PIECE = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OTHER_TEXT = {
    r"(?i)\s*<(?:!doctype html|html|table|head|meta)": "a web page (HTML)",
    r"\s*<(?:\?xml|Workbook)": "an XML document",
    r'\s*(?:\[\s*)?\{\s*"': "JSON",
    r"(?s).*[\x00-\x08].*[\x00-\x08]": "binary data, or text in an encoding that has to be named",
}


def read_delimited(content: Content, options: ReadOptions) -> Grid:
    data, encoding = as_utf8(content.data, options.encoding)
    start = len(_BOM) if data[: len(_BOM)] == _BOM else 0
    lines = _head(data, start, HEAD_ROWS + (options.header_row or 0))
    texts = [line.decode().rstrip("\r\n\x1a\0") + "\n" for line in lines]
    named = declared(texts[0]) if texts else None
    if named:
        texts[0] = "\n"
    separator = options.separator_mark or named or find_separator(texts)
    rows, ends = _rows(texts, separator)
    limits.check_shape(1, max(map(filled, rows), default=0))
    header = find_header(rows, options.header_row)
    below = [row for row in rows[header.start :] if filled(row) and not is_comment(row)]
    if separator == " " and header.names is not None:
        header = _with_spaced_names(header, texts[ends[header.names] - 1], below)
    header, width = _fit_names(header, below, separator)
    limits.check_shape(max(0, content.lines - header.start - 1), width)
    if named:
        header.above[0][:] = [f"sep={named}"]
    mark, types = _plain_types(below, width, separator, options)
    start += sum(map(len, lines[: ends[header.start - 1]])) if header.start else 0
    body = Body(data, start, header.start + 1, separator, width, options.id_columns)
    columns, notes = parse_body(body, types, mark or ".")
    grid = headed(
        header, columns, Source(format="text", encoding=encoding, separator=separator, decimal=mark)
    )
    grid.notes += notes
    if encoding == "cp1252" and not options.encoding:
        grid.notes.append("The text is taken to be Windows-1252. If letters look wrong, name the encoding.")
    drop_stray_rows(grid, header, ids=options.id_columns > 0)
    return grid


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding:
        try:
            return str(data, encoding).encode(), encoding
        except (UnicodeError, LookupError):
            raise InputError(f"The file isn't text in the encoding “{encoding}”. Name another.") from None
    # The first that fits is taken. How odd the text looks is no guide, since units are full of symbols.
    fitting = charset_normalizer.from_bytes(_telling(data), cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise InputError(
            "This file isn't a spreadsheet, or text in UTF-8, UTF-16 or Windows-1252. "
            "If it is text, name its encoding."
        )
    return data if match.encoding == "utf_8" else str(data, match.encoding).encode(), match.encoding


def _telling(data: bytes) -> bytes:
    """Without the long stretches of plain ASCII, which say nothing of the encoding."""
    pieces = (data[start : start + _PIECE] for start in range(_PIECE, len(data), _PIECE))
    return b"".join([data[:_PIECE], *filterfalse(bytes.isascii, pieces)])


def _head(data: bytes, start: int, most: int) -> list[bytes]:
    """The first lines: fewer of them where they are long."""
    beginning = data[start : start + 2000].decode(errors="ignore").rstrip("\0")
    for pattern, what in _OTHER_TEXT.items():
        if re.match(pattern, beginning):
            raise not_a_table(what)
    lines = []
    for line in islice(_LINE.finditer(data, start), most):
        lines.append(line[0])
        if line.end() > _HEAD_BYTES and len(lines) > most - HEAD_ROWS + 12:
            break
    return lines


def _rows(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """The rows, and the line on which each ends."""
    try:
        found = list(split(lines, separator))
    except csv.Error:
        raise InputError(
            "One of the first cells runs on for more than 100,000 characters. "
            "Look for a quotation mark that is never closed, or name the separator."
        ) from None
    return [row for row, _ in found], [end for _, end in found]


def _with_spaced_names(header: Header, line: str, below: list[Row]) -> Header:
    """In aligned columns, wider gaps part the names, and a name such as "Temp 1" may hold a space."""
    names = re.split(r"\s{2,}|\t", line.strip())
    if (
        below
        and '"' not in line
        and len(names) > 1
        and len(below[0]) - len(names) in (0, len(_cut_off(below[0])))
    ):
        return replace(
            header, above=[names if at == header.names else row for at, row in enumerate(header.above)]
        )
    return header


def _fit_names(header: Header, below: list[Row], separator: str) -> tuple[Header, int]:
    """The table's width. Where the rows are one cell longer than the header, find which has no name."""
    names = [] if header.names is None else header.above[header.names]
    usual = Counter(map(len, below)).most_common(1)[0][0] if below else 0
    typical = [row for row in below if len(row) == usual]
    if not names:
        return header, max(usual, *map(len, below[:-1]), 1)
    if usual <= len(names) or not any(filled(row[len(names) :]) for row in typical):
        return header, max(usual, len(names))
    places = _unnamed_places(typical, usual - len(names))
    if len(places) != usual - len(names):
        hint = " If the numbers have decimal commas, export with semicolons." if separator == "," else ""
        raise InputError(
            f"The header in row {(header.names or 0) + 1} has {len(names):,} names, but the rows below have "
            f"{usual:,} cells. Check the header row and the separator.{hint}"
        )
    place, blanks = places[0], [""] * len(places)
    above = [[*row[:place], *blanks, *row[place:]] if len(row) == len(names) else row for row in header.above]
    return replace(header, above=above), usual


def _unnamed_places(rows: list[Row], most: int) -> list[int]:
    """What spaces cut off a date, or the row names that R writes first."""
    if places := _cut_off(rows[0]):
        return places[-most:]
    return [0] if [row[0] for row in rows] == [str(number) for number in range(1, len(rows) + 1)] else []


def _cut_off(row: Row) -> list[int]:
    """The places of a time of day that follows a date, and of its AM or PM."""
    for place, cell in enumerate(row[1:], 1):
        if looks_like_clock(cell) and cell_kind(row[place - 1]) == "time":
            return [place, place + 1] if row[place + 1 : place + 2] in (["AM"], ["PM"]) else [place]
    return []


def _plain_types(
    rows: list[Row], width: int, separator: str, options: ReadOptions
) -> tuple[str | None, Types]:
    """The decimal mark, and the types of the columns that start with plain numbers or ISO times."""
    rows = rows[:2] + rows[2:][-2:]
    mark = options.decimal_mark or mark_of([cell for row in rows for cell in row[options.id_columns :][:200]])
    # Between commas, an unquoted number can only have a point.
    plain_mark = mark or ("." if separator == "," else None)
    types: Types = {}
    if any(kind != "number" for kind in options.kinds.values()):
        return mark, types
    for at, found in enumerate(islice(zip_longest(*rows, fillvalue=""), width)):
        cells = set(found).difference(BLANKS) if at >= options.id_columns else ()
        # So many digits are an id or a time, which a double might round.
        if (
            cells
            and plain_mark
            and all(is_plain(cell, plain_mark) and not (len(cell) > 13 and cell.isdigit()) for cell in cells)
        ):
            types[at] = pa.float64()
        elif cells and all(map(ISO.fullmatch, cells)):
            types[at] = pa.timestamp("us")
    return mark, types
