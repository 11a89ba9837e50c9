"""Rows among the data that aren't data: empty ones, totals, footers, comments and repeated headers."""

import re
import string
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from igate.tables.cells import Cells, Grid, flags, holds, is_empty, is_text, matches, sample, written
from igate.tables.layout.header import Header, Row, cell_kind, filled, is_comment
from igate.tables.phrases import plural, rows_named, shortened, were
from igate.tables.values.numbers import Marks, read_numbers
from igate.tables.values.vocabulary import FOOTER, MISSING

_SUBTOTAL = r"sub[- ]?totals?|zwischensumme|sous[- ]total"
_TOTAL = rf"{_SUBTOTAL}|(?:grand[- ]?)?totals?|totale|totaal|sum|summe|somme|suma|ergebnis|gesamt\w*"
_STATISTIC = (
    r"averages?|avg|mean|median|min(?:imum)?|max(?:imum)?|count|range|std\.? ?dev\w*|stdev|std|sd|variance"
    r"|standard deviation|mittel(?:wert)?|durchschnitt|standardabweichung|moyenne|écart[- ]type|promedio|ø|σ"
)
_SUMMARY = re.compile(rf"(?i)^(?:(?:{_TOTAL})\b.{{0,30}}|(?:{_STATISTIC})[.:]?|.{{1,30}} (?:total|average))$")
_LIMIT = re.compile(
    r"(?i)(?:[lu][sc]l|[ou][st]?g|target|nominal|soll(?:wert)?|tolerance|min(?:imum)?|max(?:imum)?"
    r"|(?:lower|upper|low|high) (?:spec\w*|limit).*|spec\.?(?: (?:min|max|low|high|limit)\w*)?)[.:]?"
)
_LAST_ROWS = 30
_LABEL_COLUMNS = 4


def drop_stray_rows(grid: Grid, header: Header, ids: bool = False) -> None:
    """With `ids`, the first column holds names, and "Max" or "Total" may be one of them."""
    _drop_empty_columns(grid)
    if not grid.columns:
        return
    empty = _empty_rows(grid.columns)
    dropped = empty.copy()
    if empty.any():
        grid.notes.append(f"{were(int(empty.sum()), 'empty row')} skipped.")
    for what, found in _strays(grid, header, empty, ids):
        if len(rows := np.flatnonzero(found & ~dropped)):
            numbers = (rows + header.start + 1).tolist()
            text = shortened(" ".join(filter(None, _row(grid, rows[0], _LABEL_COLUMNS))), 40)
            grid.notes.append(f"As {what}, {rows_named(numbers)} skipped (“{text}”).")
            dropped |= found
    if dropped.any():
        kept = int((~dropped).sum())
        only_last = not dropped[:kept].any()
        grid.columns = [cells[:kept] if only_last else cells.filter(~dropped) for cells in grid.columns]
        _drop_empty_columns(grid)


def _drop_empty_columns(grid: Grid) -> None:
    kept = [at for at, cells in enumerate(grid.columns) if grid.names[at] or not is_empty(cells)]
    if len(kept) < len(grid.columns):
        grid.notes.append(
            f"{plural(len(grid.columns) - len(kept), 'column')} with no name and no values: skipped."
        )
        grid.keep_columns(kept)


def _empty_rows(columns: list[Cells]) -> np.ndarray:
    empty = np.ones(len(columns[0]), bool)
    for cells in sorted(columns, key=lambda cells: cells.null_count):
        empty &= flags(cells.is_null())
        if not empty.any():
            break
    return empty


def _strays(grid: Grid, header: Header, empty: np.ndarray, ids: bool) -> Iterator[tuple[str, np.ndarray]]:
    first = grid.columns[0]
    labels = [written(cell) for cell in sample(first, 24)]
    kinds = list(map(cell_kind, labels))
    holds_values = 2 * kinds.count("word") < len(kinds)
    summaries, footers = np.zeros((2, grid.rows), bool)
    yield "a repeat of the header", _repeats(grid, header)
    if is_text(first):
        if holds(first, "#%"):
            yield "a comment", _comments(grid)
        if holds(first, "$"):
            yield "the logger's own mark", flags(pc.starts_with(first, "$RT_"))
        if holds_values and not ids and holds(first, string.ascii_letters):
            summaries |= matches(first, _SUMMARY.pattern)
        elif not ids and not holds_values:
            summaries |= matches(first, rf"(?i)^(?:{_SUBTOTAL})\b")
        if not ids and 2 * sum(map(_has_digits, labels)) > len(labels):
            yield "a limit or summary", _limits(first)
            summaries |= _closing_block(first, dated=2 * kinds.count("time") > len(kinds))
    for at in np.flatnonzero(~empty)[:0:-1][:_LAST_ROWS]:
        row = _row(grid, at, 40)
        if _is_footer(row, holds_values, after_gap=bool(empty[max(0, at - 4) : at].any())):
            footers[at] = True
        elif not ids and (
            _is_labelled_summary(grid, row)
            or _is_sum(grid, at, row)
            or _is_mean(grid, at, row, bool(empty[at - 1]))
        ):
            summaries[at] = True
        else:
            break
    yield "a footer", footers
    yield "a total or summary", summaries


