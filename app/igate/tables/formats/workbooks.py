"""Spreadsheets: xlsx, xls and ods."""

import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from igate.errors import InputError
from igate.names import match_name
from igate.tables import limits
from igate.tables.cells import Grid, from_values, trimmed, written
from igate.tables.formats.sheet_sizes import checked_cells
from igate.tables.formats.unpacking import Content
from igate.tables.layout.header import HEAD_ROWS, find_header
from igate.tables.layout.headings import headed
from igate.tables.layout.stray_rows import drop_stray_rows
from igate.tables.options import AmbiguousFile, ReadOptions
from igate.tables.phrases import listed
from igate.tables.table import Source

_HEAD_CELLS = 50_000


def sheet_rows(content: Content, wanted: str | None) -> tuple[list[list[Any]], Source]:
    checked_cells(content)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content.data)) as book:
            name, sheets = _choose_sheet(book, wanted)
            rows = _sheet(book, name).to_python(
                skip_empty_area=False, preserve_errors=True, empty_as_none=True
            )
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(
            f"The file can't be opened as a workbook: it is damaged or no spreadsheet ({error})."
        ) from None
    if not rows:
        raise InputError(f"The sheet “{name}” is empty.")
    return rows, Source(format=content.format, sheet=name, sheets=tuple(sheets))


def read_sheet(rows: list[list[Any]], source: Source, options: ReadOptions) -> Grid:
    most = (options.header_row or 0) + min(HEAD_ROWS, max(30, _HEAD_CELLS // len(rows[0])))
    header = find_header([trimmed(map(written, row)) for row in rows[:most]], options.header_row)
    body = zip(*rows[header.start :], strict=True) if header.start < len(rows) else [()] * len(rows[0])
    margin = next((at for at in range(len(rows[0])) if any(row[at] is not None for row in rows)), 0)
    columns = [
        from_values(cells, exact=at - margin < options.id_columns and at >= margin)
        for at, cells in enumerate(body)
    ]
    grid = headed(header, columns, source)
    if others := [sheet for sheet in source.sheets if sheet != source.sheet]:
        grid.notes.insert(0, f"The sheet “{source.sheet}” was read, and not {listed(others)}.")
    drop_stray_rows(grid, header, ids=options.id_columns > 0)
    return grid


def _sheet(book: CalamineWorkbook, name: str) -> Any:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end:
        limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    return sheet


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> tuple[str, list[str]]:
    """The sheet to read, and all that could be chosen."""
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in found]
    if wanted is not None:
        return match_name(wanted, names, "sheet"), names
    if len(names) == 1:
        return names[0], names
    shown = [sheet.name for sheet in found if sheet.visible == SheetVisibleEnum.Visible] or names
    sizes = {name: (sheet.height, sheet.width) for name in shown if (sheet := _sheet(book, name)).height}
    if not sizes:
        raise InputError("The workbook is empty: none of its sheets has any cells.")
    # A cover page or a few lines of notes is no rival to a table.
    tables = {name: size for name, size in sizes.items() if size[0] > 2 and size[1] > 1} or sizes
    if len(tables) > 1:
        choices = {name: f"{rows:,} rows and {columns:,} columns" for name, (rows, columns) in tables.items()}
        raise AmbiguousFile(
            f"The workbook has {len(tables)} sheets with a table. Which one is it?", "sheet", choices
        )
    return next(iter(tables)), [name for name in names if name in sizes or name not in shown]
