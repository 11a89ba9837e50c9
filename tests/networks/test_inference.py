import json

import numpy as np
import pytest
import statsmodels.api as sm
from pydantic import TypeAdapter

from benchmarks import network_cases as cases
from igate.networks.covariates import Covariates
from igate.networks.fitting import fit
from igate.networks.network import Network
from igate.networks.results import Fit, Parameters
from igate.networks.simulation import simulate
from tests.networks.dense import Dense, random_case


def assert_matches_logit(result, dense, rows=slice(None)):
    """Against a plain logistic regression on the active nodes that have a refitted value."""
    active = np.zeros((len(result.effects), result.nodes), bool)
    for row, effects in zip(active, result.effects, strict=True):
        row[list(effects.positions)] = [value is not None for value in effects.refitted]
    columns = np.hstack([dense.shared, dense.nodes[:, active.ravel()]])
    logit, width = sm.Logit(dense.links[rows], columns[rows]).fit(disp=False), len(result.terms)
    expected = np.column_stack([logit.params, logit.bse, logit.conf_int()])[:width]
    assert result.coefficients[["estimate", "se", "low", "high"]].to_numpy() == pytest.approx(
        expected, abs=1e-4
    )
    return logit.params[width:]


@pytest.mark.parametrize("model", ["sparse-beta", "erdos-renyi"])
@pytest.mark.parametrize("directed", [False, True])
def test_the_refit_is_a_logistic_regression_on_the_active_nodes(model, directed):
    network, covariates = random_case(11, 60, directed, ("same", "diff", "pair"))
    result, dense = fit(network, covariates, model), Dense(network, covariates)
    values = result.parameters().of_nodes
    assert values[values != 0] == pytest.approx(assert_matches_logit(result, dense), abs=1e-5)
    chances = dense.links - dense.residuals(result.parameters(penalised=True))
    information = dense.shared.T * chances * (1 - chances) @ dense.shared
    assert list(result.coefficients.penalised_se) == pytest.approx(
        np.linalg.inv(information).diagonal() ** 0.5, 1e-4
    )


def test_intervals_cover_when_the_hubs_share_an_attribute():
    random, covered = np.random.default_rng(0), []
    for _ in range(100):
        case = cases.hubs_in_one_group(random)
        term = fit(case.network, case.covariates).terms[1]
        covered.append((term.low < 1 < term.high, abs(term.penalised - 1) < 1.96 * term.penalised_se))
    headline, penalised = np.mean(covered, axis=0)
    assert headline >= 0.9
    assert penalised < 0.5


def test_a_node_linked_to_all_others_is_named_and_its_pairs_drop_out():
    random = np.random.default_rng(2)
    covariates = Covariates(diff={"age": random.normal(size=60)})
    drawn = simulate(Parameters(np.r_[50, 2, 2, np.zeros(57)], -2, (-0.5,)), covariates, random)
    network = Network(60, drawn.sources, drawn.targets, labels=["boss", *map(str, range(59))])
    result, dense = fit(network, covariates), Dense(network, covariates)
    assert any("“boss”, linked to every other node" in note for note in result.notes)
    boss = result.ranked()[0]
    assert (boss["node"], boss["refitted"], boss["degree"]) == ("boss", None, 59)
    assert_matches_logit(result, dense, rows=dense.nodes[:, 0] == 0)


def test_a_covariate_that_separates_only_beside_the_hubs_is_named():
    random, nodes = np.random.default_rng(3), np.arange(60)
    covariates = Covariates(same={"site": nodes % 2}, diff={"age": random.normal(size=60)})
    # Only the hub, which is linked to everyone, has links to the other site.
    network = simulate(Parameters(100.0 * (nodes == 0), -41, (40, -0.5)), covariates, random)
    result = fit(network, covariates)
    mu, site, age = result.terms
    assert mu.estimate is site.estimate is site.se is site.low is site.high is None
    assert site.penalised > 0
    assert age.low < -0.5 < age.high
    assert "“same:site” either separates" in result.notes[-1]
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_star_has_no_refitted_baseline():
    result = fit(Network(30, np.zeros(29, int), np.arange(1, 30)))
    assert result.terms[0].estimate is None
    assert "no links left among the nodes that are not hubs" in result.notes[-1]
    assert simulate(result.parameters(), seed=0).degrees()[0, 0] >= 28


def test_an_effect_that_only_certain_pairs_tell_about_has_no_estimate():
    network = Network(5, np.array([0, 0, 1, 1, 1]), np.array([1, 4, 2, 3, 4]))
    result = fit(network, Covariates(same={"team": np.array([0, 1, 0, 1, 1])}), penalty=1e-5)
    assert result.terms[1].estimate is None
    assert "same:team" in result.notes[-1]


@pytest.mark.parametrize(("scale", "shift"), [(1e12, 0), (1e-9, 0), (1, 1e8)])
def test_a_covariates_units_do_not_matter(scale, shift):
    network, covariates = random_case(11, 50, kinds=("pair",))
    plain = fit(network, covariates)
    moved = fit(network, Covariates(pair={"trade": covariates.pair["trade"] * scale + shift}))
    assert moved.bic == pytest.approx(plain.bic)
    assert list(moved.coefficients.iloc[1] * scale) == pytest.approx(
        list(plain.coefficients.iloc[1]), abs=1e-6
    )


@pytest.mark.parametrize("model", ["sparse-beta", "erdos-renyi", "signed-beta"])
def test_a_fit_survives_being_stored_as_json(model):
    result, adapter = fit(*random_case(11, 30), model), TypeAdapter(Fit)
    assert adapter.validate_json(adapter.dump_json(result)) == result
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False)) == result.to_dict()
