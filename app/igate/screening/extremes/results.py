"""What the best-and-worst comparison says about one SSV."""

from dataclasses import dataclass
from typing import Literal

Band = tuple[float, float]


@dataclass(frozen=True)
class Comparison:
    """For a categorical target the figures are medians over the runs, and the values are a typical run's."""

    count: float
    wilcoxon_p: float
    holm_p: float
    """Of the Wilcoxon test, or of Welch's where that is the chosen test."""
    retained: bool
    bob: tuple[float, ...]
    wow: tuple[float, ...]
    good_band: Band | None = None
    """The ranges of the end runs, if the SSV is retained."""
    bad_band: Band | None = None
    welch_p: float | None = None
    """Only where it is the chosen test."""
    share: float | None = None
    """For a categorical target: the share of the runs that passed."""
    side: Literal["high", "low"] | None = None
    """For an on-target goal: whether WOW are the rows too far above the aim or too far below."""
    other_count: float | None = None
    """For an on-target goal: the count against the other side."""
    grade_shifts: tuple[tuple[str, float], ...] = ()
    """With grades, the values and bands are at the level of the first grade here, the most common.
    Each grade's own bands lie this much higher."""
