"""The table's time columns: which they are, and the times in them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.cells import Cells, Grid, as_text, flags, is_text, sample, tally, written
from igate.tables.options import Kind
from igate.tables.values.clocks import offset_name, on_one_clock, second_pass
from igate.tables.values.date_order import Order, decide, is_fixed, open_orders, swapped_by_spreadsheet
from igate.tables.values.durations import DURATION_NAME
from igate.tables.values.times import Stamps, looks_like_clock, looks_like_time, read_stamps
from igate.tables.values.typed import Typed

_DATE_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|datum|fecha|day|epoch|unix)|(?:date|time_?stamp|datetime)$"
    r"|^(?:time|zeit|ts|t_stamp|zeitstempel|horodatage)$"
)
_CLOCK_NAME = re.compile(r"(?i)(?:time(?: of day)?|(?:uhr)?zeit|hora|heure|ora|tijd|hour)\W*(?:[(\[].*)?")
_ID_NAME = re.compile(
    r"(?i)(?:lot|batch|charge|recipe|version|rev(?:ision)?|part|order)[\W_]*(?:id|n[or]\.?|number)?"
)
_NO_DAY = r"^(?:1899-12-3[01]|1900-01-01)(?:[ T]|$)"
"""The date that Access and Excel put before a bare time of day."""
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")


def join_dates_and_clocks(grid: Grid, kinds: Mapping[str, Kind]) -> None:
    """A column of dates and one of times of day become one column, under the name of the first."""
    free = [at for at, name in enumerate(grid.names) if kinds.get(name, "time") == "time"]
    for at in free:
        _drop_null_day(grid, at)
    clocks = [at for at in free if is_text(grid.columns[at]) and _mostly(grid.columns[at], looks_like_clock)]
    joined: set[int] = set()
    for clock in clocks:
        name = grid.names[clock]
        near = [clock - 1, clock + 1, *(free if _CLOCK_NAME.fullmatch(name) else ())]
        dates = (at for at in near if at in free and at != clock and at not in joined and _is_dates(grid, at))
        if clock in joined or DURATION_NAME.search(name) or (date := next(dates, None)) is None:
            continue
        # 18.00.00 is a time of day, but 18.01.24 may be a second date.
        if (
            name not in kinds
            and _mostly(grid.columns[clock], looks_like_time, 0.99)
            and not _CLOCK_NAME.fullmatch(name)
        ):
            continue
        days = pc.replace_substring_regex(as_text(grid.columns[date]), r"[ T]0?0:00(:00)?$", "")
        if days.null_count - grid.columns[clock].null_count > 0.4 * len(days):
            days = pc.fill_null_forward(days)
            grid.notes.append(f"A date in “{grid.names[date]}” holds for the rows below it that have none.")
        parts = [clock, clock + 1] if _is_am_or_pm(grid, clock + 1) else [clock]
        grid.columns[date] = pc.binary_join_element_wise(days, *(grid.columns[at] for at in parts), " ")
        grid.notes.append(f"The times of day in “{name}” were added to the dates in “{grid.names[date]}”.")
        joined.update(parts)
    grid.keep_columns([at for at in range(len(grid.names)) if at not in joined])


def read_time_columns(grid: Grid, kinds: Mapping[str, Kind], order: str | None) -> dict[int, Typed]:
    """The time columns by their place. `order` is that of day and month, if the user gave it."""
    found: dict[int, Typed] = {}
    stamps: dict[int, Stamps] = {}
    for at, (name, cells) in enumerate(zip(grid.names, grid.columns, strict=True)):
        asked = kinds.get(name)
        if asked not in (None, "time"):
            continue
        if pa.types.is_timestamp(cells.type):
            found[at] = _native(cells)
        elif is_text(cells) and _mostly(cells, looks_like_time) and (asked or not _are_ids(name, cells)):
            if _reads_nearly_all(read := read_stamps(cells), cells) or asked:
                stamps[at] = read
        elif asked:
            found[at] = _counted(cells) or Typed(
                "time", np.full(len(cells), "NaT", "M8[us]"), tally(as_text(cells))
            )
    found |= _in_order(grid, stamps, order)
    if not found:
        named = (at for at, name in enumerate(grid.names) if name not in kinds and _DATE_NAME.search(name))
        found = next(({at: typed} for at in named if (typed := _counted_in_order(grid, at))), {})
    for typed in found.values():
        _remark_on_clock(typed)
    return found


def _mostly(cells: Cells, test: Callable[[str], bool], share: float = 0.5) -> bool:
    examples = [cell for cell in sample(cells, 12) if any(map(str.isdigit, cell))]
    # Plain decimals, which most columns hold, are dismissed at once.
    if not examples or all(
        cell.lstrip("-").replace(",", ".").replace(".", "", 1).isdigit() and len(cell) != 14
        for cell in examples
    ):
        return False
    return sum(map(test, examples)) > share * len(examples)


def _are_ids(name: str, cells: Cells) -> bool:
    """Recipe 1.2.10 and lot 2024-07 are no dates."""
    return bool(_ID_NAME.fullmatch(name)) and all(len(cell) < 10 for cell in sample(cells))


def _drop_null_day(grid: Grid, at: int) -> None:
    cells = grid.columns[at]
    examples = sample(cells, 12) if _CLOCK_NAME.fullmatch(grid.names[at]) else []
    if examples and all(re.match(_NO_DAY, written(cell)) for cell in examples):
        clocks = pc.replace_substring_regex(as_text(cells), _NO_DAY, "")
        grid.columns[at] = pc.if_else(pc.equal(clocks, ""), "0:00", clocks)


def _is_am_or_pm(grid: Grid, at: int) -> bool:
    examples = sample(grid.columns[at]) if at < len(grid.columns) else []
    return bool(examples) and {str(cell).upper() for cell in examples} <= {"AM", "PM"}


def _is_dates(grid: Grid, at: int) -> bool:
    """Dates with no time of day."""
    examples = [written(cell) for cell in sample(grid.columns[at], 12)]
    examples = [re.sub(r"[ T]0?0:00(:00)?$", "", cell) for cell in examples if any(map(str.isdigit, cell))]
    compact = bool(_DATE_NAME.search(grid.names[at]))
    dates = [cell for cell in examples if looks_like_time(f"{cell} 0:00" if compact else cell)]
    return 2 * len(dates) > len(examples) and not any(":" in cell for cell in dates)


def _reads_nearly_all(stamps: Stamps, cells: Cells) -> bool:
    """Ids such as 2024-07 and 2024-31 are no dates, though some look so."""
    read = np.any([~np.isnat(times) for times in stamps.by_order.values()], axis=0)
    if read.sum() + cells.null_count == len(cells):
        return True
    failed = flags(pc.match_substring_regex(cells.filter(~read), r"\d")).sum()
    return bool(failed <= max(1, 0.1 * read.sum()))


def _in_order(grid: Grid, stamps: dict[int, Stamps], given: str | None) -> dict[int, Typed]:
    written_out = {at: open_orders(read) for at, read in stamps.items() if not is_fixed(read)}
    proven = {orders[0] for orders in written_out.values() if len(orders) == 1}
    found = {}
    for at, read in stamps.items():
        cells, remarks = grid.columns[at], []
        times = read.by_order["day-first"]
        if at in written_out:
            if given and (given in written_out[at] or len(written_out) == 1 or len(written_out[at]) > 1):
                order = Order(given)
            else:
                order = decide(read, cells, grid.names[at], proven, _witness(grid))
            times = read.by_order[order.name]
            grid.source = replace(grid.source, dates=grid.source.dates or order.name)
            remarks.append(
                " ".join(
                    filter(None, [f"dates are read {order.name}{',' * bool(order.reason)}", order.reason])
                )
            )
            if (repaired := swapped_by_spreadsheet(read, cells, order.name)) is not None:
                times = repaired
                remarks.append("a spreadsheet had swapped day and month wherever it could, which was undone")
        found[at] = Typed("time", times, tally(cells.filter(np.isnat(times))), remarks=remarks)
        if read.offsets is not None:
            found[at].values, found[at].clock = on_one_clock(times, read.offsets)
    return found


def _witness(grid: Grid) -> np.ndarray | None:
    """WinCC writes each time again, as a spreadsheet's day number times a million."""
    if "Time_ms" not in grid.names:
        return None
    days = _numbers(grid.columns[grid.names.index("Time_ms")]) / 1e6
    return _after(_SPREADSHEET_EPOCH, np.where(np.abs(days) < 1e5, days, np.nan) * 86400)


