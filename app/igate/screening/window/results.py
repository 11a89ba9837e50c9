"""What an operating window is."""

from dataclasses import dataclass
from typing import Any

MAX_LIMITS = 4
MIN_COVERAGE = 0.2


@dataclass(frozen=True)
class Limit:
    """A range of one SSV, ends included, or a set of its levels. A row with no value is outside it."""

    name: str
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] | None = None
    lag: int = 0

    def to_dict(self) -> dict[str, Any]:
        ends = {"low": self.low, "high": self.high} if self.levels is None else {"levels": list(self.levels)}
        return {"name": self.name, **ends, "lag": self.lag}


@dataclass(frozen=True)
class Step:
    """What one limit adds, on the screening rows. `coverage` and `gain` include the limits before it."""

    limit: Limit
    coverage: float
    gain: float | None
    added: float | None
    coverage_alone: float


@dataclass(frozen=True)
class Option:
    """The best limits found for one least coverage: a point on the trade-off between coverage and gain."""

    limits: tuple[Limit, ...]
    coverage: float
    gain: float


@dataclass(frozen=True)
class Window:
    """Joint limits, most useful first, with their figures on the screening rows.

    The limits were chosen on those rows, so `gain` flatters them: a Validation has the honest figure.
    `mean` and `overall_mean` are of the target, the best level's share, or the distance from the aim.
    """

    steps: tuple[Step, ...]
    rows: int
    coverage: float
    gain: float | None
    mean: float | None
    overall_mean: float
    draft: bool
    trade_off: tuple[Option, ...] = ()
    coverage_by_grade: tuple[tuple[str, float], ...] = ()

    @property
    def limits(self) -> tuple[Limit, ...]:
        return tuple(step.limit for step in self.steps)