def _row(grid: Grid, at: int, width: int) -> Row:
    return [written(cells[at].as_py()) for cells in grid.columns[:width]]


def _has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _limits(first: Cells) -> np.ndarray:
    """A lab sheet may have rows such as LSL and USL above its first sample."""
    found = np.zeros(len(first), bool)
    for at, label in enumerate(first[:8].to_pylist()):
        if label and not (_LIMIT.fullmatch(label) or _SUMMARY.match(label)):
            break
        found[at] = True
    return found


def _closing_block(first: Cells, dated: bool) -> np.ndarray:
    """The last rows, where words take the place of the times or, from a total on, of the numbered ids."""
    found = np.zeros(len(first), bool)
    for at in range(len(first) - 1, max(0, len(first) - _LAST_ROWS), -1):
        if not (label := first[at].as_py()):
            continue
        if _has_digits(label) or cell_kind(label) == "status":
            break
        if dated or _SUMMARY.match(label):
            found[at:] = True
    return found


def _comments(grid: Grid) -> np.ndarray:
    first, *others = grid.columns
    alone = matches(first, "^[#%]") & _empty_rows(others or [first]) & ~matches(first, MISSING.pattern)
    return alone | matches(first, r"^(#+|%+)( \D|$)")


def _repeats(grid: Grid, header: Header) -> np.ndarray:
    """Exports that were pasted one below the other bring their headers along."""
    repeats = np.zeros(grid.rows, bool)
    texts = [cells for cells in grid.columns[:_LABEL_COLUMNS] if is_text(cells)]
    if header.names is None or len(texts) < len(grid.columns[:_LABEL_COLUMNS]):
        return repeats
    for row in filter(filled, header.above[-6:]):
        same = np.ones(grid.rows, bool)
        for cells in texts:
            same &= flags(pc.is_in(cells, pc.cast(row, "string"))) | flags(cells.is_null())
            if not same.any():
                break
        repeats |= same
    return repeats & ~_empty_rows(texts) if repeats.any() else repeats


def _is_footer(row: Row, holds_values: bool, after_gap: bool) -> bool:
    if (
        len(row) < 2
        or cell_kind(row[0]) != "word"
        or (_SUMMARY.match(row[0]) and (filled(row) > 1 or holds_values))
    ):
        return False
    announced = bool(FOOTER.match(row[0])) or is_comment(row)
    if filled(row) == 1:
        return (
            announced
            or (holds_values and not any(map(str.isdigit, row[0])))
            or ((after_gap or holds_values) and " " in row[0])
        )
    return holds_values and (announced or (after_gap and row[0].endswith(":")))


def _is_labelled_summary(grid: Grid, row: Row) -> bool:
    at = next((at for at, cell in enumerate(row[:_LABEL_COLUMNS]) if cell), None)
    if at is None or not _SUMMARY.match(row[at]):
        return False
    # "Average" may be a rating, and "Total flow" a tag. Those come more than once.
    return bool(pc.sum(pc.equal(grid.columns[at], row[at])).as_py() == 1)


def _is_sum(grid: Grid, at: int, row: Row) -> bool:
    """A row with no label whose numbers are the sums of those above."""
    numbered = [place for place, cell in enumerate(row) if cell_kind(cell) == "number"]
    if at < 4 or not numbered or (row[0] and len(numbered) < 2) or "time" in map(cell_kind, row):
        return False
    telling = False
    for values in _numbers_down_to(grid, at, row):
        if not np.isclose(np.nansum(values[:-1]), values[-1], rtol=1e-4, atol=0):
            return False
        # Columns of zeros, or with one entry, add up by chance.
        above = np.abs(np.nan_to_num(values[:-1]))
        telling |= bool(np.count_nonzero(above) > 3 and abs(values[-1]) > above.max())
    return telling


def _is_mean(grid: Grid, at: int, row: Row, after_gap: bool) -> bool:
    """A row that stands apart, by a gap or a blank label, and has the means of two or more columns."""
    if (
        at < 8
        or "time" in map(cell_kind, row)
        or not (after_gap or (not row[0] and grid.columns[0].null_count == 1))
    ):
        return False
    varying = 0
    for values in _numbers_down_to(grid, at, row):
        above = values[:-1][np.isfinite(values[:-1])]
        if len(above) < 4 or not abs(values[-1] - above.mean()) <= 0.02 * above.std() + 1e-9:
            return False
        varying += bool(np.ptp(above))
    return varying > 1


def _numbers_down_to(grid: Grid, at: int, row: Row) -> Iterator[np.ndarray]:
    """The first columns in which this row has a number."""
    numbered = [place for place, cell in enumerate(row) if cell_kind(cell) == "number"]
    marks = Marks(given="," if any("," in row[place][-3:] for place in numbered) else ".")
    for place in numbered[:5]:
        cells = grid.columns[place][: at + 1]
        yield read_numbers(cells, "", marks).values if is_text(cells) else cells.to_numpy()
