"""Giving back the room that a search spent on chance.

Where the best limits leave more rows than were asked for, the search goes on to cut off rows that are poor
for other SSVs' reasons, which only happen to fall on one side of a limit. That only costs coverage.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from igate.screening.rows import Rows
from igate.screening.window.boxes import Box, BoxSearch
from igate.screening.window.measuring import advantage, inside_all
from igate.screening.window.results import Option

_ERRORS_PER_DOUBLING, _MOST_GIVEN_UP, _LEEWAY = 1.5, 0.2, 0.04
_OWN_SHARE = 0.3
_CLEAR_CONTRAST = 5
"""In standard errors. It is high because the search picked the best of thousands of limits."""


def simplest(options: Sequence[Option], rows: Rows, sample: np.ndarray, value: np.ndarray) -> Option:
    """The widest option that the last beats by no more than chance, without limits that add nothing.

    The smoothed `value` of the `sample` must agree, since drift can make any rows look good.
    """
    better, tightest = advantage(rows), options[-1]
    noise = float(np.std(np.diff(better))) / math.sqrt(2)

    def smoothed(option: Option) -> float:
        mask = inside_all(option.limits, rows)[sample]
        return float(value @ mask / max(mask.sum(), 1))

    def as_good(option: Option, than: Option) -> bool:
        error = noise * math.sqrt((1 / than.coverage - 1 / option.coverage) / len(better))
        chance = _ERRORS_PER_DOUBLING * math.log2(option.coverage / than.coverage) * error
        kept = 1 - min(chance / than.gain, _MOST_GIVEN_UP)
        return option.gain >= kept * than.gain and smoothed(option) >= (kept - _LEEWAY) * smoothed(than)

    chosen = next((option for option in options if as_good(option, tightest)), tightest)
    while len(chosen.limits) > 1:
        mask = inside_all(chosen.limits[:-1], rows)
        shorter = Option(chosen.limits[:-1], float(mask.mean()), float(better[mask].mean()))
        if not as_good(shorter, chosen):
            break
        chosen = shorter
    return chosen


def widened(search: BoxSearch, box: Box, effects: Sequence[np.ndarray]) -> Box:
    """`effects` holds, for each axis, its own modelled effect on each row."""
    for place in list(box):
        for side in (0, 1):
            inside = search.mask(box)
            for wider in _wider(box, place, side, search.axes[place].top) if place in box else ():
                if wider and _by_chance(search.value, effects[place], inside, search.mask(wider) & ~inside):
                    box = wider
                    break
    return box


def _wider(box: Box, place: int, side: int, top: int) -> Iterator[Box]:
    """The box with one end opened, and then with that end moved out less and less far."""
    first, last = box[place]
    moves = [(end, last) for end in (0, *range(1, first, 2))] if side == 0 else []
    moves += [(first, end) for end in (top, *range(top - 1, last, -2))] if side == 1 else []
    for ends in moves:
        if ends != (first, last):
            yield {at: kept for at, kept in {**box, place: ends}.items() if at != place or ends != (0, top)}


def _by_chance(value: np.ndarray, effect: np.ndarray, inside: np.ndarray, added: np.ndarray) -> bool:
    """Whether the added rows are worse neither clearly, nor through the SSV's own effect."""
    if not added.any():
        return False
    contrast, own = (each[inside].mean() - each[added].mean() for each in (value, effect))
    error = value[inside].std() * np.sqrt(1 / inside.sum() + 1 / added.sum())
    return bool(own < _OWN_SHARE * contrast and contrast < _CLEAR_CONTRAST * error)
