"""Normal scores: each value's rank, put on the scale of a standard normal variable."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import ndtri

_MISSING = 1e300
_RESOLUTION = 1 << 16
_GLANCE = 4096
_SLOW = 0.15
"""The mean squared move of scores whose correlation from row to row is 0.925."""


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Φ⁻¹((mid-rank − ½) / values known) along each line of a matrix, as float32. NaN stays NaN.

    Each value carries its own position in its last bits, because a sort is several times as fast as an
    argsort. Values that agree to some ten digits therefore count as tied.
    """
    lines, length = values.shape
    low_bits = (1 << length.bit_length()) - 1
    packed = np.fmin(values, _MISSING, order="C")
    np.maximum(packed, -_MISSING, out=packed)
    known = np.count_nonzero(packed < _MISSING, axis=1)
    packed += 0.0  # so that −0 ties with 0
    bits = packed.view(np.int64)
    bits &= ~low_bits
    bits |= np.arange(length)
    packed.sort(axis=1)
    positions = bits & low_bits
    positions += np.arange(lines)[:, None] * length
    bits &= ~low_bits
    scores = np.empty((lines, length), np.float32)
    scores.reshape(-1)[positions.reshape(-1)] = _of_sorted(bits, known)
    return scores


def scores_within(values: np.ndarray, groups: Sequence[np.ndarray]) -> np.ndarray:
    """The scores of series in time order, within each group of positions. The groups cover every position."""
    if len(groups) == 1:
        return _series_scores(values)
    scores = np.empty(values.shape, np.float32)
    for members in groups:
        scores[:, members] = _series_scores(values[:, members])
    return scores


def _series_scores(values: np.ndarray) -> np.ndarray:
    """Normal scores, except that a very slow series is only standardised, if that keeps its moves more even.

    Its ranks crowd wherever it happened to linger, which would turn steady moves into noise.
    """
    scores = normal_scores(values)
    moves = np.diff(scores[:, :_GLANCE])
    for line in np.flatnonzero(np.nansum(moves * moves, axis=1) < _SLOW * moves.shape[1]):
        known = ~np.isnan(scores[line])
        ranked, plain = scores[line, known], values[line, known]
        steps = np.diff(ranked)
        if np.count_nonzero(steps) > max(30, len(steps) / 4) and steps @ steps < _SLOW * len(steps):
            plain = plain / np.abs(plain).max()
            if _unevenness(np.diff(plain)) < 0.95 * _unevenness(steps):
                scores[line, known] = (plain - plain.mean()) / plain.std()
    return scores


def _unevenness(moves: np.ndarray) -> float:
    return float(moves @ moves / np.abs(moves).sum() ** 2)


def carry_over_gaps(scores: np.ndarray) -> None:
    """Fill a gap with the nearest known value, as far as the line's correlation with it stays above ½.

    A gap left open in a slow sensor would read as a jump to its mean and back, and drown its real moves.
    """
    length = scores.shape[1]
    flat = scores.reshape(-1)
    gaps = np.flatnonzero(np.isnan(flat))
    if not len(gaps):
        return
    line = gaps // length
    first = np.append(True, (np.diff(gaps) > 1) | (np.diff(line) > 0))
    run = np.cumsum(first) - 1
    before, after = gaps[first][run] - 1, gaps[np.append(first[1:], True)][run] + 1
    back = np.where(before >= line * length, gaps - before, 2 * length)
    ahead = np.where(after < (line + 1) * length, after - gaps, 2 * length)
    distance = np.minimum(back, ahead)
    flat[gaps] = flat.take(np.where(back <= ahead, before, after), mode="clip")
    known = length - np.bincount(line, minlength=len(scores))
    flat[gaps[distance > _reach(scores, known)[line]]] = np.nan


def _reach(filled: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Over how many rows each line's correlation halves, judged from its steps between known values."""
    length = filled.shape[1]
    steps = filled[:, 1:] - filled[:, :-1]
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = np.vecdot(filled, filled) / length - filled.mean(axis=1) ** 2
        correlation = 1 - np.vecdot(steps, steps) / (2 * known * variance)
        reach = length / known * np.log(0.5) / np.log(np.minimum(correlation, 0.95))
    return np.where(correlation > 3 / np.sqrt(np.maximum(known, 1)), reach, 0)


def _of_sorted(keys: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The scores of sorted lines, end to end. The missing values are each line's last run of equal keys."""
    lines, length = keys.shape
    new = np.ones((lines, length), bool)
    np.not_equal(keys[:, 1:], keys[:, :-1], out=new[:, 1:])
    edges = np.append(np.flatnonzero(new), new.size)
    runs = np.diff(np.searchsorted(edges, np.arange(lines + 1) * length))
    middles = edges[1:] + edges[:-1] - (2 * length * np.arange(lines)).repeat(runs)
    places = middles * (_RESOLUTION / 2 / np.maximum(known, 0.1)).repeat(runs)
    return _quantiles().take(places.astype(np.intp), mode="clip").repeat(np.diff(edges))


@cache
def _quantiles() -> np.ndarray:
    """With NaN after the last one, for the ranks past the known values."""
    return np.append(ndtri((np.arange(_RESOLUTION) + 0.5) / _RESOLUTION), np.nan).astype(np.float32)
