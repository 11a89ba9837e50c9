"""Filters and periods as they are written on a command line or in a Python call."""

from collections.abc import Iterable, Mapping
from typing import Any

from igate.errors import InputError
from igate.screening.question import Filter, Period, read_moment


def read_filters(given: str | Iterable[str] | Mapping[str, Any] | None) -> tuple[Filter, ...]:
    """From texts such as "Load=60..90" and "Grade=A,B", or from {"Load": (60, 90), "Grade": ["A", "B"]}."""
    if isinstance(given, Mapping):
        return tuple(_filter_of(str(column), allowed) for column, allowed in given.items())
    return tuple(_read_filter(text) for text in ([given] if isinstance(given, str) else given or ()))


def read_periods(given: str | Iterable[str | tuple[Any, Any]] | None) -> tuple[Period, ...]:
    """From texts such as "2024-03-01..2024-03-09" and "120..180", or from pairs. An end may be left open."""
    return tuple(_read_period(period) for period in ([given] if isinstance(given, str) else given or ()))


def _read_filter(text: str) -> Filter:
    column, equals, allowed = text.rpartition("=")
    if not (equals and column and allowed):
        raise InputError(f"A filter is written as COL=LOW..HIGH or as COL=LEVEL,LEVEL, not as “{text}”.")
    low, dots, high = allowed.partition("..")
    return _filter_of(column, (low.strip() or None, high.strip() or None) if dots else allowed.split(","))


def _filter_of(column: str, allowed: Any) -> Filter:
    """A tuple of two is a range. Anything else is one level, or several."""
    if isinstance(allowed, tuple) and len(allowed) == 2:
        try:
            low, high = (None if end is None else float(end) for end in allowed)
        except (TypeError, ValueError):
            raise InputError(
                f"The range for “{column}” must be two numbers, not {allowed}. Give levels as a list, "
                "and dates as a period to skip."
            ) from None
        return Filter(column, low, high)
    several = isinstance(allowed, Iterable) and not isinstance(allowed, str)
    return Filter(column, levels=tuple(map(str, allowed if several else [allowed])))


def _read_period(period: Any) -> Period:
    ends = period.split("..") if isinstance(period, str) else period
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise InputError(
            f"A period is written as START..END, such as 2024-03-01..2024-03-09, not as “{period}”."
        )
    start, end = ("" if at is None else str(at) for at in ends)
    return Period(read_moment(start), read_moment(end, end=True))
