"""The models written out with a whole design matrix, to check the solver against."""

import numpy as np
from scipy.special import expit

from igate.networks.covariates import Covariates
from igate.networks.results import Parameters
from igate.networks.simulation import simulate


class Dense:
    """A row for each pair: `nodes` has the columns of α and β, `shared` those of μ and γ."""

    def __init__(self, network, covariates):
        n = network.n
        i, j = np.nonzero(~np.eye(n, dtype=bool)) if network.directed else np.triu_indices(n, 1)
        linked = np.zeros((n, n))
        linked[network.sources, network.targets] = 1
        self.links = (linked if network.directed else linked + linked.T)[i, j]
        self.nodes = (
            np.hstack([np.eye(n)[i], np.eye(n)[j]]) if network.directed else np.eye(n)[i] + np.eye(n)[j]
        )
        self.shared = np.column_stack(
            [
                np.ones(len(i)),
                *(codes[i] == codes[j] for codes in covariates.same.values()),
                *(abs(values[i] - values[j]) for values in covariates.diff.values()),
                *(matrix[i, j] for matrix in covariates.pair.values()),
            ]
        )

    def log_odds(self, parameters):
        return self.nodes @ parameters.of_nodes + self.shared @ [parameters.mu, *parameters.gamma]

    def loss(self, parameters):
        log_odds = self.log_odds(parameters)
        return np.logaddexp(0, log_odds).sum() - self.links @ log_odds

    def residuals(self, parameters):
        return self.links - expit(self.log_odds(parameters))


def random_case(seed, n, directed=False, kinds=()):
    """A network with hubs, drawn from parameters that are random too."""
    random = np.random.default_rng(seed)
    pair = random.normal(size=(n, n))
    covariates = Covariates(
        same={"group": random.integers(random.integers(2, 5), size=n)} if "same" in kinds else {},
        diff={"age": random.uniform(0, 3, n).round(random.integers(3))} if "diff" in kinds else {},
        pair={"trade": 0.5 * (pair if directed else pair + pair.T) + 1} if "pair" in kinds else {},
    )
    share, strength = random.choice([0, 0.1, 0.3, 1]), random.uniform(0.3, 1.5)
    alpha, beta = random.exponential(strength, (2, n)) * (random.random((2, n)) < share)
    mu = random.uniform(np.log(2 / n), 0) - 2 * share * strength
    gamma = tuple(random.uniform(-1, 1, len(covariates.names)))
    return simulate(Parameters(beta, mu, gamma, alpha if directed else None), covariates, random), covariates
