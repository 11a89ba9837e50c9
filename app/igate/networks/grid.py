"""Many classes of one profile, replaced by a few points on a grid of parameter values.

A pair's terms are smooth in β, so a polynomial through the 8 nearest grid values gives them to about nine
digits. Thousands of different degrees then cost as little as some sixty.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from igate.networks.network import Floats
from igate.networks.sweep import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SPACING = 0.2
_STENCIL = np.arange(-3, 5)
_LAGRANGE = np.linalg.inv(np.vander(_STENCIL - 0.5))
_FEWEST = 300


@dataclass(frozen=True, eq=False)
class Grid:
    points: Points
    interpolation: "csr_array | None" = None
    """Original points × grid points. None where a grid would save nothing, and `points` are the originals."""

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

        from scipy.sparse import csr_array

        # Where each place's β = 0 is, or would be, among the grid's points.
        origins = np.cumsum(lengths) - lengths - lowest
        columns = (np.repeat(origins, counts) + below).astype(int)[:, None] + _STENCIL
        shares = np.vander(fraction - 0.5, len(_STENCIL)) @ _LAGRANGE
        rows = np.arange(len(points) + 1) * len(_STENCIL)
        matrix = csr_array((shares.ravel(), columns.ravel(), rows), shape=(len(points), lengths.sum()))
        values = (np.arange(lengths.sum()) - np.repeat(origins, lengths)) * _SPACING
        return cls(Points(np.repeat(places, lengths), values, matrix.T @ points.weight), matrix)

    def gather(self, amounts: Floats) -> Floats:
        """Share out a row for each original point among the grid's points."""
        return amounts if self.interpolation is None else self.interpolation.T @ amounts

    def spread(self, values: Floats) -> Floats:
        """Interpolate a row for each of the grid's points to the original points."""
        return values if self.interpolation is None else self.interpolation @ values
