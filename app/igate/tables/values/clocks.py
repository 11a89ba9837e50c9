"""Offsets from UTC, and the hour that comes twice when clocks go back."""

import numpy as np

from igate.tables.table import Clock

_HOUR = np.timedelta64(1, "h")
_MOST_CHANGES = 200


def on_one_clock(times: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, Clock]:
    """Times with one offset stay as written. With several they become UTC, which keeps their true order."""
    given = ~np.isnat(times) & ~np.isnan(offsets)
    if not given.any():
        return times, ()
    # A cell without an offset, such as a bare date at midnight, takes that of the row before.
    nearest = np.maximum.accumulate(np.where(given, np.arange(len(times)), np.argmax(given)))
    utc = times - offsets[nearest].astype(int).astype("m8[m]")
    order = np.argsort(utc[given], kind="stable")
    instants, minutes = utc[given][order], offsets[given][order].astype(int)
    changes = np.flatnonzero(np.diff(minutes, prepend=minutes[0] + 1))[:_MOST_CHANGES]
    clock = tuple((str(instants[at]), int(minutes[at])) for at in changes)
    return (times if len(clock) == 1 else utc), clock


def held_offset(clock: Clock) -> int:
    """Minutes east of UTC of the times that a column with this clock holds."""
    return clock[0][1] if len(clock) == 1 else 0


def offset_name(minutes: int) -> str:
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def to_utc(times: np.ndarray, own: Clock, other: Clock, late: bool) -> np.ndarray:
    """Times without offsets are taken to be on the `other` column's clock.

    Such a time within a repeated hour is taken as the later of its two meanings if `late`, else the earlier.
    """
    if own:
        return times - np.timedelta64(held_offset(own), "m")
    starts = np.array([start for start, _ in other], "M8[us]")
    offsets = np.array([minutes for _, minutes in other], "m8[m]")
    local_changes = starts[1:] + (np.minimum if late else np.maximum)(offsets[:-1], offsets[1:])
    return np.asarray(times - offsets[np.searchsorted(local_changes, times, side="right")])


def second_pass(times: np.ndarray) -> np.ndarray:
    """True for the rows of an hour that the file goes through again, on a night when clocks go back."""
    again = np.zeros(len(times), bool)
    steps = np.diff(times)
    falls = np.flatnonzero((steps < np.timedelta64(0)) & (steps >= -_HOUR))
    if len(falls) > len(times) // 4:
        return again  # The rows aren't in time order.
    hourly = np.flatnonzero((steps[1:] == np.timedelta64(0)) & (steps[:-1] == _HOUR)) + 1
    if len(hourly) and np.count_nonzero(steps == np.timedelta64(0)) < len(times) // 4:
        falls = np.union1d(falls, hourly)
    for fall in falls[_is_change_night(times[falls + 1])][:_MOST_CHANGES]:
        later = times[fall + 1 :] > times[fall]
        again[fall + 1 : fall + 1 + (np.argmax(later) if later.any() else len(later))] = True
    return again


def _is_change_night(times: np.ndarray) -> np.ndarray:
    """The small hours of a Sunday, in the autumn of either hemisphere."""
    days = times.astype("M8[D]")
    sunday = days.astype(int) % 7 == 3
    month = times.astype("M8[M]").astype(int) % 12 + 1
    return np.asarray(sunday & np.isin(month, (3, 4, 9, 10, 11)) & (times - days < 4 * _HOUR))
