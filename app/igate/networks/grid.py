"""Many classes of one profile, replaced by a few points on a grid of parameter values.

A pair's terms are smooth in β, so a polynomial through the 8 nearest grid values gives them to about nine
digits. Thousands of different degrees then cost as little as some sixty.
"""

from dataclasses import dataclass

import numpy as np

from igate.networks.network import Floats, Ints
from igate.networks.sweep import Points

_SPACING = 0.2
_STENCIL = np.arange(-3, 5)
_LAGRANGE = np.linalg.inv(np.vander(_STENCIL - 0.5))
_FEWEST = 300


@dataclass(frozen=True, eq=False)
class Grid:
    points: Points
    neighbours: Ints | None = None
    """A column for each original point: the grid's points around it.

    None where a grid would save nothing, and `points` are the originals.
    """
    shares: Floats | None = None
    """The neighbours' weights in the interpolation."""

    @classmethod
    def over(cls, points: Points) -> "Grid":
        if len(points) < _FEWEST:
            return cls(points)
        below, fraction = np.divmod(points.value / _SPACING, 1)
        places, starts, counts = np.unique(points.place, return_index=True, return_counts=True)
        lowest = np.minimum.reduceat(below, starts) + _STENCIL[0]
        lengths = (np.maximum.reduceat(below, starts) + _STENCIL[-1] + 1 - lowest).astype(int)
        if 2 * lengths.sum() > len(points):
            return cls(points)
        # Where each place's β = 0 is, or would be, among the grid's points.
        origins = np.cumsum(lengths) - lengths - lowest
        neighbours = (np.repeat(origins, counts) + below).astype(int) + _STENCIL[:, None]
        shares = _LAGRANGE.T @ np.vander(fraction - 0.5, len(_STENCIL)).T
        values = (np.arange(lengths.sum()) - np.repeat(origins, lengths)) * _SPACING
        weights = np.bincount(neighbours.ravel(), (shares * points.weight).ravel()).astype(float)
        return cls(Points(np.repeat(places, lengths), values, weights), neighbours, shares)

    def gather(self, amounts: Floats) -> Floats:
        """Share out a row for each original point among the grid's points."""
        if self.neighbours is None:
            return amounts
        return np.column_stack(
            [np.bincount(self.neighbours.ravel(), (self.shares * a).ravel()) for a in amounts.T]
        )

    def spread(self, values: Floats) -> Floats:
        """Interpolate a row for each of the grid's points to the original points."""
        if self.neighbours is None:
            return values
        return np.column_stack(
            [(self.shares * column.take(self.neighbours)).sum(axis=0) for column in values.T]
        )
