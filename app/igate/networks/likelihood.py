"""The loss L = Σ log(1 + e^η) − Aη with its first and second derivatives.

Most nodes are *resting*: their parameter is zero and will stay so for now. Pairs of two resting nodes are
most of the pairs, yet depend on θ alone. They are summed once, as the *background*, and then follow small
changes of θ in closed form. Only the pairs of *awake* nodes are summed at every step.
"""

from dataclasses import dataclass

import numpy as np

from igate.networks.classes import Classes
from igate.networks.design import Design
from igate.networks.grid import Grid
from igate.networks.network import Flags, Floats, Ints
from igate.networks.sweep import Points, Sums, Sweeper

# With no more points than this, summing the background afresh costs next to nothing.
_FEW_POINTS = 64


@dataclass(frozen=True, eq=False)
class Background:
    theta: Floats
    awake: Flags
    sums: Sums
    """Over the pairs of resting nodes at `theta`, with margins for every place."""

    def at(self, theta: Floats) -> Sums:
        """Follow μ as if all pairs had their average p, and then γ by Taylor's formula."""
        shift, turn = theta[0] - self.theta[0], theta[1:] - self.theta[1:]
        totals, margins, softplus = self.sums.totals.copy(), self.sums.margins.copy(), self.sums.softplus
        expected, variance = totals[:2, 0]
        chance, growth = min(max(1 - variance / max(expected, 1e-9), 1e-9), 1 - 1e-9), np.expm1(shift)
        bend = (np.log1p(chance * growth) - chance * shift) / (chance * (1 - chance))
        softplus += shift * expected + bend * variance
        for sums in (totals, margins):
            sums[0] += sums[1] * (growth / (1 + chance * growth))
            sums[1:] *= (1 + growth) / (1 + chance * growth) ** 2
        softplus += turn @ (totals[0, 1:] + totals[2:, 1:] @ turn / 2)
        for sums in (totals, margins):
            sums[0] += turn @ sums[2:]
        return Sums(softplus, totals, margins)

    def drift(self, design: Design, theta: Floats) -> float:
        """A distance to θ, in log-odds, whose square bounds the relative error of `at`."""
        change = theta - self.theta
        expected, variance = self.sums.margins[:2]
        highest_chance = np.max((expected - variance) / np.maximum(expected, 1e-9))
        change[0] = np.expm1(min(abs(change[0]), 10)) * np.sqrt(max(highest_chance, 1e-6))
        return design.reach(change)


@dataclass(frozen=True, eq=False)
class Expansion:
    """L around one point. The arrays by class are for one node of the class."""

    beta: Floats
    theta: Floats
    loss: float
    expected: Floats
    """The expected degree."""
    pull: Floats
    """Degree less expected degree, which is −∂L/∂βi."""
    cross: Floats
    """∂²L/∂θ∂βi, a row for each of θ. The first row is also ∂²L/∂βi² through the node's own end."""
    gradient: Floats
    information: Floats
    """∂L/∂θ and ∂²L/∂θ²."""
    self_variance: Floats
    """p(1 − p) of a node with itself, which sweeps count and the model does not."""
    awake: Ints
    grid: Grid
    background: Background
    drift: float
    """How far the background was carried."""


class Likelihood:
    def __init__(self, design: Design, classes: Classes, sweeper: Sweeper) -> None:
        self.design, self.classes, self.sweeper = design, classes, sweeper
        self._places = classes.sides * design.profiles

    def expand(
        self, beta: Floats, theta: Floats, awake: Flags, earlier: Background | None = None, drift: float = 0.0
    ) -> Expansion:
        """β is zero outside `awake`. An `earlier` background is carried over if it is within `drift`."""
        classes, entries = self.classes, np.flatnonzero(awake)
        resting = self._at_zero(~awake)
        if earlier and len(resting) > _FEW_POINTS and earlier.drift(self.design, theta) <= drift:
            background = self._without(earlier, awake, resting)
        else:
            background = Background(theta, awake, self._by_place(self.sweeper.sums(theta, resting), resting))
        quiet = background.at(theta)
        grid = Grid.over(Points(classes.place[entries], beta[entries], classes.size[entries]))
        lively = self.sweeper.sums(theta, grid.points, resting)

        quiet.margins[:, resting.place] += lively.margins[:, len(grid.points) :]
        margins = quiet.margins.take(classes.place, axis=1)
        margins[:, entries] = grid.spread(lively.margins[:, : len(grid.points)].T).T
        selves = self._self_pairs(beta, theta)
        sums = Sums(quiet.softplus + lively.softplus, quiet.totals + lively.totals, margins) - selves
        return Expansion(
            beta=beta,
            theta=theta,
            loss=sums.softplus - theta @ self.design.observed - beta @ (classes.size * classes.degree),
            expected=sums.margins[0],
            pull=classes.degree - sums.margins[0],
            cross=sums.margins[1:],
            gradient=sums.totals[0] - self.design.observed,
            information=sums.totals[1:],
            self_variance=selves.margins[1],
            awake=entries,
            grid=grid,
            background=background,
            drift=background.drift(self.design, theta),
        )

    def _at_zero(self, chosen: Flags) -> Points:
        """The chosen classes with β = 0, where all those of one place are alike."""
        weights = np.bincount(self.classes.place, self.classes.size * chosen, self._places)
        places = np.flatnonzero(weights)
        if len(places) > 0.8 * self._places:
            # Carrying a few empty places costs less than picking the others out of a pair matrix.
            places = np.arange(self._places)
        return Points(places, np.zeros(len(places)), weights[places].astype(float))

    def _without(self, background: Background, awake: Flags, resting: Points) -> Background:
        """Take out the pairs of the nodes that have woken since."""
        woken = awake & ~background.awake
        if not woken.any():
            return background
        leaving = self._at_zero(woken)
        gone = self.sweeper.sums(background.theta, leaving, resting)
        return Background(background.theta, awake, background.sums - self._by_place(gone, resting))

    def _by_place(self, sums: Sums, resting: Points) -> Sums:
        """Keep the margins of `resting`, which come last, in a column for every place."""
        margins = np.zeros((len(sums.margins), self._places))
        margins[:, resting.place] = sums.margins[:, sums.margins.shape[1] - len(resting) :]
        return Sums(sums.softplus, sums.totals, margins)

    def _self_pairs(self, beta: Floats, theta: Floats) -> Sums:
        row = self.design.to_itself
        log_odds = beta + beta[self.classes.twin] + theta @ row
        # These are the odds of whichever is the less likely, a link or none, so they can't overflow.
        odds = np.exp(-np.abs(log_odds))
        margins = np.vstack(
            [np.where(log_odds > 0, 1, odds) / (1 + odds), np.outer(row, odds / (1 + odds) ** 2)]
        )
        halves = self.classes.size / 2
        softplus = halves @ (np.maximum(log_odds, 0) + np.log(1 + odds))
        return Sums(softplus, np.outer(margins @ halves, row), margins)
