"""Numbers written as text. Every spelling is rewritten as a plain one, so it gives the very same double."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.cells import Cells, flags, holds, is_text, matches, sample, tally, without
from igate.tables.options import AmbiguousFile
from igate.tables.values.vocabulary import UNIT

_EXPONENT = r"(?:[eE][+-]?\d+)?"
_PLAIN = {mark: rf"^[+-]?(?:\d+[{mark}]?\d*|[{mark}]\d+){_EXPONENT}$" for mark in ".,"}
_SPELLED = {
    # Groups of two before the last group of three are the Indian way.
    ".": _PLAIN["."] + r"|^[+-]?[1-9]\d{0,2}(?:(?:,\d{3})*|(?:,\d\d)+),\d{3}(?:\.\d*)?$",
    ",": _PLAIN[","] + r"|^[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$",
}
_IS_PLAIN = {mark: re.compile(pattern, re.ASCII) for mark, pattern in _PLAIN.items()}
_CURRENCY = "[$€£¥₹]"
# "1A" and "2d" are labels, so a unit of one letter counts only after a space.
_SUFFIX = rf"(?: ?(?P<unit>{UNIT}|{_CURRENCY}))"
_LABEL = r"\d[A-Za-z]$"
_REWRITES = (
    ("[\u00a0\u202f\u2009]", " "),
    ("[−–]", "-"),
    (r"""^(?:'|=")([^"]*)"?$""", r"\1"),
    (r"(\d)[ '’]((?:\d{3})+)\b", r"\1\2"),
    (r"(\d)[ '’]((?:\d{3})+)\b", r"\1\2"),
    (r"^\((.*\d.*)\)$", r"-\1"),
    (r"^([\d.,]+) ?-$", r"-\1"),
    (rf"^([+-]?) ?({_CURRENCY}) ?(.*)$", r"\1\3 \2"),
    (r"^([+-]) ", r"\1"),
)
_LIKE_NUMBER = re.compile(
    rf"""(?:'|=")?\(?[-+−–－]? ?(?:{_CURRENCY} ?)?-?[.,]?\d(?:[\d.,．'’]|\s\d{{3}})*{_EXPONENT}"""
    rf"""(?:\s?(?:{UNIT}|{_CURRENCY}))?[-)"]?"""
)
_IS_LABEL = re.compile(_LABEL)


@dataclass(frozen=True)
class Marks:
    """What is known of the decimal mark, outside the column at hand."""

    given: str | None = None
    """By the user."""
    seen: str | None = None
    """In the file's other numbers."""
    point_is_usual: bool = True
    """False in files with semicolons or tabs, where 1.234 is often a thousand and more."""


@dataclass
class Numbers:
    values: np.ndarray
    unread: dict[str, int] = field(default_factory=dict)
    unit: str | None = None
    remarks: list[str] = field(default_factory=list)


def looks_like_number(cell: str) -> bool:
    return len(cell) < 60 and bool(_LIKE_NUMBER.fullmatch(cell)) and not _IS_LABEL.search(cell)


def is_plain(cell: str, mark: str) -> bool:
    return bool(_IS_PLAIN[mark].match(cell))


def mark_of(cells: list[str]) -> str | None:
    """The decimal mark that these cells show, if they do. 1,5 and 1,234.5 show it; 1,234 doesn't."""
    return _majority(*_evidence(_bare(pa.array(cells, pa.string()))[0])[2:])


def mark_in(columns: list[Cells]) -> str | None:
    """The decimal mark of a file: from a sample or, if that is silent, from every number."""
    texts = [cells for cells in columns if is_text(cells)]
    samples = [[cell for cell in sample(cells) if looks_like_number(cell)] for cells in texts[:300]]
    if mark := mark_of([cell for cells in samples for cell in cells]):
        return mark
    numeric = [cells for cells, numbers in zip(texts, samples, strict=False) if numbers]
    marked = [
        cells.filter(pc.match_substring_regex(cells, "[.,]"))
        for cells in numeric
        if holds(cells, ".") or holds(cells, ",")
    ]
    chunks = [chunk for cells in marked for chunk in cells.chunks]
    return _majority(*_evidence(_bare(pa.chunked_array(chunks, pa.string()))[0])[2:])


def read_numbers(cells: Cells, name: str, marks: Marks) -> Numbers:
    """Cells that are no number become NaN, and are counted in `unread`."""
    mark = marks.given or marks.seen or "."
    unwanted = [other for other in ".," if other != (marks.given or marks.seen)]
    # Most columns are plain numbers with a word here and there, and need no regular expression.
    words = pc.or_(pc.or_(pc.greater(cells, ":"), pc.less(cells, "+")), pc.equal(cells, "-"))
    unread = tally(cells.filter(words))
    plain = without(cells, words) if unread else cells
    if not any(map(looks_like_number, unread)) and not any(holds(plain, other) for other in unwanted):
        with suppress(pa.ArrowInvalid):
            return Numbers(_doubles(plain if mark == "." else pc.replace_substring(plain, ",", ".")), unread)
    return _read_spelled(cells, name, marks)


