"""The penalty λ: how it is asked for, its scale, and the value that theory gives."""

import math

from igate.errors import InputError
from igate.networks.network import Network
from igate.networks.results import Rule

_SMALLEST_WEIGHT = 1e-8


def read_penalty(penalty: str | float) -> tuple[Rule, float | None]:
    """The rule, and the value if it is fixed."""
    word = str(penalty).strip().casefold()
    if word == "bic":
        return "bic", None
    if word == "theory":
        return "theory", None
    try:
        # A penalty that is copied from a result has a typographic minus in its exponent.
        value = float(word.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise InputError(
            f"The penalty must be “bic”, “theory” or a number above zero such as 0.001, not “{penalty}”."
        )
    return "fixed", value


def check_weight(value: float, divisor: int) -> None:
    if value * divisor < _SMALLEST_WEIGHT:
        raise InputError(
            f"A penalty of {value:g} is too small to be told from none. "
            f"For this network it must be above {_SMALLEST_WEIGHT / divisor:.2g}."
        )


def divisor(network: Network, signed: bool) -> int:
    """What the objective divides L by. λ times this is the penalty in units of L."""
    return network.n - 1 if signed else network.pairs


def theory_penalty(network: Network, signed: bool, covariates: int, largest_covariate: float) -> float:
    """A penalty that, with high probability, lets in no node whose true parameter is zero."""
    n, pairs = network.n, network.pairs
    if signed:
        return 3 * math.sqrt(2 * math.log(2 * n / 0.05)) / (n - 1)
    if network.directed:
        parameters, t, spread, factor = 2 * n, 3, 2 * math.sqrt(n), 1
    else:
        parameters, t, spread, factor = n, 2, math.sqrt(2 * n), 2
    k = max(1, min(largest_covariate, 1) ** 2 * covariates)
    a = math.sqrt(2 * math.log(2 * (parameters + covariates + 1)) / pairs)
    base = 8 * a + 2 * math.sqrt(t / pairs * (11 * k + 8 * spread * a)) + 2 * t * spread / (3 * pairs)
    return factor * base / n
