"""Where a table starts: the row of names, a row of units, and the first row of data."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from igate.errors import InputError
from igate.tables.values.numbers import looks_like_number
from igate.tables.values.times import looks_like_clock, looks_like_time
from igate.tables.values.vocabulary import MISSING, STATUS, is_unit

Row = list[str]
HEAD_ROWS = 500
"""How far down the header is looked for."""
_JUDGED_COLUMNS = 24
_COMMENT = re.compile(r"(?:#+|%+|//)\s")
_TIME_NAME = re.compile(r"(?i)(?:date|time|stamp|datum|(?:uhr)?zeit(?:stempel)?|heure|horodatage|[ _/])+")
_VALUES = ("number", "time")


@dataclass(frozen=True)
class Header:
    start: int
    """The first row of data. Rows are counted from 0."""
    names: int | None = None
    units: int | None = None
    above: list[Row] = field(default_factory=list)
    """All the rows before `start`."""


@lru_cache(maxsize=4096)
def cell_kind(cell: str) -> str:
    """One of empty, status, number, time and word."""
    if not cell:
        return "empty"
    if STATUS.match(cell):
        return "status"
    if not any(map(str.isdigit, cell)):
        return "word"
    if cell.replace(".", "", 1).isdigit():
        return "number"
    return (
        "time"
        if looks_like_time(cell) or looks_like_clock(cell)
        else "number"
        if looks_like_number(cell)
        else "word"
    )


def is_comment(row: Row) -> bool:
    """Before other cells, only "# " starts a comment: #12 may be a batch, and %C a name."""
    if not row or not row[0].startswith(("#", "%", "//")) or MISSING.match(row[0]):
        return False
    return filled(row) == 1 or bool(_COMMENT.match(row[0]))


def filled(row: Row) -> int:
    return len(row) - row.count("")


def find_header(rows: list[Row], header_row: int | None) -> Header:
    """`rows` are the first of the file, with their cells trimmed."""
    if not any(map(filled, rows)):
        raise InputError("The file is empty: it has no rows.")
    shape = _Shape(rows)
    if header_row == 0:
        names, after = None, shape.first_full_row()
    elif header_row is None:
        names = shape.row_of_names()
        after = shape.first_full_row() if names is None else names + 1
    elif header_row <= len(rows) and filled(rows[header_row - 1]):
        names, after = header_row - 1, header_row
    else:
        raise InputError(f"Row {header_row:,} is empty, so it can't be the header row.")
    if names is None:
        return Header(after, above=rows[:after])
    start = next((at for at in range(after, len(rows)) if shape.is_data(rows[at], below_names=True)), after)
    if sum(map(bool, map(filled, rows[after:start]))) > 8:
        start = after  # So many rows of words are data, such as a sensor's status before it came on line.
    return Header(start, names, _row_of_units(rows, names, start), rows[:start])


