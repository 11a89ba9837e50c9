"""What all the screening rows say about one SSV."""

from dataclasses import dataclass
from typing import Literal

from igate.screening.question import Moment

Label = Literal["confirmed", "trend-only", "none", "untested"]
Shape = Literal["rising", "falling", "step-up", "step-down", "peak", "dip", "levels"]
"""How the raw target (or the share of the best level) moves as the SSV rises."""
Band = tuple[float, float]


@dataclass(frozen=True)
class Change:
    """A one-off step that an SSV and the target took together."""

    at: Moment
    """The first row after the step: its time or, with no time column, its number from 1."""


@dataclass(frozen=True)
class GradeEffect:
    """The SSV's effect inside one grade."""

    grade: str
    rows: int
    effect: float | None
    """The target's correlation with the contrast that was tested, allowing for time. For a line or a
    step, it is positive where a higher SSV goes with a higher target."""
    p: float | None
    shape: Shape | None = None
    """The shape, bands and levels are given where this grade alone shows a clear effect."""
    good_band: Band | None = None
    bad_band: Band | None = None
    other_bad_band: Band | None = None
    good_levels: tuple[str, ...] = ()
    bad_levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Evidence:
    label: Label
    reason: str
    p: float | None = None
    """Of the time-aware test, with the search over lags, shapes and grades paid for."""
    q: float | None = None
    strength: float = 0.0
    """−log10 p, for ranking. It keeps growing where p itself rounds to zero."""
    lag: int | None = None
    """In rows. It is 0 unless the SSV is confirmed, and None if it is untested."""
    shape: Shape | None = None
    """None, too, where only the distance from the aim shows an effect."""
    group: str | None = None
    """Shared by near-duplicate sensors: the name of their strongest member."""
    probable_outcome: bool = False
    change: Change | None = None
    grades: tuple[GradeEffect, ...] = ()
    grades_disagree: bool = False
    good_band: Band | None = None
    """From all rows. Given for confirmed SSVs, one-off steps and trend-only categories."""
    bad_band: Band | None = None
    other_bad_band: Band | None = None
    """For a sweet spot: the bad range on the other side of the good band."""
    good_levels: tuple[str, ...] = ()
    bad_levels: tuple[str, ...] = ()
    bands_grade: str | None = None
    """The grade that the shape, bands and levels are for, where no one set of them suits all grades."""
