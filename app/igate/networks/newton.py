"""One solver for every model: proximal Newton steps on L + weight·Σ|β|."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from igate.errors import InputError
from igate.networks.hessian import Hessian
from igate.networks.likelihood import Expansion, Likelihood
from igate.networks.network import Flags, Floats

_MAX_STEPS = 150
_MAX_PIVOTS = 200
_LONGEST_MOVE = 4.0
# A node is woken a little before the penalty lets it in, which saves a sweep when it does.
_WAKE_AT = 0.8
_ROUNDING = 1e-9


class NotConverged(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The fit did not converge, so there is no result. This happens when the links can be predicted "
            "almost perfectly. Use a larger penalty or fewer covariates."
        )


@dataclass(frozen=True, eq=False)
class Problem:
    weight: float
    """The penalty in units of L: how many links more than expected make a node active."""
    signed: bool = False
    """Whether β may be negative. That model has no θ."""
    support: Flags | None = None
    """With no penalty: the classes that are free to take any value. The others are held at zero."""

    def pressure(self, pull: Floats) -> Floats:
        """What must exceed the weight for a parameter to leave zero."""
        return np.abs(pull) if self.signed else pull


@dataclass(frozen=True, eq=False)
class Solution:
    """The end of a Newton step from `near`."""

    beta: Floats
    theta: Floats
    loss: float
    near: Expansion
    hessian: Hessian
    reach: float
    """The most that the step moved any pair's log-odds. The error left is about its square."""
    decrement: float
    """stepᵀ·H·step: about twice the fall of the objective."""
    diverges: bool = False
    """Whether the objective goes on falling along the step, so that it has no minimum."""


def minimise(
    likelihood: Likelihood, problem: Problem, start: Expansion | Solution, tolerance: float
) -> Solution:
    """Step until a step moves no log-odds by more than `tolerance`."""
    at, hessian = (
        (start.near, start.hessian) if isinstance(start, Solution) else (start, Hessian(likelihood, start))
    )
    negligible = max(1e-8, 1e-11 * likelihood.design.observed[0])
    was_flat = False
    for _ in range(_MAX_STEPS):
        step, settled = _step(likelihood, problem, at, hessian, precision=tolerance / 30)
        small = step.reach <= tolerance or step.decrement < 1e-7 * negligible
        # A long step that gains nothing. Near a true minimum, the step after it would be short.
        flat = not problem.weight and step.reach > 0.3 and step.decrement < negligible
        if flat and was_flat and at.drift <= tolerance:
            return replace(step, diverges=True)
        was_flat = flat
        if small and not flat and settled and at.drift <= tolerance and not _overlooks(problem, step):
            return step
        at = _advance(likelihood, problem, step, tolerance)
        hessian = Hessian(likelihood, at)
    raise NotConverged


def _overlooks(problem: Problem, step: Solution) -> bool:
    """Whether a resting class may belong among the active ones."""
    at = step.near
    pressure = problem.pressure(at.pull) + at.cross[0] * min(step.reach, 2e-3)
    return bool(problem.weight and np.any((pressure > problem.weight) & ~at.background.awake))


def _advance(likelihood: Likelihood, problem: Problem, step: Solution, tolerance: float) -> Expansion:
    """Go along the step as far as lowers the objective."""
    at, size = step.near, likelihood.classes.size
    awake = at.background.awake
    if problem.weight:
        awake = awake | (problem.pressure(at.pull) > _WAKE_AT * problem.weight)
    # After a long step more steps follow, so the background needs to be no better than the step is.
    drift = (
        max(tolerance, min(step.reach, 0.05)) if min(step.reach**2, step.decrement) > tolerance else tolerance
    )
    move, turn = step.beta - at.beta, step.theta - at.theta
    for share, part, sure in _trials(at, move, step.reach):
        there = likelihood.expand(at.beta + part, at.theta + share * turn, awake, at.background, drift)
        if sure or there.loss + problem.weight * size @ (np.abs(there.beta) - np.abs(at.beta)) < at.loss:
            break
    return there


