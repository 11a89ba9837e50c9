"""Drawing a network from any of the models."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from igate.errors import InputError
from igate.networks.covariates import NO_COVARIATES, Covariates
from igate.networks.network import Floats, Ints, Network, count_pairs
from igate.networks.results import Parameters

_CHUNK = 1 << 18
_BANDS = 24
_MAX_PROFILES = 64
_NODES_PER_PROFILE = 300
# A candidate costs about as much as tossing a coin for this many pairs.
_CANDIDATE_COST = 4


def simulate(
    parameters: Parameters,
    covariates: Covariates = NO_COVARIATES,
    seed: int | np.random.Generator | None = None,
) -> Network:
    """Link each pair independently. Time and memory follow the number of links, not of pairs.

    The Erdős–Rényi model has β = 0, and the signed β-model has μ = 0 and no covariates.
    """
    if len(parameters.gamma) != len(covariates.names):
        raise InputError(
            f"There are {len(covariates.names)} covariates but {len(parameters.gamma)} values of γ."
        )
    model, random = _Model(parameters, covariates), np.random.default_rng(seed)
    groups = None if covariates.pair or model.n < 2 else _Groups.of(model)
    if groups and _CANDIDATE_COST * groups.expected.sum() < count_pairs(model.n, model.directed):
        links = _thin(model, groups, random)
    else:
        links = _toss(model, random)
    keys = np.sort(np.concatenate([np.empty(0, np.int64), *links]))
    sources, targets = np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(model.n, 1))
    return Network(model.n, sources, targets, model.directed)


class _Model:
    def __init__(self, parameters: Parameters, covariates: Covariates) -> None:
        self.directed = parameters.alpha is not None
        self.beta = np.asarray(parameters.beta, float)
        self.alpha = np.asarray(parameters.alpha, float) if self.directed else self.beta
        self.n, self.mu, self.gamma = len(self.beta), parameters.mu, parameters.gamma
        self.covariates = covariates

    def log_odds(self, sources: Ints, targets: Ints) -> Floats:
        total = self.alpha[sources] + self.mu + self.beta[targets]
        for gamma, values in zip(self.gamma, self.covariates.between(sources, targets), strict=True):
            total += gamma * values
        return total


def _toss(model: _Model, random: np.random.Generator) -> Iterator[Ints]:
    """A coin for every pair, a few rows at a time. Links are yielded as source × n + target."""
    nodes = np.arange(model.n)
    height = max(1, _CHUNK // max(model.n, 1))
    for top in range(0, model.n, height):
        rows, columns = nodes[top : top + height, None], nodes[0 if model.directed else top :]
        log_odds = model.log_odds(rows, columns)
        linked = random.logistic(size=log_odds.shape) < log_odds
        linked &= rows != columns if model.directed else rows < columns
        yield (rows * model.n + columns)[linked]


@dataclass(frozen=True)
class _Groups:
    """Similar nodes, side by side in `order`, and a bound on the rate of links between any two groups."""

    order: Ints
    starts: Ints
    sizes: Ints
    rates: Floats
    expected: Floats

    @classmethod
    def of(cls, model: _Model) -> "_Groups":
        keys = _similarity(model)
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        sizes = np.diff(starts, append=model.n)

        def ends(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return np.minimum.reduceat(values[order], starts), np.maximum.reduceat(values[order], starts)

        bound = ends(model.alpha)[1][:, None] + ends(model.beta)[1] + model.mu
        attributes = [*model.covariates.same.values(), *model.covariates.diff.values()]
        for index, (gamma, values) in enumerate(zip(model.gamma, attributes, strict=True)):
            low, high = ends(values.astype(float))
            nearest = np.maximum(0, np.maximum(low[:, None] - high, low - high[:, None]))
            farthest = np.maximum(high[:, None] - low, high - low[:, None])
            if index < len(model.covariates.same):
                nearest, farthest = nearest == 0, farthest == 0
            bound += np.maximum(gamma * nearest, gamma * farthest)
        rates = np.logaddexp(0, bound)
        # An undirected pair can be drawn in either order.
        return cls(order, starts, sizes, rates, rates * np.outer(sizes, sizes) / (1 if model.directed else 2))

    def pick(self, groups: Ints, random: np.random.Generator) -> Ints:
        offsets = (random.random(len(groups)) * self.sizes[groups]).astype(np.intp)
        return self.order[self.starts[groups] + offsets]


def _similarity(model: _Model) -> Ints:
    """A key that nodes share if their parameters and attributes are close. It affects only the speed."""
    attributes = [*model.covariates.same.values(), *model.covariates.diff.values()]
    profiles = min(_MAX_PROFILES, 1 + model.n // _NODES_PER_PROFILE)
    columns = [(values, int(profiles ** (1 / len(attributes)))) for values in attributes]
    if model.directed:
        bands = _BANDS // (4 if attributes else 1)
        columns += [(model.alpha, bands), (model.beta, bands)]
    else:
        columns += [(model.beta, _BANDS)]
    keys = np.zeros(model.n, np.int64)
    for values, bins in columns:
        edges = np.linspace(values.min(), values.max(), bins + 1)[1:-1]
        keys = keys * bins + np.searchsorted(edges, values)
    return keys


def _thin(model: _Model, groups: _Groups, random: np.random.Generator) -> Iterator[Ints]:
    """Draw candidates at the groups' rates, and keep each pair's own share of them.

    A Poisson count with mean log(1 + e^η) is positive with just the probability of a link.
    """
    totals = np.cumsum(random.poisson(groups.expected.ravel()))
    for first in range(0, totals[-1], _CHUNK):
        blocks = np.searchsorted(totals, np.arange(first, min(first + _CHUNK, totals[-1])), side="right")
        sources, targets = (groups.pick(side, random) for side in np.divmod(blocks, len(groups.sizes)))
        rates = np.logaddexp(0, model.log_odds(sources, targets))
        kept = (random.random(len(blocks)) * groups.rates.ravel()[blocks] < rates) & (sources != targets)
        if not model.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        yield (sources * model.n + targets)[kept]
