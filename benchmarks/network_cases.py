"""Simulated networks with known parameters, in the settings of the published studies."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.networks.covariates import NO_COVARIATES, Covariates
from igate.networks.network import Network
from igate.networks.results import Parameters
from igate.networks.simulation import simulate

HUBS = {300: 7, 500: 9, 800: 10, 1000: 12, 2000: 15}
DIRECTED_ACTIVE = {150: 6, 400: 10, 800: 14, 1000: 16, 2000: 20}


@dataclass(frozen=True)
class Case:
    network: Network
    covariates: Covariates
    truth: Parameters

    def arguments(self) -> dict:
        """The tables and keywords that a user would give to `igate.fit_network`."""
        network, covariates, n = self.network, self.covariates, self.network.n
        pairs = None
        if covariates.pair:
            i, j = all_pairs(network)
            pairs = pd.DataFrame(
                {"source": i, "target": j} | {k: z[i, j] for k, z in covariates.pair.items()}
            )
        levels = {name: np.char.add("level ", codes.astype(str)) for name, codes in covariates.same.items()}
        return {
            "edges": pd.DataFrame({"source": network.sources, "target": network.targets}),
            "nodes": pd.DataFrame({"id": np.arange(n), **levels, **covariates.diff}),
            "pairs": pairs,
            "directed": network.directed,
            "same": list(covariates.same),
            "diff": list(covariates.diff),
            "pair": list(covariates.pair),
        }


def all_pairs(network: Network) -> tuple[np.ndarray, ...]:
    return np.nonzero(~np.eye(network.n, dtype=bool)) if network.directed else np.triu_indices(network.n, 1)


def draw(truth: Parameters, covariates: Covariates, random: np.random.Generator) -> Case:
    return Case(simulate(truth, covariates, random), covariates, truth)


def undirected(model: int, n: int, random: np.random.Generator) -> Case:
    """The thesis's three undirected models, each sparser than the one before."""
    return draw(_undirected_truth(model, n, (1, 0.8)), _pair_covariates(n, 2, False, random), random)


def categorical(n: int, random: np.random.Generator) -> Case:
    """Model 2 with three categorical attributes in place of the pair covariates."""
    same = {f"attribute{levels}": random.integers(levels, size=n) for levels in (2, 4, 6)}
    return draw(_undirected_truth(2, n, (0.5, 1, 0.8)), Covariates(same=same), random)


def directed(n: int, random: np.random.Generator) -> Case:
    each = DIRECTED_ACTIVE[n] // 2
    values = _padded((2, 1.5, 1, 0.8), each)
    alpha, beta = np.zeros((2, n))
    alpha[:each] = values
    # Two nodes both send and receive more than others.
    beta[np.r_[0, 1, each : 2 * each - 2]] = values
    truth = Parameters(beta, -1.2 * np.log(np.log(n)), (1, 0.8), alpha)
    return draw(truth, _pair_covariates(n, 2, True, random), random)


def erdos_renyi(sparsity: float, n: int, random: np.random.Generator) -> Case:
    truth = Parameters(np.zeros(n), 1 - sparsity * np.log(n), tuple(_padded((1.5, 1.2, 0.8), 20)))
    return draw(truth, _pair_covariates(n, 20, False, random), random)


def signed(value: float, hubs: int, n: int, random: np.random.Generator) -> Case:
    return draw(Parameters(value * (np.arange(n) < hubs)), NO_COVARIATES, random)


def hubs_in_one_group(random: np.random.Generator) -> Case:
    """200 nodes in groups of 40 and 160, with all 12 hubs in the smaller."""
    nodes = np.arange(200)
    return draw(
        Parameters(1.5 * (nodes < 12), -3.5, (1.0,)),
        Covariates(same={"group": (nodes < 40).astype(int)}),
        random,
    )


def heavy_tailed(n: int, links: int, random: np.random.Generator, is_directed: bool = False) -> Case:
    """No covariates; the share of nodes with degree d falls like d^−2.5."""
    alpha, beta = random.exponential(1 / 1.5, (2, n))
    pairs_weight = np.exp(beta).sum() * (np.exp(alpha).sum() if is_directed else np.exp(beta).sum() / 2)
    truth = Parameters(beta, np.log(links / pairs_weight), (), alpha if is_directed else None)
    return draw(truth, NO_COVARIATES, random)


def continuous(n: int, random: np.random.Generator) -> Case:
    """Heavy-tailed degrees, and an attribute in which no two nodes are alike."""
    truth = Parameters(random.exponential(1 / 1.5, n), np.log(3 / n), (-0.5,))
    return draw(truth, Covariates(diff={"x": random.normal(size=n)}), random)


def _undirected_truth(model: int, n: int, gamma: tuple[float, ...]) -> Parameters:
    ll = np.log(np.log(n))
    scale, first, mu = {1: (1, 1.2, -0.5 * ll), 2: (ll, 1.2, -1.2 * ll), 3: (ll, 2, -0.5 * np.log(n))}[model]
    return Parameters(np.r_[scale * _padded((first, 0.8), HUBS[n]), np.zeros(n - HUBS[n])], mu, gamma)


def _padded(first: tuple[float, ...], length: int) -> np.ndarray:
    return np.r_[first, np.ones(length)][:length]


def _pair_covariates(n: int, count: int, is_directed: bool, random: np.random.Generator) -> Covariates:
    """Beta(2, 2) − ½, by inverting its distribution function, which is far quicker than NumPy's sampler."""
    matrices = (np.sin(np.arcsin(random.uniform(-1, 1, (n, n))) / 3) for _ in range(count))
    if not is_directed:
        upper = np.tri(n, dtype=bool).T
        matrices = (np.where(upper, matrix, matrix.T) for matrix in matrices)
    return Covariates(pair={f"z{index}": matrix for index, matrix in enumerate(matrices, 1)})
