"""Estimates and intervals for μ and γ, from a refit of the active parameters with no penalty.

The penalty shrinks the hubs, and what it takes from them leaks into γ wherever hubs share an attribute.
"""

from dataclasses import dataclass

import numpy as np

from igate.networks.design import Design
from igate.networks.likelihood import Likelihood
from igate.networks.network import Floats
from igate.networks.newton import Problem, Solution, minimise
from igate.networks.results import Coefficient

_Z_95 = 1.959963984540054
# In a diverging refit, the parameters that have a limit have stopped moving by far less than this.
_STILL_MOVING = 0.01
_UNDETERMINED_SE_RATIO = 1000
_UNDETERMINED_SE = 3000


@dataclass(frozen=True, eq=False)
class Refit:
    terms: tuple[Coefficient, ...]
    beta: Floats
    """By class; NaN where it diverges."""


def refit(likelihood: Likelihood, penalised: Solution, tolerance: float) -> Refit:
    """Where the refit diverges, some pairs become certain and drop out. What the others determine is kept."""
    design, active = likelihood.design, penalised.beta != 0
    solution = penalised
    if active.any():
        solution = minimise(likelihood, Problem(0, support=active), penalised, tolerance)
    free = np.r_[active[solution.near.awake], np.ones(design.width, bool)]
    columns = np.eye(len(free), design.width, design.width - len(free))
    inverse = solution.hessian.solve(free, columns, precision=1e-7)
    se = _standard_errors(design, inverse[-design.width :])
    penalised_se = _standard_errors(design, _inverse(penalised.near.information))

    lost = ~(se < _UNDETERMINED_SE_RATIO * penalised_se)
    beta = solution.beta.copy()
    if solution.diverges:
        lost |= (
            np.abs(design.uncentre @ (solution.theta - solution.near.theta)) * design.extent > _STILL_MOVING
        )
        # A γ that only the vanishing pairs tell about stops anywhere, with an error of thousands in log-odds.
        lost[1:] |= (se * design.extent)[1:] > _UNDETERMINED_SE
        beta[np.abs(beta - solution.near.beta) > _STILL_MOVING] = np.nan
    estimates = design.uncentre @ solution.theta
    headlines = np.column_stack([estimates, se, estimates - _Z_95 * se, estimates + _Z_95 * se]).tolist()
    shrunk = np.column_stack([design.uncentre @ penalised.theta, penalised_se]).tolist()
    terms = (
        Coefficient(name, *([None] * 4 if lost[index] else headlines[index]), *shrunk[index])
        for index, name in enumerate(design.names)
    )
    return Refit(tuple(terms), beta)


def _inverse(information: Floats) -> Floats:
    scale = np.outer(*[information.diagonal() ** -0.5] * 2)
    return scale * np.linalg.inv(scale * information)


def _standard_errors(design: Design, covariance: Floats) -> Floats:
    return np.sqrt(np.abs((design.uncentre @ covariance @ design.uncentre.T).diagonal()))
