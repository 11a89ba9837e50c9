"""What can't be fitted gets a message that names the cause, and is never a result."""

import tracemalloc

import numpy as np
import pytest

from benchmarks import network_cases as cases
from igate.errors import InputError
from igate.networks import newton
from igate.networks.covariates import Covariates
from igate.networks.fitting import fit
from igate.networks.network import Network
from igate.networks.results import Parameters
from igate.networks.simulation import simulate

NODES = np.arange(40)
HALVES, AGES = NODES % 2, np.random.default_rng(0).normal(size=40)
NOISE = np.add.outer(AGES, AGES) ** 2


def network_of(linked):
    return Network(40, *np.nonzero(np.triu(linked, 1)))


RANDOM = simulate(Parameters(np.zeros(40), -1), seed=1)
COIN = np.random.default_rng(2).random((40, 40)) < 0.3
ALIKE, GAPS = HALVES[:, None] == HALVES, abs(AGES[:, None] - AGES)


@pytest.mark.parametrize("model", ["sparse-beta", "erdos-renyi", "signed-beta"])
@pytest.mark.parametrize(("linked", "word"), [(0, "empty"), (1, "complete")])
def test_empty_and_complete_networks(model, linked, word):
    with pytest.raises(InputError, match=word):
        fit(network_of(np.full((40, 40), linked)), model=model)


@pytest.mark.parametrize(
    ("covariates", "message"),
    [
        (Covariates(same={"x": 0 * NODES}), "“same:x” is constant: every node"),
        (Covariates(same={"x": NODES}), "“same:x” is constant: no two nodes"),
        (Covariates(diff={"a": AGES, "x": np.full(40, 0.1)}), "“diff:x” is constant"),
        (Covariates(pair={"x": np.full((40, 40), 0.1)}), "“pair:x” is constant"),
        (Covariates(same={"a": HALVES, "b": 1 - HALVES}), "“same:b” is collinear with “same:a”:"),
        (Covariates(same={"a": HALVES}, diff={"b": HALVES * 3.0}), "“diff:b” is collinear with “same:a”:"),
        (
            Covariates(same={"a": HALVES}, diff={"b": AGES}, pair={"c": NOISE, "d": 2 * NOISE - GAPS + 7}),
            "“pair:d” is collinear with “diff:b” and “pair:c”:",
        ),
        (Covariates(diff={"x": np.where(NODES, AGES, np.nan)}), "“diff:x” has missing"),
        (Covariates(pair={"x": np.where(ALIKE, NOISE, np.inf)}), "“pair:x” has missing or infinite"),
    ],
)
def test_unusable_covariates(covariates, message):
    with pytest.raises(InputError, match=message):
        fit(RANDOM, covariates)


@pytest.mark.parametrize("model", ["sparse-beta", "erdos-renyi"])
@pytest.mark.parametrize(
    ("linked", "message"),
    [
        (COIN & ALIKE, "“same:half” separates .* every link joins"),
        (COIN & ~ALIKE, "“same:half” separates .* no link joins"),
        (COIN | ALIKE, "“same:half” separates .* equal values are linked"),
        (COIN | ~ALIKE, "“same:half” separates .* different values are linked"),
        (GAPS < 0.5, "“diff:age” separates"),
        (GAPS < 0.5 + ALIKE, "“same:half” and “diff:age” separate"),
    ],
)
def test_separating_covariates(model, linked, message):
    with pytest.raises(InputError, match=message):
        fit(network_of(linked), Covariates(same={"half": HALVES}, diff={"age": AGES}), model)


def test_models_that_do_not_suit_the_network():
    with pytest.raises(InputError, match="no covariates"):
        fit(RANDOM, Covariates(same={"half": HALVES}), "signed-beta")
    with pytest.raises(InputError, match="undirected"):
        fit(Network(40, RANDOM.sources, RANDOM.targets, directed=True), model="signed-beta")
    with pytest.raises(InputError, match="Did you mean “sparse-beta”"):
        fit(RANDOM, model="sparse beta")


@pytest.mark.parametrize(
    ("n", "covariates"),
    [
        (10**12, Covariates()),
        (20_000, Covariates(pair={"x": np.broadcast_to(0.0, (20_000, 20_000))})),
        (200_000, Covariates(diff={"x": np.arange(200_000.0)})),
    ],
)
def test_problems_that_are_too_large(n, covariates):
    with pytest.raises(InputError, match="too large"):
        fit(Network(n, RANDOM.sources, RANDOM.targets), covariates)


def test_a_fit_that_does_not_converge(monkeypatch):
    monkeypatch.setattr(newton, "_MAX_STEPS", 1)
    with pytest.raises(InputError, match="did not converge"):
        fit(RANDOM, Covariates(diff={"age": AGES}))


def test_progress_only_rises_and_can_cancel():
    shares = []
    fit(RANDOM, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] <= 1

    def cancel(share, message):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(RANDOM, progress=cancel)


def test_memory_does_not_follow_the_pairs_with_a_continuous_attribute():
    case = cases.continuous(5000, np.random.default_rng(0))
    tracemalloc.start()
    try:
        assert fit(case.network, case.covariates, penalty="theory").converged
        assert tracemalloc.get_traced_memory()[1] < 4 * case.network.pairs
    finally:
        tracemalloc.stop()
