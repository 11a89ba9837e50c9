"""Where a limit may lie. Ends are round figures from the start, so rounding can't spoil the coverage."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from igate.screening.rows import Rows
from igate.screening.window.results import Limit

CUTS = 40
"""An SSV's range is cut about every 2.5% of its rows."""
_PLAIN_DIGITS = 5
_NAMED_LIKE_A_LABEL = re.compile(
    r"(machine|line|shift|crew|team|operator|supplier|vendor|press|cavity|mou?ld|die|tool|head|spindle|station"
    r"|furnace|oven|kiln|reactor|tank|silo|chamber|recipe|grade|product|mode)[\W_]*(id|no|nr|number|code)?\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Axis:
    """One SSV as ordered codes, such that every limit worth trying is a range of codes. Missing is −1.

    Numbers: code 2i + 1 is exactly `cuts[i]`, and the even codes lie between cuts.
    Levels: code 2i + 1 is `levels[i]`.
    """

    name: str
    lag: int
    codes: np.ndarray
    cuts: tuple[float, ...] = ()
    levels: tuple[str, ...] = ()

    @property
    def top(self) -> int:
        return 2 * len(self.cuts or self.levels)

    def limit(self, first: int, last: int) -> Limit:
        """The limit that admits the codes from `first` to `last`. Each is odd, or else an open end."""
        if self.levels:
            admitted = self.levels[first // 2 : (last + 1) // 2]
            return Limit(self.name, levels=tuple(sorted(admitted)), lag=self.lag)
        low = self.cuts[first // 2] if first > 0 else None
        high = self.cuts[last // 2] if last < self.top else None
        return Limit(self.name, low, high, lag=self.lag)

    def best_levels_first(self, effects: np.ndarray) -> "Axis":
        """With levels in order of their effect (one for each code), the best sets of levels are ranges."""
        order = np.argsort(-effects[1 : self.top : 2], kind="stable")
        codes = np.where(self.codes < 0, -1, 2 * np.argsort(order)[self.codes // 2] + 1)
        return replace(self, codes=codes, levels=tuple(self.levels[place] for place in order))


def values_to_limit(rows: Rows, name: str, lag: int) -> np.ndarray | pd.Categorical:
    """Machines 1 to 4 come as levels: if 2 is the bad one, no range of numbers leaves it out."""
    values = rows.values(name, lag)
    if isinstance(values, pd.Categorical) or not _NAMED_LIKE_A_LABEL.fullmatch(name):
        return values
    levels = pd.Categorical(values)
    numbered = len(levels.categories) <= CUTS and all(map(float.is_integer, levels.categories))
    return levels.rename_categories(lambda level: f"{level:.0f}") if numbered else values


def make_axis(name: str, lag: int, values: np.ndarray | pd.Categorical) -> Axis | None:
    """None for an SSV that doesn't vary."""
    if isinstance(values, pd.Categorical):
        counts = values.value_counts()
        levels = sorted(counts[counts > 0].nlargest(CUTS).index)
        places = pd.Index(levels).get_indexer(values)
        axis = Axis(name, lag, np.where(places < 0, -1, 2 * places + 1), levels=tuple(levels))
        return axis if len(levels) > 1 else None
    known = np.sort(values[np.isfinite(values)])
    if not len(known) or known[0] == known[-1]:
        return None
    cuts = np.array(cut_points(known))
    below = np.searchsorted(cuts, values)
    codes = 2 * below + (cuts[np.minimum(below, len(cuts) - 1)] == values)
    return Axis(name, lag, np.where(np.isfinite(values), codes, -1), cuts=tuple(cuts.tolist()))


def cut_points(ordered: np.ndarray) -> list[float]:
    """The roundest figure in each fortieth of the sorted values."""
    shares = np.linspace(0.5, CUTS - 0.5, CUTS - 1) / CUTS
    marks = ordered[(shares * (len(ordered) - 1)).astype(int)]
    cuts: set[float] = set()
    for low, high in pairwise([ordered[0], *marks, ordered[-1]] if marks[0] == marks[-1] else marks):
        if low < high or low == float(f"{low:.{_PLAIN_DIGITS}g}"):
            cuts.add(roundest(float(low), float(high)))
        else:
            cuts.update(_either_side(float(low), ordered))
    return sorted(cuts)


def _either_side(value: float, ordered: np.ndarray) -> list[float]:
    """Round figures that fence in a much-repeated value which isn't round itself, such as 0.30000001."""
    below, above = ordered[ordered < value], ordered[ordered > value]
    neighbours = [*below[-1:], *above[:1]]
    return [roundest(*sorted((value, (value + float(other)) / 2))) for other in neighbours]


def roundest(low: float, high: float) -> float:
    """The figure from `low` to `high` with the fewest digits. A last digit of 5 is preferred to others."""
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    first = math.floor(math.log10(abs(middle))) + 1
    for exponent in range(first, first - 16, -1):
        for step in (10, 5):
            size = step * 10.0 ** (exponent - 1)
            figure = float(f"{round(middle / size) * step}e{exponent - 1}") if size else middle
            if low <= figure <= high:
                return figure
    return middle
