"""What a look at unseen rows finds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from igate.errors import InputError
from igate.screening.window.results import Limit

Verdict = Literal["held", "did not hold", "too few rows"]
ShiftKind = Literal["steady", "moved", "spread", "stuck", "missing", "mix"]


@dataclass(frozen=True)
class Bands:
    """Where one SSV is said to be good and bad."""

    name: str
    good: Limit | None
    bad: Limit | None


@dataclass(frozen=True)
class Check:
    """The rows inside a band or a window against all rows. Better is positive, so a bad band holds below 0.

    `low` and `high` bound the gain at 95%. `mean` is of the target, the best level's share, or the distance
    from the aim. `shares` is the frequency polygon of the rows inside, over the Validation's `bins`.
    """

    rows: int
    coverage: float
    mean: float | None
    gain: float | None
    low: float | None
    high: float | None
    verdict: Verdict
    shares: tuple[float, ...]


@dataclass(frozen=True)
class BandCheck:
    bands: Bands
    good: Check | None
    bad: Check | None


@dataclass(frozen=True)
class Shift:
    """How one SSV differs from the screening rows.

    `before` and `after` are medians, or for levels the shares of `level`, the one that changed most.
    `size` is the mean's move in the screening rows' standard deviations, and `beyond` the share of values
    outside their usual range (or at levels they never had).
    """

    name: str
    kind: ShiftKind
    before: float | None
    after: float | None
    size: float | None
    beyond: float | None
    missing: float
    level: str | None = None

    @property
    def shifted(self) -> bool:
        return self.kind != "steady"


@dataclass(frozen=True)
class GradeShare:
    grade: str
    before: float
    after: float


@dataclass(frozen=True)
class Period:
    """A stretch of rows, and how often it was inside the window. Rows count from 1."""

    first_row: int
    rows: int
    start: datetime | None
    coverage: float
    mean: float


@dataclass(frozen=True)
class Validation:
    """Bands and a window on rows that had no part in choosing them: held out, or from another file.

    `bins` are the polygons' midpoints (none for a categorical target), and `shares` is that of all rows.
    `shifts` has every SSV that shifted, then the steady ones among those checked.
    """

    rows: int
    mean: float
    mean_before: float
    bins: tuple[float, ...]
    shares: tuple[float, ...]
    bands: tuple[BandCheck, ...]
    all_good: Check | None
    all_bad: Check | None
    limits: tuple[Limit, ...]
    window: Check | None
    limit_checks: tuple[Check, ...]
    periods: tuple[Period, ...]
    shifts: tuple[Shift, ...]
    grades: tuple[GradeShare, ...]
    grades_shifted: bool


@dataclass(frozen=True)
class Trial:
    """A trial with an 80% chance of confirming `gain`: pairs of blocks, inside the window and as usual."""

    gain: float
    pairs: int
    block_rows: int
    days: float | None

    @property
    def rows(self) -> int:
        return 2 * self.pairs * self.block_rows


@dataclass(frozen=True)
class Worth:
    """What one unit of gain earns on one row. For a categorical target: one more row at the best level."""

    per_unit: float
    currency: str = ""

    def __post_init__(self) -> None:
        if not 0 < self.per_unit <= 1e15:
            raise InputError(f"The value per unit must be a number above 0, not {self.per_unit:g}.")
        if len(self.currency) > 12:
            raise InputError("The currency must be a short name, such as EUR or $.")