def _trials(at: Expansion, move: Floats, reach: float) -> Iterator[tuple[float, Floats, bool]]:
    """Ever shorter steps: the share of θ's change, β's change, and whether the objective is sure to fall."""
    longest = max(_LONGEST_MOVE, np.abs(at.beta).max())
    if reach > 0.1:
        # An expected degree grows like e^(κβ), not along a line, so a plain Newton step upwards overshoots.
        expected = np.maximum(at.expected, 1e-12)
        kappa = np.clip(2 * at.cross[0] / expected - 1, 1e-3, 1)
        bent = np.where(move > 0, np.log1p(kappa * np.abs(move)) / kappa, move)
        share = longest / max(longest, np.abs(bent).max())
        yield share, share * bent, False
    # The logistic loss is self-concordant, so that this share of a step is sure to lower it.
    safe = 1.0 if reach <= 1 else np.log1p(reach) / reach
    share = longest / max(longest, np.abs(move).max())
    while share > safe:
        yield share, share * move, False
        share = min(share / 2, np.sqrt(share * safe))
    yield safe, safe * move, True


def _step(
    likelihood: Likelihood, problem: Problem, at: Expansion, hessian: Hessian, precision: float
) -> tuple[Solution, bool]:
    size = likelihood.classes.size[at.awake]
    gradient = np.concatenate([-size * at.pull[at.awake], at.gradient])
    if problem.support is None:
        change, curve, settled = _pivot(problem, hessian, at.beta[at.awake], gradient, size, precision)
    else:
        free = np.r_[problem.support[at.awake], np.full(len(at.theta), not problem.signed)]
        change = np.r_[-at.beta[at.awake], at.theta] * ~free
        change -= hessian.solve(free, gradient + hessian @ change, precision)
        curve, settled = hessian @ change, True
    move, turn = np.split(change, [len(size)])
    beta = at.beta.copy()
    beta[at.awake] += move
    reach = 2 * np.abs(move).max(initial=0) + likelihood.design.reach(turn)
    if not np.isfinite(reach):
        raise NotConverged
    loss, decrement = at.loss + float(change @ (gradient + curve / 2)), float(change @ curve)
    return Solution(beta, at.theta + turn, loss, at, hessian, reach, decrement), settled


def _pivot(
    problem: Problem, hessian: Hessian, beta: Floats, gradient: Floats, size: Floats, precision: float
) -> tuple[Floats, Floats, bool]:
    """Minimise the penalised quadratic model, by block principal pivoting (Júdice and Pires).

    Guess each parameter's sign, solve, and correct all the wrong guesses. When that stops making progress,
    correct one at a time, which cannot cycle. Returns the step, H·step, and whether the signs settled.
    """
    nodes, weight = len(beta), problem.weight
    pull = -gradient[:nodes] / size
    signs = np.where(beta != 0, np.sign(beta), np.sign(pull) * (problem.pressure(pull) > weight))
    free = np.full(len(gradient), not problem.signed)
    change, curve = np.zeros((2, len(gradient)))
    fewest, patience = nodes + 1, 0
    for _ in range(_MAX_PIVOTS):
        free[:nodes] = signs != 0
        held = ~free[:nodes]
        if np.any(change[:nodes][held] != -beta[held]):
            change[:nodes][held] = -beta[held]
            curve = hessian @ change
        slope = gradient + curve
        slope[:nodes] += weight * size * signs
        change -= hessian.solve(free, slope, precision)
        curve = hessian @ change
        pull = -(gradient + curve)[:nodes] / size
        leaving = ~held & (signs * (beta + change[:nodes]) < _ROUNDING)
        entering = held & (problem.pressure(pull) > weight * (1 + 1e-6))
        wrong = np.flatnonzero(leaving | entering)
        if not len(wrong):
            return change, curve, True
        fewest, patience = (len(wrong), 5) if len(wrong) < fewest else (fewest, patience - 1)
        wrong = wrong if patience > 0 else wrong[-1:]
        signs[wrong] = np.sign(pull[wrong]) * entering[wrong]
    if not problem.signed:
        change[:nodes] = np.maximum(change[:nodes], -beta)
    return change, hessian @ change, False
