"""The rows that a question covers, and an account of those it leaves out."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.screening import timeline
from igate.screening.columns import Columns
from igate.screening.question import Filter, Period, Question
from igate.screening.rows import Rows
from igate.screening.split import sorted_by_target


@dataclass(frozen=True)
class LeftOut:
    """Numbers of rows. Each is counted once, under the first reason that applies."""

    no_time: int = 0
    no_target: int = 0
    filters: tuple[int, ...] = ()
    """For each of the question's filters."""
    periods: tuple[int, ...] = ()

    @property
    def total(self) -> int:
        return self.no_time + self.no_target + sum(self.filters) + sum(self.periods)


def select_rows(columns: Columns, question: Question) -> tuple[Rows, LeftOut]:
    line = _timeline(columns, question)
    question = replace(question, tie_breakers=line.tie_breakers)
    masks = [
        ~np.isnan(line.clock),
        ~pd.isna(columns[question.target]),
        *(_passes(columns, rule) for rule in question.filters),
        *(~_during(line, period) for period in question.periods),
    ]
    keep, lost = np.ones(columns.length, bool), []
    for mask in masks:
        lost.append(int(np.count_nonzero(keep & ~mask)))
        keep &= mask
    first_period = 2 + len(question.filters)
    left_out = LeftOut(lost[0], lost[1], tuple(lost[2:first_period]), tuple(lost[first_period:]))
    return Rows(columns, question, line, np.flatnonzero(keep[line.order])), left_out


def _timeline(columns: Columns, question: Question) -> timeline.Timeline:
    if question.time:
        return timeline.by_time(columns, question, question.time)
    line = timeline.by_file(columns)
    rows = Rows(columns, question, line, np.flatnonzero(~pd.isna(columns[question.target])))
    return timeline.shuffled(columns, question) if sorted_by_target(rows) else line


def _passes(columns: Columns, rule: Filter) -> np.ndarray:
    if rule.levels:
        return np.asarray(columns.levels(rule.column).isin(rule.levels))
    if columns.kind(rule.column) != "number":
        raise InputError(f"The filter on “{rule.column}” needs numbers, but that column holds text.")
    return _between(columns[rule.column], rule.low, rule.high)


def _during(line: timeline.Timeline, period: Period) -> np.ndarray:
    ends = [end for end in (period.start, period.end) if end is not None]
    if not ends:
        raise InputError("A period to leave out needs a start, an end or both.")
    if any(isinstance(end, datetime) != line.dated for end in ends):
        raise InputError(
            "The rows are in order of date, so a period to leave out must be given in dates."
            if line.dated
            else "The rows have no dates, so a period to leave out must be given in numbers: "
            "row numbers, or values of the time column."
        )
    if any(isinstance(end, datetime) and end.tzinfo for end in ends):
        raise InputError("Give a period's dates as they stand in the table, with no time zone.")
    start, end = (None if at is None else timeline.clock_of(at) for at in (period.start, period.end))
    if start is not None and end is not None and start > end:
        raise InputError(f"The period from {period.start} to {period.end} ends before it starts.")
    return _between(line.clock, start, end)


def _between(values: np.ndarray, low: float | None, high: float | None) -> np.ndarray:
    return (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))
