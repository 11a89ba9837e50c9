"""Fit checks, the giant component's bias and the drawing, against networkx and known truth."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import lambertw

from igate.charts import networks as charts
from igate.examples.networks import EXAMPLES
from igate.networks.checks import check_fit
from igate.networks.covariates import NO_COVARIATES
from igate.networks.diagnosis import diagnose
from igate.networks.drawing import CORE_NODES, draw
from igate.networks.figures import figures
from igate.networks.giant import giant_bias
from igate.networks.network import Network
from igate.networks.results import Parameters, PathPoint
from igate.networks.study import Choices, study
from igate.tables.graphs import as_graph
from igate.words import network_checks, networks


def network_of(graph):
    sources, targets = np.array(graph.edges, dtype=int).reshape(-1, 2).T
    return Network(len(graph), sources, targets, graph.is_directed())


def studied(graph, **choices):
    return study(as_graph(graph), Choices(**choices))


@given(st.integers(2, 30), st.floats(0, 1), st.booleans(), st.integers(0, 1000))
def test_figures_agree_with_networkx(n, density, directed, seed):
    graph = nx.gnp_random_graph(n, density, seed, directed)
    found = figures(network_of(graph), 10**6, np.random.default_rng(0))
    assert found["triangles"] == sum(nx.triangles(graph.to_undirected()).values()) / 3
    assert found["isolated"] == nx.number_of_isolates(graph)
    assert found["largest"] == max(degree for _, degree in graph.degree)
    if directed:
        assert found["reciprocity"] == graph.to_undirected(reciprocal=True).number_of_edges()
        assert found["spread received"] == pytest.approx(np.std([degree for _, degree in graph.in_degree]))


def test_sampled_triangles_are_near_the_exact_count():
    graph = nx.powerlaw_cluster_graph(2000, 10, 0.6, seed=1)
    sampled = figures(network_of(graph), 20_000, np.random.default_rng(0))["triangles"]
    assert sampled == pytest.approx(sum(nx.triangles(graph).values()) / 3, rel=0.05)


@pytest.mark.parametrize("key", EXAMPLES)
def test_examples_give_back_their_truth_and_pass_their_checks(key):
    example = EXAMPLES[key]
    done = study(example.graph(), example.choices)
    for term in done.fit.terms[1:]:
        assert term.low < example.gamma[term.name] < term.high
    assert set(done.fit.hubs["node"]) == set(example.hubs)
    assert not network_checks.misses(diagnose(done).checks)


def test_checks_name_the_clustering_and_the_reciprocity_that_the_model_lacks():
    graph = nx.watts_strogatz_graph(200, 6, 0.1, seed=1).to_directed()
    checks = diagnose(studied(graph)).checks
    verdicts = {check.figure: check.verdict for check in checks.checks}
    assert (verdicts["links"], verdicts["triangles"], verdicts["reciprocity"]) == ("fits", "more", "more")
    assert verdicts["spread sent"] == "fewer"
    assert "Links are returned more often" in network_checks.shortfall(network_checks.misses(checks)[-1])
    assert "too narrow" in network_checks.caution(checks)


def test_a_fit_whose_networks_would_fill_the_memory_is_not_simulated():
    network = Network(100_000, np.array([0]), np.array([1]))
    assert check_fit(network, NO_COVARIATES, Parameters(np.zeros(network.n))) is None


def test_the_giant_component_overstates_a_random_graph_s_density_as_theory_says():
    mean_degree, n = 2, 20_000
    done = studied(nx.fast_gnp_random_graph(n, mean_degree / n, seed=1), model="erdos-renyi")
    left_out = -lambertw(-mean_degree * np.exp(-mean_degree)).real / mean_degree
    factor, giant = (1 + left_out) / (1 - left_out), giant_bias(done)
    assert giant.density_ratio == pytest.approx(factor, rel=0.03)
    assert np.exp(giant.terms[0].estimate - done.fit.terms[0].estimate) == pytest.approx(factor, rel=0.03)


def test_a_giant_component_that_has_no_fit_is_said_to_have_none():
    done = studied(nx.disjoint_union(nx.complete_graph(5), nx.path_graph(4)), model="erdos-renyi")
    assert "can't be fitted alone" in network_checks.giant_summary(done.fit, giant_bias(done))


def test_the_drawing_keeps_groups_apart_and_colours_them():
    graph = nx.planted_partition_graph(2, 40, 0.3, 0.01, seed=1)
    graph.add_node(80, block=0)
    drawing = draw(studied(graph, same=("block",)))
    places, (colouring,) = np.column_stack([drawing.x, drawing.y]), drawing.colourings
    apart = np.linalg.norm(places[:40].mean(axis=0) - places[40:80].mean(axis=0))
    assert apart > 2 * places[:40].std(axis=0).max()
    assert drawing.x[80] > max(drawing.x[:80])
    assert (colouring.name, colouring.sizes) == ("block", (41, 40))
    assert [layer.name for layer in charts.network(drawing, colouring).layers] == ["", "0", "1"]


def test_a_large_network_is_drawn_by_its_core_and_summed_up_by_group():
    graph = nx.barabasi_albert_graph(3000, 2, seed=1)
    nodes = pd.DataFrame({"id": range(3000), "side": ["odd", "even"] * 1500, "size": [np.nan, *range(2999)]})
    drawing = draw(study(as_graph(graph, nodes), Choices()))
    assert (drawing.whole, len(drawing.labels)) == (False, CORE_NODES)
    assert drawing.degrees[0] == max(degree for _, degree in graph.degree)
    ends = [(a % 2, b % 2) for link in graph.edges for a, b in (link, link[::-1])]
    share = ends.count((0, 1)) / sum(a == 0 for a, _ in ends)
    assert drawing.colourings[0].mixing[0][1] == pytest.approx(share, abs=1e-4)
    assert drawing.colourings[1].levels[-2:] == ("2249 to 2998", "other or unknown")


def test_effects_are_worded_as_odds_ratios_for_a_round_step():
    example = EXAMPLES["depots"]
    fit = study(example.graph(), example.choices).fit
    _, distance = networks.effects(fit)
    assert distance.odds == pytest.approx(np.exp(100 * fit.terms[2].estimate))
    assert (
        distance.sentence
        == f"A rise of 100 in distance_km goes with {1 - distance.odds:.0%} lower odds of a link."
    )
    unsure = replace(fit.terms[2], estimate=0.0, low=np.log(0.5) / 100, high=np.log(3) / 100)
    assert networks.effects(replace(fit, terms=(unsure,)))[0].sentence == (
        "No clear effect of a rise of 100 in distance_km: "
        "the odds of a link could be anywhere from 50% lower to 3 times as high."
    )


def test_small_penalties_are_ticked_in_one_notation():
    path = tuple(PathPoint(penalty, 0, 1.0) for penalty in (3e-6, 1.5e-7))
    fit = replace(studied(nx.karate_club_graph()).fit, path=path)
    assert list(charts.bic_path(fit).x.ticks.values()) == ["2×10⁻⁷", "5×10⁻⁷", "10⁻⁶", "2×10⁻⁶"]
