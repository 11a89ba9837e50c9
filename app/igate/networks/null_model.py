"""The fit with no active node. Every model starts from it, and unusable covariates show up in it."""

import numpy as np

from igate.errors import InputError
from igate.names import quoted
from igate.networks.design import Design
from igate.networks.likelihood import Likelihood
from igate.networks.network import Floats, Network
from igate.networks.newton import Problem, Solution, minimise

_DEPENDENT = 1e-9


def check_links(network: Network) -> None:
    if not network.edges:
        raise InputError("The network is empty: no two nodes are linked, so there is nothing to fit.")
    if network.edges >= network.pairs:
        raise InputError(
            "The network is complete: every pair of nodes is linked, so there is nothing to fit."
        )


def fit_null(likelihood: Likelihood, network: Network, signed: bool, tolerance: float) -> Solution:
    design, entries = likelihood.design, len(likelihood.classes)
    theta = np.zeros(design.width)
    if not signed:
        theta[0] = np.log(network.edges / (network.pairs - network.edges))
    nobody = np.zeros(entries, bool)
    start = likelihood.expand(np.zeros(entries), theta, nobody)
    # All pairs have the same variance here, so the information is a multiple of [1 Z]ᵀ[1 Z].
    _check_columns(design, start.information)
    solution = minimise(likelihood, Problem(0, signed, support=nobody), start, tolerance)
    if solution.diverges:
        raise InputError(_separation(design, solution.theta - solution.near.theta))
    return solution


def _check_columns(design: Design, gram: Floats) -> None:
    """Refuse the first covariate that those before it determine."""
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    cosines = gram / np.outer(lengths, lengths)
    for index, name in enumerate(design.names[1:], 1):
        typical = lengths[index] / lengths[0]
        if typical <= 1e-7 * design.extent[index] + 1e-100 or 1 - cosines[0, index] ** 2 < _DEPENDENT:
            raise InputError(f"The covariate “{name}” is constant: {_sameness(name, typical)}. Leave it out.")
        shares = np.linalg.solve(cosines[:index, :index], cosines[:index, index])
        if 1 - shares @ cosines[:index, index] < _DEPENDENT:
            others = [design.names[other] for other in range(1, index) if abs(shares[other]) > 1e-4]
            raise InputError(
                f"The covariate “{name}” is collinear with {quoted(others)}: it can be worked out from "
                f"{'them' if len(others) > 1 else 'it'}, so their effects can't be told apart. Leave one out."
            )


def _sameness(name: str, typical_value: float) -> str:
    if name.startswith("pair:"):
        return "every pair has the same value"
    if name.startswith("same:") and typical_value < 0.5:
        return "no two nodes have the same value"
    return "every node has the same value"


def _separation(design: Design, direction: Floats) -> str:
    moves = np.abs(direction * design.extent)[1:]
    culprits = np.flatnonzero(moves > 0.01 * moves.max()) + 1
    names = [design.names[index] for index in culprits]
    if len(names) > 1:
        return (
            f"The covariates {quoted(names)} separate linked from unlinked pairs: together they predict some "
            "pairs perfectly, so their effects have no finite estimate. Leave out one or more of them."
        )
    alike = design.observed[culprits[0]]
    if not names[0].startswith("same:"):
        how = "beyond some value of it, either all pairs are linked or none are"
    elif alike in (0, design.observed[0]):
        how = f"{'every' if alike else 'no'} link joins two nodes with the same value"
    else:
        how = f"all nodes with {'equal' if direction[culprits[0]] > 0 else 'different'} values are linked"
    return (
        f"The covariate “{names[0]}” separates linked from unlinked pairs: {how}. "
        "Its effect has no finite estimate, so leave it out."
    )
