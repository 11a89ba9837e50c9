"""What an expert needs to see while moving a limit: where an SSV's rows lie, and how good they were."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import match_name
from igate.screening.rows import Rows
from igate.screening.window.axes import values_to_limit
from igate.screening.window.finding import MOST_LIMITS, Candidate
from igate.screening.window.measuring import advantage
from igate.screening.window.results import Limit

_BARS = 24
_STEPS = 100
_MOST_LEVELS = 60


@dataclass(frozen=True)
class Gauge:
    """`shares` and `gains` are by level, or by equal parts of `low` to `high`, on the screening rows."""

    name: str
    lag: int
    shares: tuple[float, ...]
    gains: tuple[float, ...]
    levels: tuple[str, ...] = ()
    low: float = 0
    high: float = 0
    step: float = 0


def gauge(rows: Rows, candidate: Candidate) -> Gauge:
    values, better = values_to_limit(rows, candidate.name, candidate.lag), advantage(rows)
    if isinstance(values, pd.Categorical):
        counts = values.value_counts()
        levels = sorted(counts[counts > 0].nlargest(_MOST_LEVELS).index)
        bars = _bars(pd.Index(levels).get_indexer(values), len(levels), better)
        return Gauge(candidate.name, candidate.lag, *bars, levels=tuple(levels))
    known = np.isfinite(values)
    low, high, step = _scale(values[known])
    places = np.where(known, np.clip((values - low) / (high - low) * _BARS, 0, _BARS - 1), -1).astype(int)
    return Gauge(candidate.name, candidate.lag, *_bars(places, _BARS, better), low=low, high=high, step=step)


def checked_limits(limits: Iterable[Limit], gauges: Iterable[Gauge]) -> list[Limit]:
    """Limits as a user gave them, made exact and given their SSVs' lags. One that bars nothing is dropped."""
    by_name = {each.name: each for each in gauges}
    given = [
        _checked(limit, by_name[match_name(limit.name, by_name, "variable for the window")])
        for limit in limits
    ]
    if repeated := [name for name, count in Counter(limit.name for limit in given).items() if count > 1]:
        raise InputError(f"“{repeated[0]}” has more than one limit.")
    kept = [limit for limit in given if (limit.low, limit.high, limit.levels) != (None, None, None)]
    if not 1 <= len(kept) <= MOST_LIMITS:
        raise InputError(f"A window needs 1 to {MOST_LIMITS} limits, and this one has {len(kept)}.")
    return kept


def _checked(limit: Limit, on: Gauge) -> Limit:
    ends = [end for end in (limit.low, limit.high) if end is not None]
    if bool(on.levels) != (limit.levels is not None) or (on.levels and ends):
        raise InputError(f"“{on.name}” is limited by {'levels' if on.levels else 'a low and a high end'}.")
    if not all(map(math.isfinite, ends)):
        raise InputError(f"The ends of “{on.name}” must be numbers. Leave an open end empty.")
    if ends != sorted(ends):
        raise InputError(f"The low end of “{on.name}” is above its high end.")
    if limit.levels is None:
        return Limit(on.name, limit.low, limit.high, lag=on.lag)
    levels = sorted({match_name(level, on.levels, f"“{on.name}” level") for level in limit.levels})
    if not levels:
        raise InputError(f"Allow at least one level of “{on.name}”.")
    return Limit(on.name, levels=tuple(levels) if len(levels) < len(on.levels) else None, lag=on.lag)


def _scale(values: np.ndarray) -> tuple[float, float, float]:
    """Round ends just outside nearly all values, and a step of 1, 2 or 5 times a power of ten."""
    low, high = np.quantile(values, [0.002, 0.998]) if len(values) else (0, 1)
    fine = ((high - low) or abs(high) or 1) / _STEPS
    exponent = math.floor(math.log10(fine))
    digit = max(digit for digit in (1, 2, 5) if digit == 1 or digit * 10.0**exponent <= fine)
    step = digit * 10.0**exponent
    counts = (math.floor(low / step) - 1, math.ceil(high / step) + 1, 1)
    first, last, step = (float(f"{count * digit}e{exponent}") for count in counts)
    return first, last, step


def _bars(places: np.ndarray, count: int, better: np.ndarray) -> tuple[tuple[float, ...], tuple[float, ...]]:
    rows, sums = (np.bincount(places + 1, weights, count + 1)[1:] for weights in (None, better))
    return tuple((rows / len(places)).tolist()), tuple((sums / np.maximum(rows, 1)).tolist())
