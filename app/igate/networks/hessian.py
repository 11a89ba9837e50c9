"""The Hessian of L in the awake classes and θ: products with it, and linear systems in it."""

from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from igate.networks.likelihood import Expansion, Likelihood
from igate.networks.network import Flags, Floats
from igate.networks.sweep import Tile

_DENSE = 120
_KEPT_VARIANCES = 1 << 23
# Keeps a singular system solvable, and is too small to change any other.
_RIDGE = 1e-13
_MAX_ITERATIONS = 200


class Hessian:
    """Vectors hold the awake classes and then θ; matrices hold such vectors as columns.

    Beyond a small size the matrix is never formed. Up to 64 MB of the pairs' variances are kept, and the
    others are computed again for each product.
    """

    def __init__(self, likelihood: Likelihood, at: Expansion) -> None:
        classes, awake = likelihood.classes, at.awake
        self._sweeper, self._at, self._nodes = likelihood.sweeper, at, len(awake)
        self._size = classes.size[awake, None]
        self._cross = at.cross[:, awake].T * self._size
        self._own = np.maximum(self._cross[:, :1], _RIDGE)
        self._twin = np.minimum(np.searchsorted(awake, classes.twin[awake]), len(awake) - 1)
        twin_is_awake = awake[self._twin] == classes.twin[awake]
        self._self_pair = (at.self_variance[awake] * twin_is_awake)[:, None] * self._size
        self._scale = np.concatenate([self._own[:, 0], np.maximum(at.information.diagonal(), 1e-300)]) ** -0.5
        self._side = classes.place[awake] // likelihood.design.profiles
        self._tiles = list(self._sweeper.tiles(at.grid.points))
        self._kept: list[tuple[Tile, Floats]] = []
        self._room = _KEPT_VARIANCES

    def __matmul__(self, vectors: Floats) -> Floats:
        if len(vectors) <= _DENSE:
            return self._dense @ vectors
        return self._product(vectors.reshape(len(vectors), -1)).reshape(vectors.shape)

    def solve(self, free: Flags, right: Floats, precision: float) -> Floats:
        """Solve H·x = right in the `free` coordinates, with x zero in the others."""
        scale = self._scale[free, None]
        scaled = scale * right.reshape(len(free), -1)[free]
        if len(free) <= _DENSE:
            matrix = scale * self._dense[free][:, free] * scale.T + _RIDGE * np.eye(len(scale))
            found = np.linalg.solve(matrix, scaled)
        else:
            found = self._conjugate_gradients(free, scaled, precision)
        solution = np.zeros((len(free), found.shape[1]))
        solution[free] = scale * found
        return solution.reshape(right.shape)

    @cached_property
    def _dense(self) -> Floats:
        return self._product(np.eye(len(self._scale)))

    def _product(self, vectors: Floats) -> Floats:
        beta, theta = vectors[: self._nodes], vectors[self._nodes :]
        grid = self._at.grid
        amounts = grid.gather(self._size * beta)
        coupled = np.zeros_like(amounts)
        for (rows, columns), variances in self._variances():
            coupled[rows] += variances @ amounts[columns]
            if rows != columns:
                coupled[columns] += variances.T @ amounts[rows]
        of_nodes = self._own * beta + self._size * grid.spread(coupled) - self._self_pair * beta[self._twin]
        return np.vstack(
            [of_nodes + self._cross @ theta, self._cross.T @ beta + self._at.information @ theta]
        )

    def _variances(self) -> Iterator[tuple[Tile, Floats]]:
        yield from self._kept
        work = partial(self._sweeper.variances, self._at.theta, self._at.grid.points)
        for tile, variances in self._sweeper.map(work, self._tiles[len(self._kept) :]):
            self._room -= variances.size
            if self._room >= 0:
                self._kept.append((tile, variances))
            yield tile, variances

    def _conjugate_gradients(self, free: Flags, right: Floats, precision: float) -> Floats:
        """Deflated conjugate gradients on the system scaled to a unit diagonal.

        That system is close to the identity except in a few known directions, which are solved for
        exactly. A handful of iterations then do the rest.
        """
        scale = self._scale[free, None]

        def times(vectors: Floats) -> Floats:
            whole = np.zeros((len(free), vectors.shape[1]))
            whole[free] = scale * vectors
            return scale * self._product(whole)[free] + _RIDGE * vectors

        basis = np.linalg.qr(self._slow_directions()[free] * scale)[0]
        image = times(basis)
        coarse = basis.T @ image
        correction = np.linalg.solve(coarse, image.T)
        start = np.linalg.solve(coarse, basis.T @ right)
        solution, residual = basis @ start, right - image @ start
        goal = precision**2 * (right**2).sum(axis=0)
        direction, previous = np.zeros_like(right), np.ones_like(goal)
        for _ in range(_MAX_ITERATIONS):
            norm = (residual**2).sum(axis=0)
            going = norm > goal
            if not going.any():
                break
            direction = residual - basis @ (correction @ residual) + direction * (going * norm / previous)
            pushed = times(direction)
            length = np.divide(norm, (direction * pushed).sum(axis=0), out=np.zeros_like(norm), where=going)
            solution += length * direction
            residual -= length * pushed
            previous = np.where(going, norm, 1)
        return solution

    def _slow_directions(self) -> Floats:
        """θ, and for each side the ways in which its nodes together can stand in for θ."""
        width = self._cross.shape[1]
        by_side = [self._cross * (self._side == side)[:, None] for side in np.unique(self._side)]
        directions = np.zeros((len(self._scale), width * (1 + len(by_side))))
        directions[self._nodes :, :width] = np.eye(width)
        for index, columns in enumerate(by_side, 1):
            directions[: self._nodes, index * width : (index + 1) * width] = columns
        return directions
