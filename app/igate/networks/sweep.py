"""Sums over pairs, a cache-sized tile at a time. Nearly all of a large fit's time is spent here."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np

from igate.networks.design import Design
from igate.networks.network import Floats, Ints

_HEIGHT = 100
_TILE_VALUES = 1_000_000
_BATCH = 128
_THREADS = min(8, os.cpu_count() or 1)
# e^300 is certainty, and still leaves room to multiply.
_HIGHEST_LOG_ODDS = 300.0

Tile = tuple[slice, slice]
Result = TypeVar("Result")
_scratch = threading.local()


@dataclass(frozen=True, eq=False)
class Points:
    """Each point stands for `weight` nodes of one place (see `Classes`) that have the parameter `value`."""

    place: Ints
    value: Floats
    weight: Floats

    def __len__(self) -> int:
        return len(self.place)

    def __add__(self, other: "Points") -> "Points":
        return Points(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True, eq=False)
class Sums:
    """With x = [1 Z], p a pair's probability and v = p(1 − p)."""

    softplus: float
    """Σ log(1 + e^η)."""
    totals: Floats
    """A row Σ p·x, and under it the matrix Σ v·x·xᵀ."""
    margins: Floats
    """A column for each point: Σ p, and under it Σ v·x, over the pairs of one of its nodes."""

    def __sub__(self, other: "Sums") -> "Sums":
        return Sums(self.softplus - other.softplus, self.totals - other.totals, self.margins - other.margins)


