"""Where values fall along a printed axis, and which of them get a tick."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from igate.charts.model import Axis, Value, shortened
from igate.words.numbers import figure

_EPOCH = datetime(1970, 1, 1)
_DAY = 86_400
_CLOCK_STEPS = (1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, _DAY, 2 * _DAY, 7 * _DAY, 14 * _DAY)
_MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 600, 6000, 120_000)


@dataclass(frozen=True)
class Scale:
    """An axis from `low` to `high`, which are seconds on a time axis and logarithms on a log one."""

    axis: Axis
    low: float
    high: float
    dated: bool

    @classmethod
    def covering(cls, axis: Axis, values: Iterable[Value | None], margin: float = 0.04) -> "Scale":
        values = list(axis.range or values)
        known = [number for value in values if (number := _number(value, axis.log)) is not None]
        dated = any(isinstance(value, datetime) for value in values)
        if axis.range and len(known) == 2 and known[0] != known[1]:
            return cls(axis, known[0], known[1], dated)
        low, high = min(known, default=0), max(known, default=1)
        room = margin * (high - low) if high > low else _DAY if dated else abs(low) / 20 or 1
        return cls(axis, low - room, high + room, dated)

    def share(self, value: Value | None) -> float | None:
        """How far along the axis a value lies, from 0 to 1."""
        number = _number(value, self.axis.log)
        return None if number is None else (number - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Each tick's share of the axis, and its label."""
        if self.axis.hidden:
            return []
        placed = ((self.share(value), label) for value, label in self._labelled(most))
        return [(share, label) for share, label in placed if share is not None and -1e-9 <= share <= 1 + 1e-9]

    def _labelled(self, most: int) -> Iterable[tuple[Value, str]]:
        low, high = sorted((self.low, self.high))
        if self.axis.ticks is not None:
            return [(value, shortened(label, 36)) for value, label in self.axis.ticks.items()]
        if self.dated:
            return _dates(low, high, most)
        if self.axis.log:
            return [(value, figure(value)) for value in _powers(low, high, most)]
        if self.axis.percent:
            return [(value, f"{figure(100 * value)}%") for value in _round_numbers(low, high, most)]
        return [(value, figure(value, 12)) for value in _round_numbers(low, high, most)]


def _number(value: Value | None, log: bool) -> float | None:
    if isinstance(value, datetime):
        return (value - _EPOCH).total_seconds()
    if value is None or not math.isfinite(value) or (log and value <= 0):
        return None
    return math.log10(value) if log else value


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    least = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least))
    return _multiples(next(power * times for times in (1, 2, 5, 10, 20) if power * times >= least), low, high)


def _powers(low: float, high: float, most: int) -> list[float]:
    if high - low < 0.7:
        return _round_numbers(10**low, 10**high, most)
    decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
    return [times * 10.0**decade for decade in decades for times in ((1, 2, 5) if high - low < 2.2 else (1,))]


def _dates(low: float, high: float, most: int) -> list[tuple[datetime, str]]:
    least = (high - low) / most
    if step := next((step for step in _CLOCK_STEPS if step >= least), None):
        form = "%H:%M:%S" if step < 60 else "%d %b %H:%M" if step < _DAY else "%d %b %Y"
        times = [_EPOCH + timedelta(seconds=seconds) for seconds in _multiples(step, low, high)]
    else:
        months = next(step for step in _MONTH_STEPS if step * 30.4 * _DAY >= least)
        form = "%b %Y" if months < 12 else "%Y"
        first, last = (_EPOCH + timedelta(seconds=seconds) for seconds in (low, high))
        counts = _multiples(months, first.year * 12, last.year * 12 + last.month)
        times = [datetime(int(count // 12), int(count % 12) + 1, 1) for count in counts]
    return [(time, time.strftime(form)) for time in times]
