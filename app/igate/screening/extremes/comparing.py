"""Steps 1 to 4 of the method, for all numeric SSVs at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from igate.progress import Progress, silent
from igate.screening.extremes.count import end_bands, end_counts
from igate.screening.extremes.picking import Picker, picker_for
from igate.screening.extremes.results import Comparison
from igate.screening.extremes.significance import holm, welch_p, wilcoxon_p
from igate.screening.grades import Shifts, level_grades
from igate.screening.question import Question
from igate.screening.rows import Rows
from igate.screening.target import outliers

HOLM_LEVEL = 0.05

# SSVs are compared in batches of about this many values, which stay in the processor's cache.
_BATCH = 2**16


@dataclass(frozen=True, eq=False)
class Runs:
    """Every comparison made. The figures have the shape (SSVs, runs); a numeric target has one run."""

    question: Question
    names: list[str]
    """The SSVs that had values in enough best and worst rows."""
    shifts: list[Shifts]
    figures: dict[str, np.ndarray]
    groups: np.ndarray
    """BOB and WOW, of shape (SSVs, runs, 2, group size)."""
    bands: np.ndarray
    """Of shape (SSVs, runs, 4), as from `end_bands`, and NaN for a run that failed or has no end runs."""

    def frame(self) -> pd.DataFrame:
        """One row for each SSV and run."""
        ssvs, runs = self.bands.shape[:2]
        shown = [key for key in ("count", "wilcoxon_p", "welch_p", "holm_p", "passed") if key in self.figures]
        ends = zip(("good_low", "good_high", "bad_low", "bad_high"), self.bands.reshape(-1, 4).T, strict=True)
        which = {"name": np.repeat(self.names, runs), "run": np.tile(np.arange(1, runs + 1), ssvs)}
        return pd.DataFrame(which | {key: self.figures[key].ravel() for key in shown} | dict(ends))

    def comparisons(self) -> dict[str, Comparison]:
        share = self.figures["passed"].mean(axis=1)
        counted = self._agreeing()
        fields: dict[str, list[Any]] = {
            key: np.median(self.figures[key], axis=1).tolist()
            for key in ("count", "wilcoxon_p", "welch_p", "holm_p")
            if key in self.figures
        }
        fields["retained"] = (share >= 0.5).tolist()
        fields["bob"], fields["wow"] = self._typical_groups(counted)
        fields["good_band"], fields["bad_band"] = self._median_bands(counted & (share >= 0.5)[:, None])
        fields["grade_shifts"] = self.shifts
        if self.question.categorical:
            fields["share"] = share.tolist()
        if self.question.aim is not None:
            fields["side"] = ["low" if side else "high" for side in self.figures["side"][:, 0]]
            fields["other_count"] = [None if np.isnan(n) else n for n in self.figures["other"][:, 0].tolist()]
        each = (dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True))
        return {name: Comparison(**values) for name, values in zip(self.names, each, strict=True)}

    def _agreeing(self) -> np.ndarray:
        """The runs that passed in the direction of the majority."""
        banded, low = ~np.isnan(self.bands[..., 0]), self.figures["good_low"]
        return banded & (low == (2 * (banded & low).sum(axis=1) >= banded.sum(axis=1))[:, None])

    def _typical_groups(self, counted: np.ndarray) -> list[list[tuple[float, ...]]]:
        count = self.figures["count"]
        distance = np.abs(count - np.median(count, axis=1, keepdims=True)) + 0.75 * ~counted
        groups = np.sort(self.groups[np.arange(len(count)), distance.argmin(axis=1)])
        return [list(map(tuple, groups[:, group].tolist())) for group in (0, 1)]

    def _median_bands(self, counted: np.ndarray) -> tuple[list[Any], list[Any]]:
        good: list[Any] = [None] * len(self.names)
        bad = good.copy()
        for index in np.flatnonzero(counted.any(axis=1)):
            ends = np.median(self.bands[index, counted[index]], axis=0).tolist()
            good[index], bad[index] = tuple(ends[:2]), tuple(ends[2:])
        return good, bad


def compare(rows: Rows, lags: Mapping[str, int], progress: Progress = silent) -> Runs:
    """Compare the numeric SSVs named in `lags`, each at its lag."""
    question, picker = rows.question, picker_for(rows)
    names, shifts, picked = _pick(rows, picker, lags, progress)
    step = max(1, _BATCH // (question.group_size * picker.runs))
    batches = [_test(picked[start : start + step], question) for start in range(0, max(len(names), 1), step)]
    figures = {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
    figures["holm_p"] = holm(figures["welch_p" if question.test == "t" else "wilcoxon_p"])
    by_count = figures["count"] >= question.min_count
    figures["passed"] = by_count if question.test == "count" else figures["holm_p"] <= HOLM_LEVEL
    if len(picker.sides) > 1:
        wow = picked[np.arange(len(names)), 1 + figures["side"][:, 0]]
        picked = np.stack([picked[:, 0], wow], axis=1)
    groups = np.moveaxis(picked, 3, 1)
    return Runs(question, names, shifts, figures, groups, _bands(groups, figures))


def _pick(
    rows: Rows, picker: Picker, lags: Mapping[str, int], progress: Progress
) -> tuple[list[str], list[Shifts], np.ndarray]:
    """The SSVs that can be compared, and their values, of shape (SSVs, 1 + sides, group size, runs)."""
    picked = np.full((len(lags), 1 + len(picker.sides), rows.question.group_size, picker.runs), np.nan)
    names, shifts = list(lags), []
    for index, name in enumerate(names):
        if index % 200 == 0:
            progress(index / len(names), "Comparing the best rows with the worst")
        values, shift = level_grades(rows, rows.values(name, lags[name]))
        if rows.question.drop_ssv_outliers:
            values = np.where(outliers(values), np.nan, values)
        picker.pick(values, picked[index])
        shifts.append(shift)
    filled = ~np.isnan(picked[:, :, 0, 0])
    usable = np.flatnonzero(filled[:, 0] & filled[:, 1:].any(axis=1))
    return [names[i] for i in usable], [shifts[i] for i in usable], picked[usable]


def _test(picked: np.ndarray, question: Question) -> dict[str, np.ndarray]:
    groups = np.ascontiguousarray(picked.transpose(1, 2, 0, 3))
    bob, wows = groups[0], groups[1:]
    sides = [_test_side(bob, np.where(np.isnan(wow), bob, wow), question) for wow in wows]
    return (
        sides[0] if len(sides) == 1 else _stronger_side(sides, [~np.isnan(wow[0]) for wow in wows], question)
    )


def _test_side(bob: np.ndarray, wow: np.ndarray, question: Question) -> dict[str, np.ndarray]:
    ends = end_counts(bob, wow)
    figures = {"count": ends.count, "good_low": ends.good_low, "wilcoxon_p": wilcoxon_p(bob, wow)}
    return figures | {"welch_p": welch_p(bob, wow)} if question.test == "t" else figures


def _stronger_side(
    sides: Sequence[dict[str, np.ndarray]], made: Sequence[np.ndarray], question: Question
) -> dict[str, np.ndarray]:
    """The side that does better by the chosen test. If both were tried, the p-values pay for that."""
    high, low = sides
    p = "welch_p" if question.test == "t" else "wilcoxon_p"
    lower = low[p] < high[p]
    if question.test == "count":
        lower = np.where(low["count"] == high["count"], lower, low["count"] > high["count"])
    both = made[0] & made[1]
    lower = np.where(both, lower, made[1])
    figures = {key: np.where(lower, low[key], high[key]) for key in high}
    for key in {"wilcoxon_p", p}:
        figures[key] = np.minimum(figures[key] * (1 + both), 1)
    other = np.where(both, np.where(lower, high["count"], low["count"]), np.nan)
    return figures | {"side": lower.astype(int), "other": other}


def _bands(groups: np.ndarray, figures: dict[str, np.ndarray]) -> np.ndarray:
    bands = np.full((*groups.shape[:2], 4), np.nan)
    wanted = figures["passed"] & (figures["count"] > 0)
    bob, wow = groups[wanted].transpose(1, 2, 0)
    ends = end_bands(bob, wow, figures["good_low"][wanted]).T
    ends[ends[:, 0] == ends[:, 2]] = np.nan  # All the values are equal.
    bands[wanted] = ends
    return bands
