"""Whether dates have the day, the month or the year first. One order holds for a whole column."""

import re
from dataclasses import dataclass

import numpy as np

from igate.tables.cells import Cells, matches, sample
from igate.tables.options import AmbiguousFile
from igate.tables.values.times import Stamps

_WITH_POINTS = re.compile(r"\d\d?\. ?\d\d?\. ?\d\d")
_FEWEST_STEPS = 6


@dataclass(frozen=True)
class Order:
    name: str
    reason: str | None = None
    """How it is known, where the dates themselves allow another."""


def open_orders(stamps: Stamps) -> list[str]:
    """The orders that read the column, leaving out any that gives the same times as an earlier one."""
    read = {order: ~np.isnat(times) for order, times in stamps.by_order.items()}
    best = max(read.values(), key=np.count_nonzero)
    orders: list[str] = []
    for order, times in stamps.by_order.items():
        # An order stays open while it reads cells that the best one can't, beyond the odd typing error.
        rival = np.count_nonzero(read[order] & ~best) > 0.01 * len(best) and order != "year-first"
        repeats = any(np.array_equal(times, stamps.by_order[other], equal_nan=True) for other in orders)
        if (rival or read[order].sum() == best.sum()) and not repeats:
            orders.append(order)
    if len(orders) > 1 and "year-first" in orders:
        # 15/03/24 could be in 2015, but then the next day's rows would be a year later.
        spans = {order: _span(stamps.by_order[order]) for order in orders}
        if spans.pop("year-first") > min(spans.values()):
            orders.remove("year-first")
    return orders


def is_fixed(stamps: Stamps) -> bool:
    """True of dates such as 2024-01-02 or 2 Jan 2024, which no order changes."""
    first, *others = stamps.by_order.values()
    return all(other is first or np.array_equal(first, other, equal_nan=True) for other in others)


def decide(stamps: Stamps, cells: Cells, name: str, elsewhere: set[str], witness: np.ndarray | None) -> Order:
    """`elsewhere` holds the orders that other columns prove, and `witness` the same times as numbers."""
    orders = open_orders(stamps)
    if len(orders) == 1:
        return Order(orders[0])
    read = [~np.isnat(stamps.by_order[order]) for order in orders]
    if any((other != read[0]).any() for other in read):
        one, other = cells.filter(read[0] & ~read[1])[0], cells.filter(read[1] & ~read[0])[0]
        problem = f"“{name}” mixes dates such as {one} and {other}. Those in the other order will be missing."
        raise AmbiguousFile(f"{problem} Which comes first?", "dates", {order: order for order in orders})
    proofs = {
        "as another column shows": [order for order in orders if order in elsewhere],
        "as the numeric time stamps show": [
            order for order in orders if _agree(stamps.by_order[order], witness)
        ],
        "since only that gives a regular time step": [
            order for order in orders if _steady(stamps.by_order[order])
        ],
    }
    if "year-first" not in orders and all(
        _WITH_POINTS.search(cell) for cell in sample(cells.filter(read[0]))
    ):
        proofs["as dates with points are"] = ["day-first"]
    for reason, proven in proofs.items():
        if len(proven) == 1:
            return Order(proven[0], reason)
    raise _question(stamps, cells, name, orders)


def swapped_by_spreadsheet(stamps: Stamps, cells: Cells, order: str) -> np.ndarray | None:
    """The times put right, if a spreadsheet read the dates in the wrong order.

    It then made dates of those with a day up to 12, with day and month swapped, and left the others as text.
    """
    times = stamps.by_order[order]
    known = ~np.isnat(times)
    converted = matches(cells, r"^\d{4}-") & known
    if min(converted.sum(), (known & ~converted).sum()) < 2:
        return None
    months = times.astype("M8[M]")
    days = (times.astype("M8[D]") - months).astype(int)
    if (days[converted] >= 12).any() or (days[known & ~converted] < 12).any():
        return None
    right_days = (times.astype("M8[Y]").astype("M8[M]") + days % 12).astype("M8[D]") + months.astype(int) % 12
    repaired = np.where(converted, right_days + (times - times.astype("M8[D]")), times)
    return repaired if _travel(repaired[known]) < _travel(times[known]) else None


def _travel(times: np.ndarray) -> float:
    return float(np.abs(np.diff(times).astype(float)).sum())


def _span(times: np.ndarray) -> np.timedelta64:
    return np.timedelta64(np.nanmax(times) - np.nanmin(times))


def _agree(times: np.ndarray, witness: np.ndarray | None) -> bool:
    return witness is not None and np.mean(np.abs(times - witness) < np.timedelta64(15, "h")) > 0.9


def _steady(times: np.ndarray) -> bool:
    """Whether every step from one date to the next is about the usual step."""
    times = np.unique(times[~np.isnat(times)])
    if len(times) <= _FEWEST_STEPS:
        return False
    steps = np.diff(times).astype(float)
    across = steps[np.diff(times.astype("M8[D]")).astype(int) > 0] / np.median(steps)
    return bool(((across > 0.6) & (across < 1.6)).all())


def _question(stamps: Stamps, cells: Cells, name: str, orders: list[str]) -> AmbiguousFile:
    first, second = (stamps.by_order[order] for order in orders[:2])
    row = int(np.argmax((first != second) & ~np.isnat(first)))
    days = {order: stamps.by_order[order][row].item() for order in orders}
    return AmbiguousFile(
        f"The dates in “{name}” can be read in more than one way. Which day is {cells[row]}?",
        "dates",
        {order: f"{day.day} {day:%B %Y}" for order, day in days.items()},
    )
