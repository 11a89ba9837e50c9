import numpy as np
import pytest

from benchmarks import network_cases as cases
from igate.errors import InputError
from igate.networks.fitting import fit
from igate.networks.network import Network
from igate.networks.penalties import theory_penalty
from tests.networks.dense import random_case

KINDS = [(), ("same",), ("diff",), ("same", "pair")]


@pytest.mark.parametrize("seed", range(24))
def test_stopping_early_chooses_what_the_whole_path_chooses(seed):
    signed = seed % 6 == 5
    network, covariates = random_case(seed, 40 + 2 * seed, seed % 3 == 1, () if signed else KINDS[seed % 4])
    model = "signed-beta" if signed else "sparse-beta"
    early, whole = fit(network, covariates, model), fit(network, covariates, model, stop_early=False)
    assert len(whole.path) == 100
    assert (early.penalty, early.active) == (whole.penalty, whole.active)


def test_the_path_is_that_of_exact_fits_at_each_penalty():
    case = cases.undirected(2, 300, np.random.default_rng(0))
    result = fit(case.network, case.covariates)
    penalties = np.array([point.penalty for point in result.path])
    exact = [fit(case.network, case.covariates, penalty=penalty).bic for penalty in penalties]
    assert len(penalties) < 50
    assert penalties[1:] / penalties[:-1] == pytest.approx(1e-4 ** (1 / 99))
    assert result.penalty == penalties[np.argmin(exact)]
    assert result.bic == pytest.approx(min(exact), abs=1e-3)
    assert [point.bic for point in result.path] == pytest.approx(exact, rel=1e-3)


def test_the_path_starts_where_the_first_node_enters():
    network, covariates = random_case(11, 50, kinds=("diff",))
    top = fit(network, covariates).path[0]
    assert top.active == fit(network, covariates, penalty=1.0001 * top.penalty).active == 0
    assert fit(network, covariates, penalty=0.9999 * top.penalty).active == 1


def test_equal_degrees_leave_no_hub_to_find():
    result = fit(Network(9, np.arange(9), (np.arange(9) + 1) % 9))
    assert result.active == 0
    assert result.terms[0].estimate == pytest.approx(np.log(9 / 27))


def test_theory_penalties_follow_the_published_formulas():
    none, n, p, k = np.empty(0, int), 500, 6, 0.5**2 * 6
    pairs = n * (n - 1) / 2
    a = np.sqrt(2 * np.log(2 * (n + p + 1)) / pairs)
    base = (
        8 * a + 2 * np.sqrt(2 / pairs * (11 * k + 8 * 2**0.5 * n**0.5 * a)) + 4 * (2 * n) ** 0.5 / (3 * pairs)
    )
    assert theory_penalty(Network(n, none, none), False, p, 0.5) == pytest.approx(2 * base / n)
    pairs = n * (n - 1)
    a = np.sqrt(2 * np.log(2 * (2 * n + p + 1)) / pairs)
    base = 8 * a + 2 * np.sqrt(3 / pairs * (11 * p + 16 * n**0.5 * a)) + 12 * n**0.5 / (3 * pairs)
    assert theory_penalty(Network(n, none, none, True), False, p, 40) == pytest.approx(base / n)
    assert theory_penalty(Network(n, none, none), True, 0, 0) == pytest.approx(0.026756, rel=1e-4)


def test_theory_finds_just_the_true_hubs_of_a_large_network():
    case = cases.undirected(2, 800, np.random.default_rng(1))
    result = fit(case.network, case.covariates, penalty="theory")
    assert sorted(result.effects[0].positions) == np.flatnonzero(case.truth.beta).tolist()


def test_says_when_theory_can_select_nothing():
    result = fit(*random_case(11, 40), penalty=" Theory")
    assert (result.rule, result.active) == ("theory", 0)
    assert "No node can be selected" in result.notes[0]


@pytest.mark.parametrize("penalty", [0, -1, "aic", "", float("nan"), float("inf"), None, True, 1e-30])
def test_refuses_a_penalty_that_is_not_one(penalty):
    with pytest.raises(InputError, match="penalty"):
        fit(*random_case(11, 20), penalty=penalty)
