"""The order of a table's rows in time."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from igate.screening.columns import Columns, Values
from igate.screening.question import Moment, Question

_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Timeline:
    """Every row that has a place in time, before any filter: a lag counts along it."""

    order: np.ndarray
    """Positions in the frame, earliest first."""
    clock: np.ndarray
    """For each row of the frame: seconds since 1970, the numeric time, or the row number from 1."""
    dated: bool
    ordered: bool
    """False if the table says nothing about time. `order` is then a seeded shuffle."""
    tie_breakers: tuple[str, ...] = ()

    @cached_property
    def picker(self) -> np.ndarray | slice:
        return picker(self.order)

    def moment(self, clock: float) -> Moment:
        return _EPOCH + timedelta(seconds=float(clock)) if self.dated else float(clock)


def picker(positions: np.ndarray) -> np.ndarray | slice:
    """The positions as a slice where one will do, since a slice copies nothing."""
    if len(positions) and (np.diff(positions) == 1).all():
        return slice(positions[0], positions[-1] + 1)
    return positions


def clock_of(moment: Moment) -> float:
    return (moment - _EPOCH).total_seconds() if isinstance(moment, datetime) else float(moment)


def by_time(columns: Columns, question: Question, time: str) -> Timeline:
    clock = columns[time]
    dated = columns.kind(time) == "time"
    if dated:
        clock = (clock - np.datetime64(_EPOCH)) / np.timedelta64(1, "s")
    order = np.argsort(clock, kind="stable")[: np.count_nonzero(~np.isnan(clock))]
    if len(order) > 1 and clock[order[0]] == clock[order[-1]]:
        return shuffled(columns, question)
    order, used = _break_ties(order, clock[order], columns, question)
    return Timeline(order, clock, dated, True, used)


def by_file(columns: Columns) -> Timeline:
    return Timeline(np.arange(columns.length), np.arange(1.0, columns.length + 1), False, True)


def shuffled(columns: Columns, question: Question) -> Timeline:
    """An order that depends on the seed and on what the rows hold, but not on where they stood."""
    plain = by_file(columns)
    order, used = _break_ties(plain.order, np.zeros(columns.length), columns, question)
    return Timeline(np.random.default_rng(question.seed).permutation(order), plain.clock, False, False, used)


def _break_ties(
    order: np.ndarray, times: np.ndarray, columns: Columns, question: Question
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Order rows of equal time by a hash of their cells, so that the file's own order plays no part.

    Columns are taken by name, and only until no ties are left. Those that settled one are returned.
    """
    starts = np.concatenate([[True], times[1:] != times[:-1]])[: len(order)]
    left_out = {question.target, *question.exclude, *question.outcomes}
    names = [name for name, kind in columns.kinds.items() if name not in left_out and kind != "time"]
    used = []
    # First to nine digits, since saving a number as text and reading it back may change its last bits.
    for bits, name in product((30, 53), [*sorted(names), question.target]):
        tied = np.flatnonzero(~(starts & np.append(starts[1:], True)))
        if not len(tied):
            break
        # Mixed with the time, so that low values don't always come first and make a cycle of their own.
        keys = pd.util.hash_array(_hashed(columns[name][order[tied]], bits) + times[tied].view(np.uint64))
        if not ((keys[1:] != keys[:-1]) & ~starts[tied[1:]]).any():
            continue
        within = np.lexsort((keys, np.cumsum(starts[tied])))
        order[tied], keys = order[tied[within]], keys[within]
        starts[tied[1:]] |= keys[1:] != keys[:-1]
        used.append(name)
    return order, tuple(dict.fromkeys(used))


def _hashed(values: Values, bits: int) -> np.ndarray:
    if isinstance(values, pd.Categorical):
        return pd.util.hash_array(values)
    fraction, exponent = np.frexp(np.nan_to_num(values, nan=np.pi))
    return pd.util.hash_array(np.ldexp(np.round(fraction * 2**bits), exponent - bits) + 0.0)
