"""The ways in which an SSV might act on the target, each with its share of the error rate."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np


@dataclass(frozen=True)
class Contrast:
    share: float
    of: Callable[[np.ndarray], np.ndarray]
    """From lines of Sensors to float32 lines, with 0 where a value is missing."""
    coarse: bool = False
    """Whether it is 0 or 1, and changes only at tenths of a score."""


def line(scores: np.ndarray) -> np.ndarray:
    # Through the bits, because NaN times 0 is NaN, and np.where takes twice as long.
    return (scores.view(np.int32) * (scores == scores)).view(np.float32)


def square(scores: np.ndarray) -> np.ndarray:
    return np.square(line(scores))


def _step(share: float, edge: float) -> Contrast:
    return Contrast(share, lambda scores: (scores > edge).astype(np.float32), coarse=True)


def _window(share: float, low: float, high: float) -> Contrast:
    return Contrast(share, lambda scores: ((scores > low) & (scores <= high)).astype(np.float32), coarse=True)


NUMERIC = (
    Contrast(0.48, line),
    Contrast(0.18, square),
    _step(0.05, 0.0),
    *(
        _step(share, side * edge)
        for share, edge in ((0.06, 0.5), (0.035, 1.0), (0.015, 1.6), (0.005, 2.3))
        for side in (-1, 1)
    ),
    *(_window(0.02, middle - 0.6, middle + 0.6) for middle in (-0.6, 0.0, 0.6)),
)
TWO_VALUED = (Contrast(1.0, line),)


def among(levels: np.ndarray, share: float = 1.0) -> Contrast:
    return Contrast(share, lambda codes: np.isin(codes, levels).astype(np.float32))


def commonest(codes: np.ndarray, most: int) -> np.ndarray:
    """A category's most common levels, but never all of them: the last one is what the others leave."""
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp))
    return np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts) - 1)]


def level_splits(codes: np.ndarray, weights: np.ndarray) -> list[Contrast]:
    """The most promising few of all the ways to split a category's levels in two.

    Half of the error rate goes to one level against the rest, and half to the larger splits, equally for
    each size. `weights` has a line for each stratum.
    """
    known = ~np.isnan(codes)
    codes = codes[known].astype(np.intp)
    counts = np.bincount(codes)
    levels = np.flatnonzero(counts)
    if len(levels) < 2:
        return [among(levels)]
    sums = np.array([np.bincount(codes, part[known])[levels] for part in weights])
    counts = counts[levels]
    sums -= np.outer(sums.sum(axis=1), counts / counts.sum())
    singles = np.argsort(-(sums**2).sum(axis=0) / counts, kind="stable")[: 3 if len(levels) > 2 else 1]
    splits = [levels[[single]] for single in singles]
    if len(levels) > 3:
        rising = np.argsort(sums.sum(axis=0) / counts, kind="stable")
        below = np.cumsum(counts[rising])[1:-2]
        gaps = np.cumsum(sums.sum(axis=0)[rising])[1:-2] ** 2 / (below * (counts.sum() - below))
        splits += [levels[rising[: cut + 2]] for cut in np.argsort(-gaps, kind="stable")[:3]]
    return [among(split, _split_share(len(split), len(levels))) for split in splits]


def _split_share(size: int, levels: int) -> float:
    size = min(size, levels - size)
    ways = comb(levels, size) / (2 if 2 * size == levels else 1)
    if levels <= 3:
        return 1 / ways
    return 0.5 / ways / (1 if size == 1 else levels // 2 - 1)
