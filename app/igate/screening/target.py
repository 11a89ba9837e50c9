"""The target's box plot, and the outliers that the best-and-worst comparison sets aside."""

from dataclasses import dataclass

import numpy as np

from igate.screening.rows import Rows

_OUTLIERS_SHOWN = 200


@dataclass(frozen=True)
class Box:
    """Tukey's box plot. The whiskers end at the last values that are not outliers."""

    low_whisker: float
    low_hinge: float
    median: float
    high_hinge: float
    high_whisker: float
    outliers: tuple[float, ...]
    """At most 200, evenly picked, with both extremes."""


@dataclass(frozen=True)
class TargetSummary:
    """The target on the screening rows: a box for numbers, row counts for categories."""

    rows: int
    mean: float
    """Of the numbers, or the share of the best category."""
    box: Box | None = None
    set_aside: int = 0
    levels: tuple[tuple[str, int], ...] = ()


def summarise(rows: Rows) -> TargetSummary:
    mean = float(rows.target.mean())
    if rows.question.categorical:
        counts = rows.levels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        return TargetSummary(len(rows), mean, levels=tuple((str(k), int(n)) for k, n in counts.items() if n))
    values = np.sort(rows.target)
    outside = outliers(values)
    inside, far = values[~outside], values[outside]
    shown = far[np.linspace(0, len(far) - 1, min(len(far), _OUTLIERS_SHOWN)).round().astype(int)]
    low, median, high = _hinges(values)
    box = Box(float(inside[0]), low, median, high, float(inside[-1]), tuple(shown.tolist()))
    return TargetSummary(len(rows), mean, box, int(set_aside(rows).sum()))


def set_aside(rows: Rows) -> np.ndarray:
    """A mask of the rows whose numeric target is an outlier for its grade."""
    mask = np.zeros(len(rows), bool)
    if rows.question.drop_target_outliers:
        for members in rows.grade_members:
            mask[members] = outliers(rows.target[members])
    return mask


def outliers(values: np.ndarray) -> np.ndarray:
    """A mask of the values more than 1.5 box lengths beyond the hinges.

    Where most values are equal, as in a defect count, the box says nothing about spread, and the
    values beyond it are the very ones of interest. Then there are no outliers.
    """
    known = np.sort(values[~np.isnan(values)])
    if len(known):
        low, median, high = _hinges(known)
        if 2 * np.count_nonzero(known == median) <= len(known):
            return (values < low - 1.5 * (high - low)) | (values > high + 1.5 * (high - low))
    return np.zeros(len(values), bool)


def _hinges(ascending: np.ndarray) -> tuple[float, float, float]:
    """The medians of the lower half, the whole and the upper half. An odd middle value is in both halves."""
    half = (len(ascending) + 1) // 2
    return _middle(ascending[:half]), _middle(ascending), _middle(ascending[-half:])


def _middle(ascending: np.ndarray) -> float:
    return float(ascending[(len(ascending) - 1) // 2] + ascending[len(ascending) // 2]) / 2
