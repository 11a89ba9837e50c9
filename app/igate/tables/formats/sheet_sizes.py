"""How far a workbook's sheets reach, found before they are loaded.

A sheet is loaded as a full rectangle. One stray cell in its far corner makes a file of 5 kB need 500 GB.
"""

import io
import re
import zipfile
from typing import IO
from xml.parsers import expat

from igate.errors import InputError
from igate.tables import limits
from igate.tables.formats.unpacking import Content, refusing_damage

_CHUNK = 1 << 22
# Cells that close at once hold only a format, and aren't loaded.
_COLUMN = re.compile(rb""" r=["']([A-Za-z]+)\d+["'][^>/]*>""")
_LAST_CELL = re.compile(rb"""(?s).* r=["'][A-Za-z]+(\d+)["'][^>/]*>""")


def checked_cells(content: Content) -> int:
    """About how many cells the sheets span. The xls format needs no check: it ends at 65,536 by 256."""
    if content.format == "xls":
        return len(content.data) // 10
    cells = 0
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(content.data)) as archive:
        for name in archive.namelist():
            if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+", name):
                with archive.open(name) as part:
                    cells += (_check_ods if content.format == "ods" else _check_xlsx)(part)
    return cells


def _check_xlsx(part: IO[bytes]) -> int:
    rows = columns = cells = 0
    rest = b""
    while chunk := part.read(_CHUNK):
        chunk = rest + chunk
        rest = chunk[-200:]
        for letters in set(_COLUMN.findall(chunk)):
            columns = max(
                columns, sum((letter - 64) * 26**at for at, letter in enumerate(letters.upper()[:-5:-1]))
            )
        if last := _LAST_CELL.match(chunk):
            rows = max(rows, int(last[1][:12]))
        # A cell need not say where it is.
        cells += chunk.count(b"</c>")
        limits.check_sheet(max(rows, cells // max(columns, 1)), max(columns, 1))
    return max(rows * columns, cells)


def _check_ods(part: IO[bytes]) -> int:
    reach = _OdsReach()
    parser = expat.ParserCreate()
    parser.StartElementHandler = reach.element
    try:
        parser.ParseFile(part)
    except (expat.ExpatError, OverflowError):
        raise InputError("The file can't be opened as a workbook: it is damaged.") from None
    return reach.rows * reach.columns


class _OdsReach:
    """Rows and cells may stand for any number of repeats. All sheets are loaded together, so they add up."""

    def __init__(self) -> None:
        self.row = self.column = self.rows = self.columns = 0

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.rows
        elif tag == "table:table-row":
            self.row += _repeats(attributes.get("table:number-rows-repeated"))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += _repeats(attributes.get("table:number-columns-repeated"))
            if "office:value-type" in attributes:
                self.rows, self.columns = self.row, max(self.columns, self.column)
                limits.check_sheet(self.rows, self.columns)


def _repeats(text: str | None) -> int:
    return int(text[:18]) if text and text.isdecimal() else 1
