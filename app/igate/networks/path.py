"""Choosing the penalty by BIC.

The path is traced with about one Newton step a penalty. Only the points that could have the lowest BIC are
then solved exactly.
"""

from dataclasses import dataclass

import numpy as np

from igate.networks.likelihood import Background, Likelihood
from igate.networks.network import Floats, Ints
from igate.networks.newton import Problem, Solution, minimise
from igate.networks.stopping import lowest_bic_ahead
from igate.progress import Progress

PENALTIES = 100
SMALLEST_SHARE = 1e-4
_TRACING_TOLERANCE = 0.05


@dataclass(frozen=True, eq=False)
class Stop:
    """One point of the path."""

    weight: float
    active: int
    bic: float
    doubt: float
    """The exact BIC may be lower by this much."""
    awake: Ints
    values: Floats
    theta: Floats


class Path:
    def __init__(self, likelihood: Likelihood, pairs: int, signed: bool, tolerance: float) -> None:
        self._likelihood, self._signed, self._tolerance = likelihood, signed, tolerance
        self._size = likelihood.classes.size
        self._price = np.log(pairs)

    def bic(self, solution: Solution) -> float:
        return float(2 * solution.loss + self._price * self._size @ (solution.beta != 0))

    def choose(
        self, null: Solution, progress: Progress, stop_early: bool = True
    ) -> tuple[list[Stop], int, Solution]:
        """The path from the fit with no active node; which point has the lowest BIC; and the fit there."""
        stops = self._trace(null, progress, stop_early)
        chosen, best, background = 0, null, null.near.background
        progress(1, "Settling on the best penalty")
        for index in sorted(range(1, len(stops)), key=lambda index: stops[index].bic - stops[index].doubt):
            if stops[index].bic - stops[index].doubt > stops[chosen].bic:
                break
            solution = self._polish(stops[index], background)
            background = solution.near.background
            stops[index] = self._stop(stops[index].weight, solution)
            if stops[index].bic < stops[chosen].bic:
                chosen, best = index, solution
        return stops, chosen, best

    def _trace(self, null: Solution, progress: Progress, stop_early: bool) -> list[Stop]:
        top = largest_weight(null, self._signed)
        stops, solution = [self._stop(top, null)], null
        for weight in top * np.geomspace(1, SMALLEST_SHARE, PENALTIES)[1:] if top else ():
            progress(len(stops) / PENALTIES, f"Trying penalty {len(stops) + 1} of at most {PENALTIES}")
            solution = minimise(self._likelihood, Problem(weight, self._signed), solution, _TRACING_TOLERANCE)
            stops.append(self._stop(weight, solution))
            if stop_early and self._is_past_minimum(stops, solution):
                break
        return stops

    def _is_past_minimum(self, stops: list[Stop], solution: Solution) -> bool:
        best = min(stop.bic for stop in stops)
        classes = self._likelihood.classes
        return stops[-1].bic > best and lowest_bic_ahead(solution, classes, self._price, self._signed) > best

    def _polish(self, stop: Stop, background: Background) -> Solution:
        beta, awake = np.zeros(len(self._size)), background.awake.copy()
        beta[stop.awake], awake[stop.awake] = stop.values, True
        start = self._likelihood.expand(beta, stop.theta, awake, background, self._tolerance)
        return minimise(self._likelihood, Problem(stop.weight, self._signed), start, self._tolerance)

    def _stop(self, weight: float, solution: Solution) -> Stop:
        near, sizes = solution.near, np.abs(solution.beta)
        active = int(self._size @ (sizes > 0))
        turn = self._likelihood.design.reach(near.theta - near.background.theta)
        # Taylor's formula leaves errors of the second order in β and of the third in the loss.
        barely_active = self._size @ ((sizes > 0) & (sizes < (solution.reach + near.drift) ** 2))
        loss_error = solution.reach * solution.decrement + near.drift**2 * turn * near.information[0, 0]
        shift_error = weight * (solution.reach + near.drift) ** 2 * active
        return Stop(
            weight=float(weight),
            active=active,
            bic=self.bic(solution),
            doubt=self._price * barely_active + loss_error + shift_error,
            awake=near.awake,
            values=solution.beta[near.awake],
            theta=solution.theta,
        )


def largest_weight(null: Solution, signed: bool) -> float:
    """The smallest weight at which no node is active; zero if every degree is just as expected."""
    near = null.near
    top = Problem(0, signed).pressure(near.pull - (null.theta - near.theta) @ near.cross).max()
    return float(top) if top > 1e-5 else 0.0
