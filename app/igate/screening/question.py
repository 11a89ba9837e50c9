"""What the user asks of a table, and the settings of the method."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from numbers import Integral
from typing import Literal

from igate.errors import InputError

Test = Literal["count", "wilcoxon", "t"]
Moment = datetime | float
"""A place in time: a date, a value of a numeric time column or, with no time column, a row number from 1."""

MAX_GROUP_SIZE = 100
MAX_RUNS = 1000
MAX_LAG = 1000
MAX_HOLDOUT = 0.9


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose `column` is among `levels`, or else between `low` and `high`, ends included."""

    column: str
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Period:
    """Rows to leave out, ends included. None is an open end."""

    start: Moment | None
    end: Moment | None
    reason: str = ""


@dataclass(frozen=True)
class Question:
    """A numeric target needs `good`: "high", "low" or the aim. A categorical one needs `best`."""

    target: str
    good: Literal["high", "low"] | float | None = None
    best: str | None = None
    worst: str | None = None
    time: str | None = None
    file_order: bool = False
    """With no `time`: use the order of the file, even if it has a time column."""
    by: str | None = None
    max_lag: int = 0
    exclude: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    periods: tuple[Period, ...] = ()
    holdout: float = 0.2
    seed: int = 0
    group_size: int = 8
    test: Test = "count"
    min_count: int = 6
    drop_target_outliers: bool = True
    drop_ssv_outliers: bool = False
    runs: int = 50
    tie_breakers: tuple[str, ...] = ()
    """Filled in by `prepare`: the columns that settle the order of rows with equal times."""

    @property
    def categorical(self) -> bool:
        return self.best is not None

    @property
    def aim(self) -> float | None:
        return None if self.good is None or isinstance(self.good, str) else self.good

    @property
    def columns(self) -> list[str]:
        """The columns that `prepare` needs to rebuild the same rows from a question that it resolved."""
        names = [self.target, self.time, self.by, *(rule.column for rule in self.filters), *self.tie_breakers]
        return list(dict.fromkeys(name for name in names if name is not None))


def read_good(good: str | float | None) -> Literal["high", "low"] | float | None:
    """The good end as typed: high, low or a number."""
    if good is None:
        return None
    word = str(good).strip().casefold()
    if word in ("high", "low"):
        return "high" if word == "high" else "low"
    try:
        aim = float(word.replace("−", "-"))
    except ValueError:
        aim = math.nan
    if not math.isfinite(aim):
        raise InputError(
            f"The good end must be “high”, “low” or a number to aim at, such as 4.5, not “{good}”."
        )
    return aim


def read_moment(text: str, end: bool = False) -> Moment | None:
    """One end of a period as typed: a number, an ISO date or nothing. As an `end`, a day is all of it."""
    text = text.strip()
    if not text:
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time.max if end else time.min)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(
            f"“{text}” is neither a date, written as 2024-03-31 or 2024-03-31 14:00, nor a row number."
        ) from None


def check_settings(question: Question) -> None:
    """Refuse what makes no sense on any table."""
    _check_goal(question)
    if not 0 <= question.holdout <= MAX_HOLDOUT:
        raise InputError(
            f"The holdout must be a share from 0 to {MAX_HOLDOUT} (0.2 is 20%), not {question.holdout:g}."
        )
    if question.test not in ("count", "wilcoxon", "t"):
        raise InputError(f"The test must be “count”, “wilcoxon” or “t”, not “{question.test}”.")
    _check_whole("group size", question.group_size, 2, MAX_GROUP_SIZE)
    if question.test == "count":
        _check_whole("count that retains an SSV", question.min_count, 2, 2 * question.group_size)
    _check_whole("number of runs", question.runs, 1, MAX_RUNS)
    _check_whole("longest delay, in rows,", question.max_lag, 0, MAX_LAG)
    _check_whole("seed", question.seed, 0, 2**64 - 1)


def _check_goal(question: Question) -> None:
    if question.good is None and question.best is None:
        raise InputError(
            f"Say what is good for “{question.target}”: high, low or a number to aim at (--good), "
            "or its best category (--best)."
        )
    if question.good is not None and question.best is not None:
        raise InputError("Give either the good end (--good) or the best category (--best), not both.")
    if question.worst is not None and question.best is None:
        raise InputError(
            "A worst category (--worst) goes with a best category (--best), not with a good end."
        )


def _check_whole(what: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"The {what} must be a whole number from {low} to {high:,}, not {value}.")
