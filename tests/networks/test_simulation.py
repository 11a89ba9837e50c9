import numpy as np
import pytest
from scipy.special import expit

from igate.errors import InputError
from igate.networks import simulation
from igate.networks.covariates import Covariates
from igate.networks.results import Parameters
from igate.networks.simulation import simulate
from tests.networks.dense import Dense


@pytest.mark.parametrize("candidate_cost", [0, 10**9], ids=["thinning", "tossing"])
@pytest.mark.parametrize("directed", [False, True])
def test_each_pair_is_linked_with_its_own_probability(monkeypatch, candidate_cost, directed):
    monkeypatch.setattr(simulation, "_CANDIDATE_COST", candidate_cost)
    monkeypatch.setattr(simulation, "_NODES_PER_PROFILE", 1)
    random, n, runs = np.random.default_rng(0), 24, 400
    alpha, beta = random.normal(0, 0.7, (2, n))
    covariates = Covariates(same={"group": random.integers(6, size=n)}, diff={"age": random.random(n)})
    truth = Parameters(beta, -0.5, (1.5, -1.0), alpha if directed else None)
    draws = [Dense(simulate(truth, covariates, random), covariates) for _ in range(runs)]
    chances = expit(draws[0].log_odds(truth))
    scores = (np.mean([draw.links for draw in draws], axis=0) - chances) / np.sqrt(
        chances * (1 - chances) / runs
    )
    assert abs(scores.mean()) < 3.5 / np.sqrt(len(scores))
    assert scores.std() == pytest.approx(1, abs=0.15)


def test_a_directed_pair_covariate_acts_one_way():
    upwards = Covariates(pair={"up": np.triu(np.ones((20, 20)))})
    network = simulate(Parameters(np.zeros(20), -40, (80,), np.zeros(20)), upwards, seed=0)
    assert network.edges == 190
    assert np.all(network.sources < network.targets)


def test_a_million_nodes_get_clean_links_in_the_expected_number():
    n = 10**6
    network = simulate(Parameters(np.zeros(n), np.log(0.4 / n)), seed=0)
    assert network.edges == pytest.approx(0.2 * n, rel=0.01)
    assert np.all(network.sources < network.targets)
    assert np.all(np.diff(network.sources * n + network.targets) > 0)


def test_the_same_seed_gives_the_same_network():
    first, second = (simulate(Parameters(np.zeros(300), -4), seed=7) for _ in range(2))
    assert np.array_equal(first.sources * 300 + first.targets, second.sources * 300 + second.targets)


def test_refuses_effects_without_covariates():
    with pytest.raises(InputError, match="0 covariates but 1"):
        simulate(Parameters(np.zeros(5), 0, (1.0,)))
