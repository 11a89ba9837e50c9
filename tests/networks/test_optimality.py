"""Every model's answer meets the conditions for a minimum, checked on the whole design matrix."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from igate.errors import InputError
from igate.networks import grid, hessian, likelihood, sweep
from igate.networks.covariates import Covariates
from igate.networks.fitting import fit
from igate.networks.newton import NotConverged
from igate.networks.results import Parameters
from igate.networks.simulation import simulate
from tests.networks.dense import Dense, random_case

seeds, sizes = st.integers(0, 10**6), st.integers(6, 60)
kinds = st.sets(st.sampled_from(["same", "diff", "pair"]))
penalties = st.sampled_from(["bic", "theory", 0.02, 0.002, 1e-4])


def fit_if_possible(*arguments):
    try:
        return fit(*arguments)
    except NotConverged:
        raise
    except InputError:
        assume(False)


def assert_optimal(network, covariates, result, tolerance=1e-5):
    dense, found = Dense(network, covariates), result.parameters(penalised=True)
    residuals, values = dense.residuals(found), found.of_nodes
    pull, signed = dense.nodes.T @ residuals, result.model == "signed-beta"
    if not signed:
        assert values.min() >= 0
        assert dense.shared.T @ residuals == pytest.approx(0, abs=tolerance * network.n)
    if result.model != "erdos-renyi":
        weight = result.penalty * (network.n - 1 if signed else network.pairs)
        assert pull[values != 0] == pytest.approx(weight * np.sign(values[values != 0]), abs=tolerance)
        assert (abs(pull) if signed else pull).max() <= weight + tolerance
    bic = 2 * dense.loss(found) + np.count_nonzero(values) * np.log(network.pairs)
    assert result.bic == pytest.approx(bic, abs=tolerance * network.n)


@given(seeds, sizes, st.booleans(), kinds, penalties)
def test_sparse_beta_models(seed, n, directed, kinds, penalty):
    network, covariates = random_case(seed, n, directed, kinds)
    assert_optimal(network, covariates, fit_if_possible(network, covariates, "sparse-beta", penalty))


@settings(max_examples=20)
@given(seeds, sizes, st.booleans(), kinds)
def test_erdos_renyi_model(seed, n, directed, kinds):
    network, covariates = random_case(seed, n, directed, kinds)
    result = fit_if_possible(network, covariates, "erdos-renyi")
    assert (result.active, result.penalty) == (0, None)
    assert_optimal(network, covariates, result)


@settings(max_examples=20)
@given(seeds, sizes, penalties)
def test_signed_beta_model(seed, n, penalty):
    network, covariates = random_case(seed, n)
    result = fit_if_possible(network, covariates, "signed-beta", penalty)
    assert result.terms == ()
    assert_optimal(network, covariates, result)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kinds", [("same",), ("same", "diff"), ("diff", "pair")])
def test_the_shortcuts_of_large_problems_change_nothing(monkeypatch, directed, kinds):
    network, covariates = random_case(5, 70, directed, kinds)
    plain = fit(network, covariates)
    monkeypatch.setattr(sweep, "_HEIGHT", 25)
    monkeypatch.setattr(sweep, "_TILE_VALUES", 7000)
    monkeypatch.setattr(likelihood, "_FEW_POINTS", 0)
    monkeypatch.setattr(hessian, "_DENSE", 0)
    monkeypatch.setattr(hessian, "_KEPT_VARIANCES", 500)
    short = fit(network, covariates)
    assert short.active == plain.active > 0
    assert short.coefficients.to_numpy() == pytest.approx(plain.coefficients.to_numpy(), abs=1e-5)
    assert_optimal(network, covariates, short)


@pytest.mark.parametrize("directed", [False, True])
def test_the_grid_changes_nothing(monkeypatch, directed):
    random, n = np.random.default_rng(5), 900 if directed else 8000
    alpha, beta = random.exponential(0.9, (2, n))
    covariates = Covariates(same={"group": random.integers(2, size=n)})
    network = simulate(Parameters(beta, -6.5, (1.0,), alpha if directed else None), covariates, random)
    used, over = [], grid.Grid.over
    monkeypatch.setattr(grid.Grid, "over", lambda points: used.append(over(points)) or used[-1])
    gridded = fit(network, covariates, penalty=3 / network.pairs)
    assert used[-1].neighbours is not None
    monkeypatch.setattr(grid, "_FEWEST", 10**9)
    plain = fit(network, covariates, penalty=3 / network.pairs)
    assert gridded.bic == pytest.approx(plain.bic, abs=0.02)
    assert gridded.parameters().of_nodes == pytest.approx(plain.parameters().of_nodes, abs=1e-6)
    assert gridded.coefficients.to_numpy() == pytest.approx(plain.coefficients.to_numpy(), abs=1e-6)


@pytest.mark.parametrize("value", [1e6, -1e6])
def test_a_wild_covariate_value_overflows_nothing(value):
    network, covariates = random_case(3, 50, kinds=("pair",))
    i, j = network.sources[0], network.targets[0]
    covariates.pair["trade"][[i, j], [j, i]] = value
    assert_optimal(network, covariates, fit(network, covariates), tolerance=1e-3)
