"""The search for the box of codes whose rows have the highest mean.

It maximises  gain × coverage^a,  one limit at a time, while `a` falls from 1 towards 0. The box then shrinks
on all sides at once, as far as the least coverage allows, and no limit takes all the room for itself.
"""

from collections.abc import Sequence

import numpy as np

from igate.screening.window.axes import Axis

Box = dict[int, tuple[int, int]]
"""The first and last code admitted, by the axis' place."""

_EXPONENTS = (1.0, 0.7, 0.5, 0.35, 0.2, 0.1)
# At the end, twice the coverage is worth 3% of the gain, and each end of a limit must earn 1.5%.
_LAST_EXPONENT = 0.04
_END_COST = 0.985
_MAX_SWEEPS = 6


class BoxSearch:
    def __init__(
        self, axes: Sequence[Axis], groups: Sequence[str], value: np.ndarray, max_limits: int
    ) -> None:
        """`value` has mean 0. Of the axes with equal `groups`, at most one gets a limit."""
        self.max_limits = max_limits
        self.value = value
        self.tops = np.array([axis.top for axis in axes])
        self.rivals = np.equal.outer(np.array(groups), np.array(groups))
        self.codes = [axis.codes for axis in axes]
        self.width = int(self.tops.max()) + 2
        # Slot 0 of each axis collects its missing values.
        self.slots = np.column_stack([axis.codes + 1 + place * self.width for place, axis in enumerate(axes)])
        self.firsts = np.array([0, *range(1, self.width - 1, 2)])
        self.lasts = np.array([*range(1, self.width - 1, 2), self.width - 2])
        self.discounts = np.array([self._discounts(axis) for axis in axes])
        self._tables: dict[frozenset, tuple[np.ndarray, np.ndarray]] = {}

    def best(self, least_rows: int, starts: Sequence[Box] = (), *, thorough: bool = True) -> Box:
        """The best box found with at least `least_rows`, from nothing and from each of `starts`."""
        boxes = [self._shrink({}, least_rows, _EXPONENTS if thorough or not starts else ())]
        boxes += [self._shrink(start, least_rows, _EXPONENTS[3:]) for start in starts]
        box = max(boxes, key=self._merit)
        for place in list(box) if thorough else []:
            for start in self._loosened(box, place):
                box = max(box, self._shrink(start, least_rows, ()), key=self._merit)
        return box

    def mask(self, box: Box) -> np.ndarray:
        mask = np.ones(len(self.value), dtype=bool)
        for place, (first, last) in box.items():
            mask &= (self.codes[place] >= first) & (self.codes[place] <= last)
        return mask

    def _discounts(self, axis: Axis) -> np.ndarray:
        """First × last: what is left of a merit after paying for the limit's ends. 0 rules a range out."""
        lower, upper = self.firsts[:, None] > 0, self.lasts[None, :] < axis.top
        allowed = (self.firsts[:, None] <= np.minimum(self.lasts[None, :], axis.top)) & (lower | upper)
        if axis.levels:
            allowed &= ~lower & (self.lasts[None, :] < axis.top - 1)
        return np.where(allowed, _END_COST ** (lower.astype(int) + upper), 0).astype(np.float32)

    def _merit(self, box: Box, exponent: float = _LAST_EXPONENT) -> float:
        mask = self.mask(box)
        ends = sum(int(first > 0) + int(last < self.tops[place]) for place, (first, last) in box.items())
        return float(self.value @ mask * max(mask.sum(), 1) ** (exponent - 1) * _END_COST**ends)

    def _loosened(self, box: Box, place: int) -> list[Box]:
        """Boxes in which one limit has given up room for the others to take, and is tried again last."""
        if place not in box:
            return []
        (first, last), others = box[place], _without(box, place)
        wider = [(max(first - codes, 0), min(last + codes, int(self.tops[place]))) for codes in (4, 12)]
        return [others, *({**others, place: ends} for ends in wider)]

    def _shrink(self, box: Box, least_rows: int, exponents: Sequence[float]) -> Box:
        for exponent in (*exponents, _LAST_EXPONENT):
            for _ in range(_MAX_SWEEPS):
                before = box
                for place in [*box, *[-1] * (self.max_limits - len(box))]:
                    box = self._replace(_without(box, place), least_rows, exponent)
                if box == before:
                    break
        return box

    def _replace(self, others: Box, least_rows: int, exponent: float) -> Box:
        """`others` with the best further limit, if any is worth its cost."""
        sums, counts = self._table(others)
        totals = sums[:, None, self.lasts + 1] - sums[:, self.firsts, None]
        rows = counts[:, None, self.lasts + 1] - counts[:, self.firsts, None]
        merits = (
            totals * np.maximum(rows, 1) ** np.float32(exponent - 1) * self.discounts * (rows >= least_rows)
        )
        merits[self.rivals[list(others)].any(axis=0)] = 0
        place, first, last = np.unravel_index(np.argmax(merits), merits.shape)
        box = {**others, int(place): (int(self.firsts[first]), int(min(self.lasts[last], self.tops[place])))}
        as_is = sums[0, -1] * max(counts[0, -1], 1) ** (exponent - 1)
        return box if merits[place, first, last] > max(as_is, 0) else others

    def _table(self, box: Box) -> tuple[np.ndarray, np.ndarray]:
        """Axes × codes: running sums and counts over the rows in `box`, starting from the missing values."""
        key = frozenset(box.items())
        if key not in self._tables:
            mask = self.mask(box)
            slots, axes = self.slots[mask].ravel(), len(self.codes)
            sums, counts = (
                np.bincount(slots, weights, axes * self.width).reshape(axes, -1).cumsum(axis=1)
                for weights in (np.repeat(self.value[mask], axes), None)
            )
            self._tables[key] = sums.astype(np.float32), counts.astype(np.float32)
        return self._tables[key]


def _without(box: Box, place: int) -> Box:
    return {other: ends for other, ends in box.items() if other != place}
