"""Giving back the room that a search spent on chance.

Where the best limits leave more rows than were asked for, the search goes on to cut off rows that are poor
for other SSVs' reasons, which only happen to fall on one side of a limit. That only costs coverage.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from igate.screening.window.boxes import Box, BoxSearch

_OWN_SHARE = 0.3
_CLEAR_CONTRAST = 5
"""In standard errors. It is high because the search picked the best of thousands of limits."""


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
