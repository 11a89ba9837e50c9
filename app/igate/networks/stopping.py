"""When the rest of the BIC path can be skipped.

At best, smaller penalties bring the active nodes' expected degrees to their degrees, do the same for the
nodes that they let in, and shift all the others together. Each of these gains is about a binomial
deviance, and each node let in has its price. The path stops when twice the gains can't beat the best BIC.
"""

import numpy as np

from igate.networks.classes import Classes
from igate.networks.network import Floats
from igate.networks.newton import Solution

_CAUTION = 2.0
_MAY_DROP_OUT = 3
# In a smaller network the nodes gain more together than one by one, and the whole path is quick.
_FEWEST_NODES = 40


def lowest_bic_ahead(solution: Solution, classes: Classes, price: float, signed: bool) -> float:
    """An estimate from below of the BIC at every smaller penalty. `price` is that of an active parameter."""
    near, size, others = solution.near, classes.size, classes.entry_of.shape[1] - 1
    if others + 1 < _FEWEST_NODES:
        return 0.0
    # For each class: its nodes' possible links, their links, and the mean and variance of those.
    counts = size * np.array([np.full(len(size), others), classes.degree, near.expected, near.cross[0]])
    gains, active = _deviance(counts), solution.beta != 0
    waiting = np.flatnonzero(~active)
    waiting = waiting[
        np.argsort(-gains[waiting] / size[waiting] * (1 if signed else np.sign(near.pull[waiting])))
    ]
    # Entry k is for letting in the first k of the waiting classes.
    net = np.r_[0, np.cumsum(_CAUTION * gains[waiting] - price * size[waiting])]
    if not signed:
        net[:-1] += _CAUTION * _deviance(np.cumsum(counts[:, waiting[::-1]], axis=1))[::-1]
    kept = size @ active - _MAY_DROP_OUT
    return 2 * near.loss - _CAUTION * gains @ active - net.max() + price * kept


def _deviance(counts: Floats) -> Floats:
    """Twice the loss saved by moving each mean to its count, rescaled from the binomial's variance."""
    trials, seen, mean, variance = counts
    mean = np.clip(mean, 1e-9, trials * (1 - 1e-9))
    unseen = trials - seen
    binomial = seen * np.log(np.maximum(seen, 1e-9) / mean) + unseen * np.log(
        np.maximum(unseen, 1e-9) / (trials - mean)
    )
    return 2 * binomial * mean * (1 - mean / trials) / np.maximum(variance, 1e-12)