def _read_spelled(cells: Cells, name: str, marks: Marks) -> Numbers:
    bare, units = _bare(cells)
    by_point, by_comma, points, commas = _evidence(bare)
    doubtful = by_point & by_comma & matches(bare, "[.,]")
    if doubtful.any():
        whole = bare.filter(matches(bare, r"^[1-9]\d\d$"))
        mark = _settle(bare.filter(doubtful), whole, name, marks, points, commas)
        by_point, by_comma = (
            (by_point, by_comma & ~doubtful) if mark == "." else (by_point & ~doubtful, by_comma)
        )
    with_point = pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", ".")
    plain = pc.if_else(by_point, pc.replace_substring(bare, ",", ""), with_point)
    read = by_point | by_comma
    numbers = Numbers(_doubles(without(plain, ~read)), tally(cells.filter(~read)))
    if (by_point & matches(bare, ",")).any() or (~by_point & by_comma & matches(bare, r"\.")).any():
        numbers.remarks.append("thousands separators were removed")
    if points and commas:
        numbers.remarks.append("both a point and a comma are used as the decimal mark")
    return _with_unit(numbers, cells, without(units, ~read))


def _with_unit(numbers: Numbers, cells: Cells, units: Cells) -> Numbers:
    """The most frequent unit is the column's. A number in another unit can't stand beside the rest."""
    found = tally(units)
    if not found:
        return numbers
    numbers.unit = next(iter(found))
    numbers.remarks.append(f"the unit “{numbers.unit}” was taken off the numbers, which stay as written")
    other = flags(pc.not_equal(units, numbers.unit))
    numbers.values = np.where(other, np.nan, numbers.values)
    numbers.unread |= tally(cells.filter(other))
    return numbers


def _bare(cells: Any) -> tuple[Any, Any]:
    """The cells with only a sign, digits and marks left, and the unit that each had."""
    if not matches(cells, r"\d[^\d.,]|[^\d.,+-].*\d|[+-] |[０-９]").any():
        return cells, pa.nulls(len(cells), pa.string())
    if matches(cells, "[０-９]").any():
        cells = pc.utf8_normalize(cells, "NFKC")
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    parts = pc.extract_regex(without(cells, matches(cells, _LABEL)), rf"^(?P<number>[-+\d.,eE]*\d){_SUFFIX}$")
    return pc.coalesce(pc.struct_field(parts, "number"), cells), pc.struct_field(parts, "unit")


def _evidence(bare: Any) -> tuple[np.ndarray, np.ndarray, int, int]:
    """Which cells are numbers with a decimal point, which with a comma, and how many are only the one."""
    by_point, by_comma = matches(bare, _SPELLED["."]), matches(bare, _SPELLED[","])
    return by_point, by_comma, int((by_point & ~by_comma).sum()), int((by_comma & ~by_point).sum())


def _majority(points: int, commas: int) -> str | None:
    return "." if points > 9 * commas else "," if commas > 9 * points else None


def _settle(doubtful: Cells, whole: Cells, name: str, marks: Marks, points: int, commas: int) -> str:
    """The decimal mark for a column's cells such as 1,234. `whole` are its cells of just three digits."""
    if marks.given:
        return marks.given
    own = _majority(points, commas)
    # A stray cell typed with the other mark must not multiply the rest by a thousand.
    if own and 5 * max(points, commas) >= len(doubtful):
        return own
    if not (points or commas or marks.seen) and _pass_a_thousand(doubtful, whole):
        return "." if matches(doubtful, ",").all() else ","
    usual = "." if marks.point_is_usual and not matches(doubtful, ",").any() else None
    if len(hints := {own, marks.seen, usual} - {None}) == 1:
        return str(hints.pop())
    example = doubtful[0].as_py()
    large, fraction = re.sub("[.,]", "", example), f"a number near {round(float(example.replace(',', '.')))}"
    point, comma = (fraction, large) if "." in example else (large, fraction)
    raise AmbiguousFile(
        f"In “{name}”, {example} can be read in two ways. Is the decimal mark a point or a comma?",
        "decimal",
        {"point": f"{example} is {point}", "comma": f"{example} is {comma}"},
    )


def _pass_a_thousand(doubtful: Cells, whole: Cells) -> bool:
    """Beside 850 and 920, 1,040 is a thousand and forty."""
    small = matches(doubtful, r"^\d[.,]")
    return bool(pc.count_distinct(whole).as_py() > 2 and 2 * small.sum() > len(small))


def _doubles(plain: Any) -> np.ndarray:
    return np.asarray(plain.cast(pa.float64()).to_numpy(zero_copy_only=False))
