"""Times written as text.

A column has few different dates and few different times of day, however long it is. So each cell is
cut in two, and each different half is read once.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.cells import Cells, flags, sample
from igate.tables.options import DATE_ORDERS
from igate.tables.values.dates import readings

_ZONES = {"utc": 0, "gmt": 0, "z": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2}
_ZONES |= {"eet": 2, "eest": 3, "sast": 2, "jst": 9, "awst": 8, "aest": 10, "aedt": 11}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_CLOCK = (
    r"(?i)^(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?"
    rf" ?(?:(?P<half>[ap])\.? ?m\.?|uhr|h)? ?(?P<zone>{'|'.join(_ZONES)})?"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?$"
)
_IS_CLOCK = re.compile(_CLOCK, re.ASCII)
# Other spellings, each brought to "date hour:minute…".
_REWRITES = [
    (re.compile(pattern, re.ASCII), replacement)
    for pattern, replacement in (
        ("[\u00a0\u202f]| {2,}", " "),
        (r"(:\d\d(?:\.\d+)? ?(?:GMT|UTC)?[+-]\d\d:?\d\d)(?: ?\(.*\)|\[.*\]| [A-Z]{3,4})$", r"\1"),
        (r"(:\d\d) \(((?:GMT|UTC)[-+:\d]*)\)$", r"\1 \2"),
        (r"^(\d{4}-\d\d-\d\d)-(\d\d[.:])", r"\1 \2"),
        (r"(^|[ T_])(\d\d?)[.-](\d\d)[.-](\d\d)([.,]\d+)?( [AP]M|)$", r"\1\2:\3:\4\5\6"),
        (r"^(\S{6,} )(\d\d?)[.h](\d\d)$", r"\1\2:\3"),
        (r"^(\d{8})[T _]?(\d\d)(\d\d)(\d\d)(Z?)$", r"\1 \2:\3:\4\5"),
        (r"^(\d{8})[T _](\d\d)(\d\d)$", r"\1 \2:\3"),
        (r"^(\d\d[A-Za-z]{3}\d{2,4}):", r"\1 "),
        (r"(^| )(\d\d?) ?([AaPp][Mm])$", r"\1\2:00 \3"),
        (r"^(\w+ \w+ \d\d?) (\d\d:\d\d:\d\d(?: [A-Z]+)?) (\d{4})$", r"\1 \3 \2"),
        (r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?),? (\d+[-/. ].*\d)$", r"\2 \1"),
    )
]
_TIME_OF_DAY = re.compile(r"\d\d?:.*")
ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")


@dataclass(frozen=True)
class Stamps:
    """A column's cells as times, before the order of day and month is decided."""

    by_order: dict[str, np.ndarray]
    """Each of DATE_ORDERS to datetime64[us], with NaT where that reading fails."""
    offsets: np.ndarray | None = None
    """Minutes east of UTC, NaN where a cell gives none."""


def looks_like_time(cell: str) -> bool:
    """A date, with or without a time of day. Eight digits alone are a number."""
    if not 6 <= len(cell) <= 60 or (cell.isdigit() and len(cell) != 14):
        return False
    if any(readings(cell)):
        return True
    cell = _rewritten(cell)
    clock = _TIME_OF_DAY.search(cell)
    return bool(clock and _IS_CLOCK.match(clock[0]) and any(readings(cell[: clock.start()])))


def looks_like_clock(cell: str) -> bool:
    """A time of day with no date."""
    return len(cell) < 30 and bool(_IS_CLOCK.match(_rewritten(cell)))


def read_stamps(cells: Cells) -> Stamps:
    examples = sample(cells)
    if all(ISO.fullmatch(cell) for cell in examples):
        try:
            return Stamps(dict.fromkeys(DATE_ORDERS, cells.cast(pa.timestamp("us")).to_numpy()))
        except pa.ArrowInvalid:
            pass  # Some cell is written otherwise, and the general way below reads or counts it.
    # A date such as 24.01.15 must not be taken for a time of day.
    examples = [cell for cell in examples if not any(readings(cell))]
    for pattern, replacement in _REWRITES:
        if any(pattern.search(cell) for cell in examples):
            examples = [pattern.sub(replacement, cell) for cell in examples]
            cells = pc.replace_substring_regex(cells, pattern.pattern, replacement)
    dates, clocks = (half.dictionary_encode() for half in _halves(cells.fill_null("").combine_chunks()))
    days = np.array([readings(text) for text in dates.dictionary.to_pylist()], "datetime64[D]")
    since_midnight, offsets = _read_clocks(clocks.dictionary)
    date_of, clock_of = dates.indices.to_numpy(), clocks.indices.to_numpy()
    by_order = {order: days[date_of, k] + since_midnight[clock_of] for k, order in enumerate(DATE_ORDERS)}
    return Stamps(by_order, None if np.isnan(offsets).all() else offsets[clock_of])


def _rewritten(cell: str) -> str:
    for pattern, replacement in _REWRITES:
        cell = pattern.sub(replacement, cell)
    return cell


def _halves(cells: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
    """Each cell before and from its hour, which is the one or two digits before the first colon."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    colon = pc.find_substring(cells, ":").to_numpy()
    cuts = bounds[1:].copy()
    timed = np.flatnonzero(colon > 0)
    cuts[timed] = bounds[timed] + colon[timed]
    for digits in (1, 2):
        timed = timed[colon[timed] >= digits]
        before = np.frombuffer(data, np.uint8)[cuts[timed] - 1]
        timed = timed[(before >= ord("0")) & (before <= ord("9"))]
        cuts[timed] -= 1
    both = np.insert(np.column_stack([cuts, bounds[1:]]).ravel(), 0, bounds[0])
    halves = pa.StringArray.from_buffers(2 * len(cells), pa.py_buffer(both), data)
    return halves.take(np.arange(0, len(halves), 2)), halves.take(np.arange(1, len(halves), 2))


def _read_clocks(clocks: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """The time since midnight (NaT if there is no such time) and the offset from UTC, for each text."""
    parts = pc.extract_regex(clocks, _CLOCK)

    def text(group: str) -> pa.StringArray:
        return pc.utf8_lower(pc.struct_field(parts, group).fill_null(""))

    def number(group: str) -> np.ndarray:
        return np.asarray(pc.utf8_lpad(text(group), 1, "0").cast(pa.int64()))

    hour, minute, second = number("hour"), number("minute"), number("second")
    morning, afternoon = flags(pc.equal(text("half"), "a")), flags(pc.equal(text("half"), "p"))
    hour = hour - 12 * (morning & (hour == 12)) + 12 * (afternoon & (hour < 12))
    seconds = 3600 * hour + 60 * minute + second
    micros = np.asarray(
        pc.utf8_slice_codeunits(pc.utf8_rpad(text("fraction"), 6, "0"), 0, 6).cast(pa.int64())
    )
    valid = (
        flags(pc.or_(parts.is_valid(), pc.equal(clocks, "")))
        & (seconds <= 86400)
        & (minute < 60)
        & (second <= 60)
    )
    since_midnight = np.where(valid, (seconds * 10**6 + micros).astype("m8[us]"), np.timedelta64("NaT", "us"))

    zone = pc.index_in(text("zone"), pa.array(list(_ZONES))).fill_null(-1).to_numpy()
    named = 60 * np.array([*_ZONES.values(), np.nan])[zone]
    east = np.where(flags(pc.equal(text("sign"), "-")), -1, 1) * (60 * number("hours") + number("minutes"))
    return since_midnight, np.where(flags(pc.equal(text("sign"), "")), named, east)