def _native(cells: Cells) -> Typed:
    if cells.type.tz is None:
        return Typed("time", cells.to_numpy())
    local, utc = pc.local_timestamp(cells).to_numpy(), cells.cast(pa.timestamp("us")).to_numpy()
    times, clock = on_one_clock(local, (local - utc) / np.timedelta64(1, "m"))
    return Typed("time", times, clock=clock)


def _numbers(cells: Cells) -> np.ndarray:
    if is_text(cells):
        plain = pc.replace_substring(cells, ",", ".")
        cells = pc.if_else(pc.match_substring_regex(plain, r"^\d+(\.\d+)?$"), plain, None).cast(pa.float64())
    return np.asarray(cells.to_numpy())


def _counted_in_order(grid: Grid, at: int) -> Typed | None:
    """A name such as Time isn't proof enough: the numbers must run one way, and not be seconds of the day."""
    typed = _counted(grid.columns[at])
    if typed is None:
        return None
    times = typed.values[~np.isnat(typed.values)]
    steps = np.diff(times).astype(np.int64)
    if min((steps < 0).sum(), (steps > 0).sum()) > len(steps) // 10:
        return None
    whole_days = (times == times.astype("M8[D]")).all()
    return None if whole_days and _CLOCK_NAME.fullmatch(grid.names[at]) else typed


