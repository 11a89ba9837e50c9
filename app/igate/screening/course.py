"""Values over time, averaged down to what a chart can show."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.screening.question import Moment
from igate.screening.rows import Rows
from igate.screening.study import Study

_TARGET_POINTS = 400
_LONG_GAP = 6
_ROWS_FOR_A_SHARE = 25

Series = tuple[float | None, ...]


@dataclass(frozen=True)
class Course:
    """The target over time. Each point is a stretch of rows; None marks a long gap."""

    times: tuple[Moment | None, ...]
    mean: Series
    low: Series
    high: Series
    held_out_from: Moment | None


class Stretches:
    """The rows cut into at most `count` stretches of equal length."""

    def __init__(self, rows: Rows, count: int) -> None:
        if rows.question.categorical:
            count = min(count, max(len(rows) // _ROWS_FOR_A_SHARE, 8))
        edges = np.unique(np.linspace(0, len(rows), count + 1).astype(int))
        self.starts = edges[:-1]
        middles = (edges[:-1] + edges[1:] - 1) // 2
        waits = np.diff(rows.clock[middles])
        usual = np.median(waits[waits > 0]) if waits.any() else 0
        self.gaps = np.flatnonzero(waits > _LONG_GAP * usual) + 1
        moments = np.array([rows.moment(index) for index in middles], dtype=object)
        self.times = tuple(np.insert(moments, self.gaps, np.array(None)))

    def mean(self, values: np.ndarray) -> Series:
        known = ~np.isnan(values)
        counts = np.add.reduceat(known, self.starts, dtype=np.int64)
        sums = np.add.reduceat(np.where(known, values, 0), self.starts)
        return self._series(sums / np.where(counts, counts, np.nan))

    def reduce(self, function: np.ufunc, values: np.ndarray) -> Series:
        return self._series(function.reduceat(values, self.starts))

    def _series(self, values: np.ndarray) -> Series:
        return plotted(np.insert(values.astype(np.float64), self.gaps, np.nan))


def target_course(study: Study) -> Course | None:
    """Of every row that has a target, so that periods left out are seen too. None with no order in time."""
    line = study.screening.timeline
    if not line.ordered:
        return None
    known = ~pd.isna(study.screening.history(study.question.target))
    rows = Rows(study.screening.columns, study.question, line, np.flatnonzero(known))
    stretches = Stretches(rows, _TARGET_POINTS)
    low, high = (stretches.reduce(function, rows.target) for function in (np.minimum, np.maximum))
    return Course(stretches.times, stretches.mean(rows.target), low, high, study.split.start)


def plotted(values: np.ndarray) -> Series:
    """Rounded to what a chart can tell apart, which keeps pages small. NaN becomes None."""
    known = values[~np.isnan(values)]
    if len(known) and (width := np.ptp(known)) > 0:
        values = values.round(min(4 - int(np.floor(np.log10(width))), 300))
    return tuple(None if value != value else value for value in values.tolist())
