"""The Tukey–Duckworth end count, and the control bands that its end runs give."""

from dataclasses import dataclass
from math import comb

import numpy as np


@dataclass(frozen=True, eq=False)
class EndCounts:
    count: np.ndarray
    """Averaged over the orders that tied values allow."""
    good_low: np.ndarray
    """Whether most of the count comes from BOB at the low end and WOW at the high end."""


def end_counts(bob: np.ndarray, wow: np.ndarray) -> EndCounts:
    """The sum, over which group is at the low end, of both expected end runs."""
    low, high = _End(bob, wow), _End(-bob, -wow)
    good_low = low.run(0, high) + high.run(1, low)
    good_high = low.run(1, high) + high.run(0, low)
    # Rounded, so that a count of exactly 6 isn't 5.999999999999999.
    return EndCounts(np.round(good_low + good_high, 10), good_low >= good_high)


class _End:
    """The low end of the sorted values of two groups."""

    def __init__(self, *groups: np.ndarray) -> None:
        self.groups = groups
        self.least = [group.min(axis=0) for group in groups]
        self.value = np.minimum(*self.least)
        self.at_least = [_count(group == least) for group, least in zip(groups, self.least, strict=True)]
        self.at_end = [n * (least == self.value) for n, least in zip(self.at_least, self.least, strict=True)]

    def run(self, own: int, far: "_End") -> np.ndarray:
        """The expected run of group `own` at this end, counted only when the other group holds the far end.

        The run covers every value below the other group's least. If g of its own and o of the other group
        tie there, it goes on for g / (o + 1) more on average. Where that tie is the far end too, one of
        the o is already placed there.
        """
        other = 1 - own
        stop = self.least[other]
        rivals = self.at_least[other] - (stop == -far.value)
        length = _count(self.groups[own] < stop) + _count(self.groups[own] == stop) / (rivals + 1)
        return length * far.at_end[other] / (far.at_end[0] + far.at_end[1])


def end_bands(bob: np.ndarray, wow: np.ndarray, good_low: np.ndarray) -> np.ndarray:
    """The ranges of the two end runs, of shape (4, ...): good from, good to, bad from, bad to.

    They never overlap, unless all values are equal.
    """
    lower, upper = np.where(good_low, bob, wow), np.where(good_low, wow, bob)
    low = np.stack(_low_run(lower, upper))
    high = -np.stack(_low_run(-upper, -lower)[::-1]) + 0.0
    return np.where(good_low, np.concatenate([low, high]), np.concatenate([high, low]))


def _low_run(own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A tied value where the run ends belongs to it if its group holds most of the tie, or has no other."""
    start, stop = own.min(axis=0), other.min(axis=0)
    end = np.where(own < stop, own, start).max(axis=0)
    return start, np.where(_count(own == stop) > _count(other == stop), stop, end)


def chance_of_count(at_least: int, group_size: int) -> float:
    """The exact chance of such a count for an SSV that has nothing to do with the target, without ties."""
    k = group_size
    # Between a low run of a and a high run of b, both shorter than k, the order is free but for the two
    # values that end the runs. The only other order with a count is complete separation.
    orders = sum(
        comb(2 * k - a - b - 2, k - a - 1) for a in range(1, k) for b in range(max(1, at_least - a), k)
    )
    return 2 * (orders + (at_least <= 2 * k)) / comb(2 * k, k)


def _count(mask: np.ndarray) -> np.ndarray:
    return mask.view(np.uint8).sum(axis=0, dtype=np.uint8)
