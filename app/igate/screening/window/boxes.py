"""The search for the box of codes whose rows have the highest mean.

It maximises  gain × coverage^a,  one limit at a time, while `a` falls from 5 towards 0. The box then shrinks
on all sides at once, as far as the least coverage allows, and no limit takes all the room for itself.

A box that was hardly met in some part of the history is a season or a campaign as much as a setting, and
is often out of reach later on. It has to gain more to win.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from igate.screening.window.axes import Axis

Box = dict[int, tuple[int, int]]
"""The first and last code admitted, by the axis' place."""

# At the end, twice the coverage is worth 3% of the gain, and each end of a limit must earn 1.5%.
_EXPONENTS = (5, 3.5, 2.5, 1.8, 1.35, 1, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2, 0.1, 0.04)
_END_COST = 0.985
_MAX_SWEEPS = 6
_PARTS = np.array([0.3, 0.3, 0.3, 0.1], dtype=np.float32)
"""The history's parts, as shares of its rows. The last is the plant as it runs now."""
# A box loses up to this much of its merit where a part has less than that share of the least coverage.
_UNSTEADY_COST = 0.25
_STEADY_SHARE = 0.4


class BoxSearch:
    def __init__(
        self, axes: Sequence[Axis], groups: Sequence[str], value: np.ndarray, max_limits: int
    ) -> None:
        """`value` has mean 0. Of the axes with equal `groups`, at most one gets a limit."""
        self.axes, self.value, self.max_limits = axes, value, max_limits
        self.rivals = np.equal.outer(np.array(groups), np.array(groups))
        self.parts = np.searchsorted(_PARTS.cumsum()[:-1] * len(value), np.arange(len(value)), side="right")
        # Each row counts into one slot of each axis. An axis' first slot collects its missing values.
        self.width = max(axis.top for axis in axes) + 2
        self.slots = np.column_stack([axis.codes + 1 + place * self.width for place, axis in enumerate(axes)])
        self.slots += self.parts[:, None] * len(axes) * self.width
        # Every limit that can be tried, and the two running sums whose difference is its own.
        limits = [(place, *_ranges(axis)) for place, axis in enumerate(axes)]
        self.places, self.firsts, self.lasts, ends = np.hstack(
            [np.broadcast_arrays(*each) for each in limits]
        )
        self.discounts = _END_COST**ends
        self.below = self.places * self.width + self.firsts
        self.through = self.places * self.width + self.lasts + 1
        self._tables: dict[frozenset, tuple[np.ndarray, np.ndarray]] = {}
        self._extended: dict[tuple, Box] = {}

    def path(self, least_rows: int) -> list[Box]:
        """A box for each exponent, from wide to narrow."""
        boxes: list[Box] = [{}]
        for exponent in _EXPONENTS:
            boxes.append(self._settle(boxes[-1], least_rows, exponent))
        return boxes

    def best(self, least_rows: int, starts: Sequence[Box], *, thorough: bool) -> Box:
        """The best box found with at least `least_rows`, from the two narrowest `starts` that have enough."""
        sizes = [int(self.mask(start).sum()) for start in starts]
        roomy = {size: start for size, start in zip(sizes, starts, strict=True) if size >= least_rows}
        boxes = [self._finish(roomy[size], least_rows) for size in sorted(roomy)[:2]]
        merit = partial(self._merit, least_rows=least_rows)
        box = max(boxes, key=merit, default={})
        for place in list(box) if thorough else []:
            for start in self._loosened(box, place):
                box = max(box, self._finish(start, least_rows), key=merit)
        return box

    def mask(self, box: Box) -> np.ndarray:
        mask = np.ones(len(self.value), dtype=bool)
        for place, (first, last) in box.items():
            mask &= (self.axes[place].codes >= first) & (self.axes[place].codes <= last)
        return mask

    def _merit(self, box: Box, least_rows: int) -> float:
        mask = self.mask(box)
        counts = np.bincount(self.parts[mask], minlength=len(_PARTS))
        ends = sum((first > 0) + (last < self.axes[place].top) for place, (first, last) in box.items())
        return float(_merits(self.value @ mask, counts, least_rows, _EXPONENTS[-1]) * _END_COST**ends)

    def _loosened(self, box: Box, place: int) -> list[Box]:
        """Boxes in which one limit has given up room for the others to take, and is tried again last."""
        if place not in box:
            return []
        (first, last), others = box[place], _without(box, place)
        wider = [(max(first - codes, 0), min(last + codes, self.axes[place].top)) for codes in (4, 12)]
        return [others, *({**others, place: ends} for ends in wider)]

    def _finish(self, box: Box, least_rows: int) -> Box:
        return self._settle(box, least_rows, _EXPONENTS[-1])

    def _settle(self, box: Box, least_rows: int, exponent: float) -> Box:
        """Replace each limit by the best one given the others, and fill free places, until none changes."""
        for _ in range(_MAX_SWEEPS):
            before = box
            for place in [*box, *[-1] * (self.max_limits - len(box))]:
                others = _without(box, place)
                key = (frozenset(others.items()), least_rows, exponent)
                if key not in self._extended:
                    self._extended[key] = self._extend(others, least_rows, exponent)
                box = self._extended[key]
            if box == before:
                break
        return box

    def _extend(self, box: Box, least_rows: int, exponent: float) -> Box:
        """`box` with the best further limit, if any is worth its cost."""
        sums, counts = self._table(box)
        whole, all_rows = self.width - 1, counts.sum(axis=0)
        as_is = max(float(_merits(sums[whole], counts[:, whole], least_rows, exponent)), 0)
        totals = (sums[self.through] - sums[self.below]) * self.discounts
        free = ~self.rivals[list(box)].any(axis=0)
        # Few limits leave enough rows and could win at all: only those are weighed in full.
        most_weight = max(float(rows) ** (exponent - 1) for rows in (least_rows, max(all_rows[whole], 1)))
        tried = np.flatnonzero(
            (totals * most_weight > as_is)
            & (all_rows[self.through] - all_rows[self.below] >= least_rows)
            & free[self.places]
        )
        rows = counts.take(self.through[tried], axis=1) - counts.take(self.below[tried], axis=1)
        merits = _merits(totals[tried], rows, least_rows, exponent)
        if merits.max(initial=0) <= as_is:
            return box
        best = tried[merits.argmax()]
        return {**box, int(self.places[best]): (int(self.firsts[best]), int(self.lasts[best]))}

    def _table(self, box: Box) -> tuple[np.ndarray, np.ndarray]:
        """Over the rows in `box`, along each axis' slots: running sums, and each part's running counts."""
        key = frozenset(box.items())
        if key not in self._tables:
            mask = self.mask(box)
            slots, shape = self.slots[mask].ravel(), (len(_PARTS), len(self.axes), self.width)
            size = len(_PARTS) * len(self.axes) * self.width
            sums = np.bincount(slots, np.repeat(self.value[mask], len(self.axes)), size).reshape(shape)
            counts = np.bincount(slots, None, size).reshape(shape).cumsum(axis=2, dtype=np.float32)
            self._tables[key] = sums.sum(axis=0).cumsum(axis=1).ravel(), counts.reshape(len(_PARTS), -1)
        return self._tables[key]


