"""Tables as CSV or Excel files, in which text is never a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Sheet:
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the byte order mark that Excel needs. Text that would start a formula gets a leading `'`."""
    text = io.StringIO()
    # Quoted, text can't start a new cell in a spreadsheet that splits at semicolons either.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def workbook_bytes(sheets: Iterable[Sheet]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(file, options) as book:
        heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#eef1f5"})
        for sheet in sheets:
            page = book.add_worksheet(sheet.title)
            # Left to itself, `write` makes formulas and links of some text.
            page.add_write_handler(str, lambda page, *cell: page.write_string(*cell))
            page.write_row(0, 0, sheet.header, heading)
            for number, row in enumerate(sheet.rows, 1):
                page.write_row(number, 0, [_plain(cell) for cell in row])
            page.freeze_panes(1, 0)
            page.autofit(420)
    return file.getvalue()


def _plain(cell: object) -> object:
    """A cell as one of Python's own types. What is unknown is left empty."""
    cell = cell.item() if hasattr(cell, "item") else cell
    if cell is None or (isinstance(cell, float) and not math.isfinite(cell)):
        return None
    return cell if isinstance(cell, int | float | datetime) else str(cell)


def _inert(cell: object) -> object:
    cell = _plain(cell)
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
