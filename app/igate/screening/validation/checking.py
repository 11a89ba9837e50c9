"""Bands and a window, checked on rows that had no part in choosing them."""

from collections.abc import Iterable, Sequence

import numpy as np

from igate.errors import InputError
from igate.names import quoted
from igate.screening.rows import Rows
from igate.screening.validation.gain import Yardstick
from igate.screening.validation.results import BandCheck, Bands, Check, Period, Validation, Verdict
from igate.screening.validation.shifts import find_shifts, grade_mix
from igate.screening.window.measuring import inside, inside_all, mean_of, outcome
from igate.screening.window.results import Limit

_BINS = 16
_PERIODS = 16


def validate(
    rows: Rows, screening: Rows, bands: Sequence[Bands], limits: Sequence[Limit], watched: Iterable[str] = ()
) -> Validation:
    """Check `bands` and the window's `limits` on `rows`. The `watched` SSVs are also searched for shifts."""
    if lacking := [limit.name for limit in limits if not _readable(limit, rows)]:
        raise InputError(
            f"The window needs {quoted(lacking)}, but this table has no usable column of that name."
        )
    checked = [limit.name for limit in limits] + [each.name for each in bands]
    bands = [each for each in bands if (band := each.good or each.bad) and _readable(band, rows)]
    checker = _Checker(rows, Yardstick(rows, screening))
    good = [inside(each.good, rows) if each.good else None for each in bands]
    bad = [inside(each.bad, rows) if each.bad else None for each in bands]
    within = inside_all(limits, rows)
    window = _Checker(rows, Yardstick(rows, screening, limits)).check(within) if limits else None
    grades, grades_shifted = grade_mix(rows, screening)
    return Validation(
        rows=len(within),
        mean=float(outcome(rows).mean()),
        mean_before=float(outcome(screening).mean()),
        bins=checker.midpoints,
        shares=checker.shares(np.ones_like(within)),
        bands=tuple(
            BandCheck(each, checker.joint([g]), checker.joint([b], bad=True))
            for each, g, b in zip(bands, good, bad, strict=True)
        ),
        all_good=checker.joint(good),
        all_bad=checker.joint(bad, bad=True),
        limits=tuple(limits),
        window=window,
        limit_checks=tuple(checker.check(inside(limit, rows)) for limit in limits),
        periods=_periods(rows, within) if limits and rows.ordered else (),
        shifts=find_shifts(rows, screening, checked, watched),
        grades=grades,
        grades_shifted=grades_shifted,
    )


class _Checker:
    def __init__(self, rows: Rows, yardstick: Yardstick) -> None:
        self.yardstick, self.outcome = yardstick, outcome(rows)
        self.midpoints: tuple[float, ...] = ()
        if not rows.question.categorical:
            self.midpoints, self.bins = _binned(rows.target)

    def shares(self, mask: np.ndarray) -> tuple[float, ...]:
        if not self.midpoints or not mask.any():
            return ()
        return tuple(
            (np.bincount(self.bins[mask], minlength=len(self.midpoints)) / mask.sum()).round(4).tolist()
        )

    def check(self, mask: np.ndarray, *, bad: bool = False) -> Check:
        gain = self.yardstick.gain(mask)
        verdict: Verdict = "too few rows"
        if gain.low is not None and gain.high is not None:
            verdict = "held" if (gain.high < 0 if bad else gain.low > 0) else "did not hold"
        figures = (mean_of(self.outcome, mask), gain.estimate, gain.low, gain.high)
        return Check(int(mask.sum()), float(mask.mean()), *figures, verdict, self.shares(mask))

    def joint(self, masks: Sequence[np.ndarray | None], *, bad: bool = False) -> Check | None:
        """The rows inside all of `masks`. None stands for an SSV without such a band."""
        given = [mask for mask in masks if mask is not None]
        return self.check(np.logical_and.reduce(given), bad=bad) if given else None


def _readable(limit: Limit, rows: Rows) -> bool:
    return rows.has(limit.name) and (limit.levels is not None or rows.kind(limit.name) == "number")


def _binned(target: np.ndarray) -> tuple[tuple[float, ...], np.ndarray]:
    """The bins' midpoints and each row's bin. Outliers join the end bins."""
    distinct, places = np.unique(target, return_inverse=True)
    if len(distinct) <= _BINS:
        return tuple(distinct.tolist()), places
    low, high = np.quantile(target, [0.005, 0.995])
    count = min(_BINS, max(5, round(1.3 * len(target) ** (1 / 3))))
    edges = (
        np.linspace(low, high, count + 1) if low < high else np.linspace(distinct[0], distinct[-1], count + 1)
    )
    return tuple(((edges[1:] + edges[:-1]) / 2).tolist()), np.searchsorted(edges[1:-1], target)


def _periods(rows: Rows, within: np.ndarray) -> tuple[Period, ...]:
    shown = outcome(rows)
    return tuple(
        Period(
            first_row=int(rows.positions[block[0]]) + 1,
            rows=len(block),
            start=None if rows.times is None else rows.times[block[0]].astype("datetime64[us]").item(),
            coverage=float(within[block].mean()),
            mean=float(shown[block].mean()),
        )
        for block in np.array_split(np.arange(len(within)), max(1, min(_PERIODS, len(within) // 7)))
    )