def _ranges(axis: Axis) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first code, the last code and the number of closed ends of each limit on an axis."""
    marks = np.arange(1, axis.top, 2)
    if axis.levels:
        return np.zeros_like(marks[:-1]), marks[:-1], np.ones_like(marks[:-1])
    firsts, lasts = (grid.ravel() for grid in np.meshgrid([0, *marks], [*marks, axis.top]))
    ends = (firsts > 0).astype(int) + (lasts < axis.top)
    valid = (firsts <= lasts) & (ends > 0)
    return firsts[valid], lasts[valid], ends[valid]


def _merits(totals: np.ndarray, counts: np.ndarray, least_rows: int, exponent: float) -> np.ndarray:
    """From boxes' summed values, and their rows in each part along the first axis."""
    rows = counts.sum(axis=0)
    steady = np.minimum(
        (counts / _PARTS.reshape(-1, *[1] * rows.ndim)).min(axis=0) / (_STEADY_SHARE * least_rows), 1
    )
    kept = (1 - _UNSTEADY_COST + _UNSTEADY_COST * steady) * (rows >= least_rows)
    return totals * np.maximum(rows, 1) ** (exponent - 1) * kept


def _without(box: Box, place: int) -> Box:
    return {other: ends for other, ends in box.items() if other != place}
