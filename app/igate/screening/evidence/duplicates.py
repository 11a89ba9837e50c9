"""Sensors that say the same thing: their levels agree, and so do their moves from row to row."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from igate.screening.evidence.blocks import in_blocks
from igate.screening.evidence.contrasts import line
from igate.screening.evidence.sensors import Sensors

_LEVELS, _MOVES = 0.95, 0.3
_MIN_SHARED_ROWS = 16
_MAX_ROWS = 5000
# Sketches of 192 numbers give a correlation to within some 0.07 near 0, and far better near 1.
_SKETCH = 192
_SKETCH_LEVELS, _SKETCH_MOVES = 0.8, 0.15
_COMPARED_AT_ONCE = 2048


def groups(sensors: Sensors, strongest_first: Sequence[int]) -> dict[int, int]:
    """For each sensor that is in a group, the group's strongest member, which every member resembles."""
    columns = np.array([column for column in strongest_first if not sensors.categorical[column]], int)
    if len(columns) < 2:
        return {}
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), len(sensors.rows))
    sketches = in_blocks(lambda block: _sketches(sensors.at(block), signs), columns, len(sensors.rows))
    levels, moves = np.concatenate(list(sketches), axis=1)
    leaders: dict[int, int] = {}
    for leader, others in sorted(_likely_pairs(levels, moves).items()):
        free = [other for other in columns[sorted(others)].tolist() if other not in leaders]
        if free and columns[leader] not in leaders:
            alike = [
                other
                for other, same in zip(free, _alike(sensors, columns[leader], free), strict=True)
                if same
            ]
            leaders |= dict.fromkeys([int(columns[leader]), *alike] if alike else [], int(columns[leader]))
    return leaders


def _sketches(scores: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Sums of rows with random signs, which keep the correlations between lines. Of unit length."""
    known = ~np.isnan(scores)
    levels = line(scores)
    levels -= known * (levels.sum(axis=1) / np.maximum(known.sum(axis=1), 1)).astype(np.float32)[:, None]
    moves = np.diff(levels, prepend=levels[:, :1])
    moves[:, 1:] *= known[:, 1:] & known[:, :-1] if known.mean() > 0.6 else True
    starts = np.unique(np.linspace(0, len(signs), _SKETCH, endpoint=False).astype(int))
    sketches = np.stack([np.add.reduceat(series * signs, starts, axis=1) for series in (levels, moves)])
    return sketches / np.maximum(np.linalg.norm(sketches, axis=-1, keepdims=True), 1e-9)


def _likely_pairs(levels: np.ndarray, moves: np.ndarray) -> dict[int, set[int]]:
    """For each line, the later lines whose sketches resemble its own."""
    pairs: dict[int, set[int]] = defaultdict(set)
    for part in _neighbourhoods(levels):
        likeness = np.triu(levels[part] @ levels[part].T, 1)
        firsts, seconds = np.nonzero(np.abs(likeness) > _SKETCH_LEVELS)
        together = (moves[part] @ moves[part].T)[firsts, seconds] * np.sign(
            likeness[firsts, seconds]
        ) > _SKETCH_MOVES
        firsts, seconds = part[firsts[together]], part[seconds[together]]
        for first, others in zip(
            np.unique(firsts), np.split(seconds, np.flatnonzero(np.diff(firsts)) + 1), strict=False
        ):
            pairs[int(first)].update(others.tolist())
    return pairs


def _neighbourhoods(levels: np.ndarray) -> list[np.ndarray]:
    """All lines or, where comparing every pair would take too long, the leaves of some random trees.

    Each split halves a set by the size of a random projection, which two near copies rarely differ in.
    """
    everything = np.arange(len(levels))
    if len(levels) <= _COMPARED_AT_ONCE:
        return [everything]
    rng = np.random.default_rng(0)
    leaves = []
    for _ in range(8):
        parts = [everything]
        while len(parts[0]) > _COMPARED_AT_ONCE // 4:
            sizes = np.abs(levels @ rng.standard_normal(levels.shape[1], np.float32))
            parts = [half for part in parts for half in np.array_split(part[np.argsort(sizes[part])], 2)]
        leaves += [np.sort(part) for part in parts]
    return leaves


def _alike(sensors: Sensors, leader: int, others: list[int]) -> np.ndarray:
    scores = sensors.at([leader, *others])
    scores = scores[:, ~np.isnan(scores[0])]
    moves = np.diff(scores)
    every = max(1, scores.shape[1] // _MAX_ROWS) if (sensors.distinct[leader] > 12) else 1
    levels = _correlations(scores[:, ::every])
    # One large joint step must not make two sensors that only drift together look like copies.
    limits = 3 * np.sqrt(np.mean(line(moves[:, ::every]) ** 2, axis=1, keepdims=True))
    together = _correlations(np.clip(moves[:, ::every], -limits, limits)) * np.sign(levels)
    return (np.abs(levels) >= _LEVELS) & (together >= max(_MOVES, 4 / np.sqrt(max(moves.shape[1], 25))))


def _correlations(lines: np.ndarray) -> np.ndarray:
    """Of the first line with each other one, on the rows that both have."""
    both = ~np.isnan(lines[1:]) & ~np.isnan(lines[0])
    counts = both.sum(axis=1)
    pair = [np.where(both, side, 0) for side in (lines[0], lines[1:])]
    x, y = (both * (side - (side.sum(axis=1) / np.maximum(counts, 1))[:, None]) for side in pair)
    correlations = np.vecdot(x, y) / np.maximum(np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)), 1e-9)
    return np.where(counts >= _MIN_SHARED_ROWS - 1, correlations, 0)