class _Shape:
    """What the table's body looks like, judged from the last of the first rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        used = [row for row in rows if filled(row) and not is_comment(row)] or [
            row for row in rows if filled(row)
        ]
        self.body = used[len(used) // 2 :][-16:]
        self.fill = sorted(map(filled, self.body))[len(self.body) // 2]
        self.width = sorted(map(len, self.body))[len(self.body) // 2]
        self.kinds: dict[int, str] = {}
        """The columns that hold numbers or times."""
        for column in range(max(map(len, self.body))):
            kinds = [cell_kind(row[column]) for row in self.body if column < len(row)]
            kind = max(_VALUES, key=kinds.count)
            if kinds.count(kind) >= max(1, kinds.count("word")):
                self.kinds[column] = kind
            if len(self.kinds) == _JUDGED_COLUMNS:
                break

    def is_data(self, row: Row, below_names: bool = False) -> bool:
        """Below the names, a row gets the benefit of the doubt: a word may then be a sensor's status."""
        if not filled(row) or (is_comment(row) and not is_comment(self.body[-1])) or _is_rule(row):
            return False
        cells = [
            (row[column], kind) for column, kind in self.kinds.items() if column < len(row) and row[column]
        ]
        if any(kind == "time" == cell_kind(cell) for cell, kind in cells):
            return True
        words = [(cell, kind) for cell, kind in cells if cell_kind(cell) == "word"]
        values = sum(cell_kind(cell) in _VALUES for cell, _ in cells)
        if any(kind == "time" and not any(map(str.isdigit, cell)) for cell, kind in words):
            return False
        if sum(is_unit(cell) for cell, _ in words) > values / 2:
            return False
        if below_names:
            return (
                bool(values)
                or not words
                or self._has_label(row)
                or all(_is_censored(cell) for cell, _ in words)
            )
        values += sum(bool(MISSING.match(cell)) for cell, _ in cells)
        return values >= max(1, len(words))

    def _has_label(self, row: Row) -> bool:
        """Whether the row has one of the body's levels, or starts with an id like theirs: S-01 above S-20."""
        form, usual = (re.sub(r"\d+", "0", cells[0]) for cells in (row, self.body[-1]))
        return (form == usual and "0" in form) or any(
            cell_kind(cell) == "word" and sum(other[at : at + 1] == [cell] for other in self.body) > 2
            for at, cell in enumerate(row[:_JUDGED_COLUMNS])
        )

    def is_full(self, row: Row) -> bool:
        return 2 * filled(row) > self.fill

    def first_full_row(self) -> int:
        full = (at for at, row in enumerate(self.rows) if self.is_full(row) and not is_comment(row))
        return next(full, 0)

    def row_of_names(self) -> int | None:
        if not self.kinds:
            return self._names_above_words()
        start = self._first_data_row()
        candidates = [at for at in range(start) if self._can_be_names(at)]
        if candidates:
            return max(candidates, key=self._merit)
        return start if start < len(self.rows) and self._is_numbered_names(self.rows[start]) else None

    def _first_data_row(self) -> int:
        """The first full row of data, passing over lines such as "Interval, 60" above a narrow table."""
        data = [at for at, row in enumerate(self.rows[:HEAD_ROWS]) if self.is_full(row)]
        for place, at in enumerate(data):
            following = [self.rows[later] for later in data[place + 1 : place + 4]]
            if self.is_data(self.rows[at]) and not (
                place < 12 and self._is_preamble(self.rows[at], following)
            ):
                return at
        return len(self.rows)

    def _is_preamble(self, row: Row, following: list[Row]) -> bool:
        worded = any(cell_kind(row[column]) == "word" for column in self.kinds if column < len(row))
        if not self._fits(row) or (worded and any(map(self._is_plain_names, following[:2]))):
            return not all(map(self.is_data, following))
        labelled = filled(row) == 2 and cell_kind(row[0]) == "word"
        return labelled and (self.fill > 2 or 0 in self.kinds) and not all(map(self.is_data, following))

    def _is_plain_names(self, row: Row) -> bool:
        """A different word above each column of values."""
        cells = {row[column] for column in self.kinds if column < len(row)}
        return sum(cell_kind(cell) == "word" for cell in cells) == len(self.kinds) > 1

    def _names_the_time(self, row: Row) -> bool:
        timed = [row[column] for column, kind in self.kinds.items() if kind == "time" and column < len(row)]
        return any(map(_TIME_NAME.fullmatch, timed)) and len(set(row) - {""}) == filled(row)

    def _fits(self, row: Row) -> bool:
        """A title may reach beyond the table."""
        return not filled(row[self.width :])

    def _can_be_names(self, at: int) -> bool:
        row = self.rows[at]
        if is_comment(row):
            last = at + 1 == len(self.rows) or not is_comment(self.rows[at + 1])
            return (
                (last or not self.is_data(self.rows[at + 1])) and len(row) == self.width and self.is_full(row)
            )
        # Only half have names beside a blank corner, or where decimal commas have split the numbers.
        return self.is_full(row) or (2 * filled(row) == self.fill and len(row) > 1 and bool(row[-1]))

    def _merit(self, at: int) -> tuple[int, ...]:
        """How much the row is like a header, by one sign after another."""
        row = self.rows[at]
        words = sum(cell_kind(cell) in ("word", "status") for cell in row[:_JUDGED_COLUMNS])
        gaps_above = sum(not filled(earlier) for earlier in self.rows[:at])
        labelled = row[0].endswith(":") or is_comment(row)
        # Of two rows alike, names stand above descriptions, but below lines such as "Plant, North".
        place = -at if self.fill > 2 else at
        return (
            not _is_units(row),
            not any(cell_kind(cell) == "time" for cell in row[:_JUDGED_COLUMNS]),
            filled(row) >= self.fill,
            self._names_the_time(row),
            self._fits(row),
            not labelled,
            words + 1 >= min(filled(row), _JUDGED_COLUMNS),
            gaps_above,
            len(set(row) - {""}),
            not self._has_label(row),
            place,
        )

    def _is_numbered_names(self, row: Row) -> bool:
        """A header of wavelengths, positions or node numbers."""
        cells = [row[column] for column in self.kinds if column < len(row)]
        if any(cell_kind(cell) == "word" for cell in cells):
            return True
        if list(self.kinds) == [0] and not row[0]:
            return True  # Row numbers under a blank corner, beside columns of words.
        numbers = [int(cell) for cell in cells if cell.isascii() and cell.isdigit() and len(cell) < 10]
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        counted = len(numbers) >= max(3, len(cells) - 1) and len(steps) == 1 and min(steps) > 0
        return counted and (not row[0] or any(not cell.isdigit() for cell in self.body[-1][1:] if cell))

    def _names_above_words(self) -> int | None:
        """With no numbers to go by, the first full row is the names, unless they come again as values."""
        plain = [at for at, row in enumerate(self.rows) if filled(row) >= self.fill and not is_comment(row)]
        first = plain[0] if plain else 0
        names = set(self.rows[first]) - {""}
        values = {cell for row in self.rows[first + 1 :] if row != self.rows[first] for cell in row}
        return None if 2 * len(names & values) >= len(names) else first


def _is_censored(cell: str) -> bool:
    return cell[0] in "<>≤≥" and looks_like_number(cell[1:].strip())


def _is_rule(row: Row) -> bool:
    """A line under the names, or a row of units that are all "-"."""
    return not "".join(row).strip("-–=_+ ")


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row[: 4 * _JUDGED_COLUMNS] if cell.strip("-")]
    return 2 * sum(map(is_unit, cells)) >= len(cells) > 0


def _row_of_units(rows: list[Row], names: int, start: int) -> int | None:
    below = [at for at in range(names + 1, start) if filled(rows[at])]
    known = {at: sum(map(is_unit, rows[at][: 4 * _JUDGED_COLUMNS])) for at in below}
    if any(known.values()):
        return max(known, key=known.__getitem__)
    if names and filled(rows[names - 1]) > 1 and _is_units(rows[names - 1]):
        return names - 1
    # Units that the vocabulary lacks: short, no ordinary words, and with none for the time or the id.
    return next((at for at in below[:1] if not rows[at][0] and _is_short(rows[at])), None)


def _is_short(row: Row) -> bool:
    return not _is_rule(row) and all(
        len(cell) <= 8 and not re.search(r" |^[A-Z][a-z]{2,}$", cell) for cell in row
    )