def _counted(cells: Cells) -> Typed | None:
    """Times kept as numbers, if all are in the range of one way of counting."""
    values = _numbers(cells)
    known = ~np.isnan(values)
    if 2 * known.sum() <= len(cells) - cells.null_count:
        return None
    low, high = values[known].min(), values[known].max()
    if low >= 19_000_101 and high <= 21_001_231:
        times, how = read_stamps(as_text(cells)).by_order["day-first"], "year, month and day"
    elif low >= 30_000 and high <= 60_000:
        times, how = _after(_SPREADSHEET_EPOCH, values * 86400), "a spreadsheet's day numbers"
    elif scale := next(
        (scale for scale in (1, 1e3, 1e6, 1e9) if low >= 6e8 * scale and high <= 3e9 * scale), 0
    ):
        times, how = _after(np.datetime64(0, "us"), values / scale), "Unix time, in UTC"
    else:
        return None
    if np.isnat(times[known]).any():
        return None
    unread = tally(cells.filter(~known)) if is_text(cells) else {}
    return Typed("time", times, unread, remarks=[f"the numbers are read as {how}"])


def _after(epoch: np.datetime64, seconds: np.ndarray) -> np.ndarray:
    return np.asarray(epoch + np.round(seconds * 1000).astype("m8[ms]"))


def _remark_on_clock(typed: Typed) -> None:
    if len(typed.clock) > 1:
        typed.remarks.append("the offset from UTC changes, so all times are given in UTC")
    elif typed.clock:
        typed.remarks.append(f"times are as written, at UTC{offset_name(typed.clock[0][1])}")
    elif (again := second_pass(typed.values)).any():
        day = typed.values[again][0].astype("M8[D]")
        typed.remarks.append(
            f"an hour comes twice on {day}, when the clocks went back; the rows of both are kept"
        )
