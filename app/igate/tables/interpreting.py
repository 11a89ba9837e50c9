"""From a grid of cells to a typed table. Files of every format, and frames, take this one way."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from igate.errors import InputError
from igate.names import match_name
from igate.tables.cells import Grid, is_text
from igate.tables.layout.headings import settle_names
from igate.tables.layout.long_format import widen
from igate.tables.layout.roles import find_roles
from igate.tables.options import Kind, ReadOptions
from igate.tables.receipts import column_notes, describe
from igate.tables.table import Column, Receipt
from igate.tables.values.codes import code_name, find_codes, may_hold_codes
from igate.tables.values.numbers import Marks, is_plain, mark_in
from igate.tables.values.time_columns import join_dates_and_clocks, read_time_columns
from igate.tables.values.typed import Typed, as_ids, type_column

T = TypeVar("T")
_ROWS_WORTH_THREADS = 20_000


def interpret(
    grid: Grid, options: ReadOptions, kinds: dict[str, Kind] | None = None
) -> tuple[list[Typed], Receipt]:
    """`kinds` are those that the source itself declares. The user's come before them."""
    if not grid.columns or not grid.rows:
        raise InputError(
            f"The table is empty{': it has a header but no rows of data' if grid.columns else ''}."
        )
    settle_names(grid)
    kinds = (kinds or {}) | dict.fromkeys(grid.names[: options.id_columns], "text")
    times = _arrange(grid, options, kinds)
    kinds |= _asked(grid, options, strict=True)
    marks = _marks(grid, options, [*times, *range(options.id_columns)])
    words = {word.strip().lower() for word in options.missing}

    def typed_at(at: int) -> Typed:
        if at < options.id_columns:
            return as_ids(grid.columns[at])
        return times.get(at) or type_column(
            grid.columns[at], grid.names[at], kinds.get(grid.names[at]), marks, words
        )

    def described(at: int) -> tuple[Typed, Column]:
        typed = typed_at(at)
        # The cells are let go one by one, so that the table is never held twice.
        grid.columns[at] = None
        return typed, describe(grid.names[at], grid.units[at], typed, sensor=at >= options.id_columns)

    rows = grid.rows
    typed, columns = map(list, zip(*_each(described, range(len(grid.names)), rows), strict=True))
    _remove_codes(typed, columns, options)
    notes = (*grid.notes, *column_notes(columns, typed, rows))
    return typed, Receipt(rows, tuple(columns), notes, grid.source)


def _arrange(grid: Grid, options: ReadOptions, kinds: dict[str, Kind]) -> dict[int, Typed]:
    """Bring the grid to its final columns, and return those that hold times."""
    kinds = kinds | _asked(grid, options, strict=False)
    join_dates_and_clocks(grid, kinds)
    times = read_time_columns(grid, kinds, options.dates)
    if options.layout == "wide" or options.id_columns:
        return times
    if roles := find_roles(grid, times, asked=options.layout == "long"):
        times = {0: widen(grid, roles, times[roles.time])}
        settle_names(grid)
    return times


def _asked(grid: Grid, options: ReadOptions, strict: bool) -> dict[str, Kind]:
    """The user's kinds under the columns' own names. Tags have no column until the table is widened."""
    kinds = {}
    for name, kind in options.kinds.items():
        try:
            kinds[match_name(name, grid.names)] = kind
        except InputError:
            if strict and grid.source.layout == "wide":
                raise
    return kinds


def _marks(grid: Grid, options: ReadOptions, skipped: list[int]) -> Marks:
    texts = [cells for at, cells in enumerate(grid.columns) if is_text(cells) and at not in skipped]
    seen = grid.source.decimal or mark_in(texts)
    grid.source = replace(grid.source, decimal=options.decimal_mark or seen)
    if grid.source.decimal == ",":
        grid.notes.append("The decimal mark is a comma.")
    separator = grid.source.separator
    return Marks(options.decimal_mark, seen, separator == "," or (separator not in (";", "\t") and not seen))


def _each(work: Callable[[int], T], places: Sequence[int], rows: int) -> list[T]:
    if rows < _ROWS_WORTH_THREADS:
        return [work(at) for at in places]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, places))


def _remove_codes(typed: list[Typed], columns: list[Column], options: ReadOptions) -> None:
    """Make infinities, the user's codes and the codes that are found missing."""
    spelled = [word.strip().replace("−", "-").replace(",", ".") for word in options.missing]
    given = [float(word) for word in spelled if is_plain(word, ".")]
    ranges = {
        at: (column.min, column.max)
        for at, column in enumerate(columns)
        if at >= options.id_columns and isinstance(column.min, float) and isinstance(column.max, float)
    }
    suspects = [] if options.keep_codes else [at for at, ends in ranges.items() if may_hold_codes(*ends)]
    found = {at: find_codes(typed[at].values) for at in suspects}
    if in_use := {code for codes in found.values() for code in codes}:
        found = {at: find_codes(typed[at].values, in_use) for at in suspects}
    for at, (low, high) in ranges.items():
        codes = [code for code in (*given, -np.inf, np.inf) if low <= code <= high] + found.get(at, [])
        for code in codes:
            if (coded := typed[at].values == code).any():
                typed[at].values = np.where(coded, np.nan, typed[at].values)
                (typed[at].unread if np.isinf(code) else typed[at].codes)[code_name(code)] = int(coded.sum())
        if codes:
            columns[at] = describe(columns[at].name, columns[at].unit, typed[at])