class Sweeper:
    """Sums over the pairs of points. A node's pair with itself is counted too (by half, if undirected)."""

    def __init__(self, design: Design, sides: int, pulse: Callable[[], None]) -> None:
        self._design, self._sides, self._pulse = design, sides, pulse
        self._area = _TILE_VALUES // (2 * max(design.width, 3) + 1)
        self._pool = ThreadPoolExecutor(_THREADS)

    def close(self) -> None:
        self._pool.shutdown()

    def sums(self, theta: Floats, inner: Points, outer: Points | None = None) -> Sums:
        """Over the pairs with an end in `inner`, whose other end is in either. Margins: inner, then outer."""
        points = inner if outer is None else inner + outer
        width = self._design.width
        softplus, totals, margins = 0.0, np.zeros((1 + width, width)), np.zeros((1 + width, len(points)))
        tiles = self.tiles(inner, outer)
        for (rows, columns), parts in self.map(lambda tile: self._tile_sums(theta, points, tile), tiles):
            share = 0.5 if rows == columns else 1.0
            softplus += share * parts[0]
            totals += share * parts[1]
            margins[:, rows] += share * parts[2]
            margins[:, columns] += share * parts[3]
        return Sums(softplus, totals, margins)

    def variances(self, theta: Floats, points: Points, tile: Tile) -> Floats:
        """p(1 − p) for each pair of a tile."""
        memory = _layers(len(theta), tile)
        self._odds(theta, points, tile, memory[0], memory[1:])
        return memory[0] / (1 + memory[0]) ** 2

    def tiles(self, inner: Points, outer: Points | None = None) -> Iterator[Tile]:
        """Cover the pairs of `sums`. A tile whose rows are its columns holds each pair twice."""
        first = self._by_side(inner, 0)
        if self._sides == 1:
            for band in _cut(first[0], _HEIGHT):
                yield band, band
                yield from self._rectangle(range(band.start, band.stop), range(band.stop, first[0].stop))
        else:
            yield from self._rectangle(*first)
        if outer is not None:
            second = self._by_side(outer, len(inner))
            yield from self._rectangle(first[0], second[-1])
            if self._sides == 2:
                yield from self._rectangle(second[0], first[1])

    def map(self, work: Callable[[Tile], Result], tiles: Iterable[Tile]) -> Iterator[tuple[Tile, Result]]:
        """Work through tiles on all cores. The order is kept, so that sums come out the same every time."""
        tiles = iter(tiles)
        while batch := list(islice(tiles, _BATCH)):
            self._pulse()
            results = self._pool.map(work, batch) if len(batch) > 2 else map(work, batch)
            yield from zip(batch, results, strict=True)

    def _rectangle(self, rows: range, columns: range) -> Iterator[Tile]:
        if rows and columns:
            for band in _cut(rows, max(_HEIGHT, self._area // len(columns))):
                yield from (
                    (band, piece) for piece in _cut(columns, 1 + self._area // (band.stop - band.start))
                )

    def _by_side(self, points: Points, offset: int) -> list[range]:
        ends = offset + np.searchsorted(points.place, np.arange(self._sides + 1) * self._design.profiles)
        return [range(*side) for side in pairwise(ends.tolist())]

    def _odds(self, theta: Floats, points: Points, tile: Tile, out: Floats, covariates: Floats) -> float:
        """Write a tile's e^η and Z. η is cut where e^η would overflow; returns the sum of the cuts."""
        (rows, columns), profiles = tile, self._design.profiles
        self._design.fill(points.place[rows] % profiles, points.place[columns] % profiles, covariates)
        of_rows, of_columns = points.value[rows, None] + theta[0], points.value[columns]
        if not theta[1:].any() and max(of_rows.max(), of_columns.max()) < _HIGHEST_LOG_ODDS / 2:
            np.multiply(np.exp(of_rows), np.exp(of_columns), out=out)
            return 0.0
        np.dot(theta[1:], covariates.reshape(len(covariates), out.size), out=out.reshape(-1))
        out += of_rows
        if of_columns.any():
            out += of_columns
        cut = 0.0
        if out.max() > _HIGHEST_LOG_ODDS:
            cut = float(points.weight[rows] @ np.maximum(out - _HIGHEST_LOG_ODDS, 0) @ points.weight[columns])
            np.minimum(out, _HIGHEST_LOG_ODDS, out=out)
        np.exp(out, out=out)
        return cut

    def _tile_sums(self, theta: Floats, points: Points, tile: Tile) -> tuple[float, Floats, Floats, Floats]:
        memory = _layers(2 * len(theta) + 1, tile)
        odds, covariates, layers = memory[0], memory[1 : len(theta)], memory[len(theta) :]
        cut = self._odds(theta, points, tile, odds, covariates)
        down, across = points.weight[tile[0]], points.weight[tile[1]]
        chance, variance = layers[:2]
        np.add(odds, 1, out=variance)
        np.divide(odds, variance, out=chance)
        softplus = cut + _sum_of_logs(variance, down, across, odds)
        np.divide(chance, variance, out=variance)
        np.multiply(covariates, variance, out=layers[2:])
        by_row, by_column = layers @ across, down @ layers
        totals = np.empty((len(layers), len(layers) - 1))
        totals[:, 0] = by_row @ down
        if len(covariates):
            _weigh(covariates, down, across)
            totals[:, 1:] = layers.reshape(len(layers), -1) @ covariates.reshape(len(covariates), -1).T
        return softplus, totals, by_row, by_column


def _sum_of_logs(values: Floats, down: Floats, across: Floats, room: Floats) -> float:
    """Σ down·across·log(values). Where rows count once or not at all, a column needs only one logarithm."""
    if np.array_equal(down, down > 0):
        values[down == 0] = 1
        with np.errstate(over="ignore"):
            products = values.prod(axis=0)
        if np.isfinite(products).all():
            return np.log(products) @ across
    return float(down @ np.log(values, out=room) @ across)


def _weigh(layers: Floats, down: Floats, across: Floats) -> None:
    """Multiply by the weights, which with pair covariates are nearly all 1."""
    for view, weights in ((layers, down), (layers.transpose(0, 2, 1), across)):
        others = np.flatnonzero(weights != 1)
        if 8 * len(others) > len(weights):
            view *= weights[:, None]
        elif len(others):
            view[:, others] *= weights[others, None]


def _layers(count: int, tile: Tile) -> Floats:
    """Reused memory: asking the system for new pages would cost more than the arithmetic."""
    shape = [part.stop - part.start for part in tile]
    size = count * shape[0] * shape[1]
    if len(getattr(_scratch, "memory", ())) < size:
        _scratch.memory = np.empty(2 * size)
    return _scratch.memory[:size].reshape(count, *shape)


def _cut(span: range, longest: int) -> list[slice]:
    pieces = -(-len(span) // longest)
    ends = [span.start + len(span) * piece // max(pieces, 1) for piece in range(pieces + 1)]
    return [slice(*piece) for piece in pairwise(ends)]
