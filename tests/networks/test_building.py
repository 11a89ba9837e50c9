"""From tables to a clean network, against plain Python sets."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from igate import InputError
from igate.networks.building import covariates_of, list_links, orient
from igate.tables.graphs import as_graph

SPELLINGS = {
    "int": int,
    "float": float,
    "text": str,
    "padded": " {} ".format,
    "decimal": "{}.0".format,
    "numpy's savetxt": "{:.18e}".format,
}


def table(rows, *columns):
    return pd.DataFrame(rows, columns=list(columns or ("source", "target")))


def build(edges, nodes=None, direction=None, node_count=None):
    network, receipt = orient(list_links(as_graph(edges, nodes), node_count), direction)
    return list(zip(network.named(network.sources), network.named(network.targets), strict=True)), receipt


def covariates(nodes=None, pairs=None, directed=False, **chosen):
    return covariates_of(list_links(as_graph(table([(1, 2), (2, 3)]), nodes, pairs)), directed, **chosen)


@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=40),
    st.lists(st.sampled_from(list(SPELLINGS)), min_size=3, max_size=3),
    st.sampled_from([1, 10**9 + 7]),
    st.permutations(range(9)),
    st.sampled_from(["directed", "undirected", "mutual"]),
)
def test_links_are_those_of_plain_sets_however_ids_are_written(rows, spellings, scale, order, direction):
    rows = [(a * scale, b * scale) for a, b in [*rows, (0, 1), (1, 0)]]
    first, second, third = (SPELLINGS[name] for name in spellings)
    edges = table([(first(a), second(b)) for a, b in rows])
    links, receipt = build(edges, table([third(node * scale) for node in order], "id"), direction)

    arcs = {(a, b) for a, b in rows if a != b}
    expected = {
        "directed": arcs,
        "undirected": set(map(frozenset, arcs)),
        "mutual": {frozenset(arc) for arc in arcs if arc[::-1] in arcs},
    }[direction]
    assert set(links if direction == "directed" else map(frozenset, links)) == expected
    assert (receipt.nodes, receipt.edges) == (9, len(expected))
    assert receipt.isolated == 9 - len({node for link in expected for node in link})
    assert receipt.loops == sum(a == b for a, b in rows)
    assert receipt.repeats == len(rows) - receipt.loops - len(arcs)


@pytest.mark.parametrize(
    "ids",
    [
        ("007", "7"),
        ("1.10", "1.1"),
        ("1.000", "1"),
        ("NA", "na"),
        ("12345678901234567890", "12345678901234567891"),
    ],
)
def test_ids_that_only_look_alike_stay_apart(ids):
    links, receipt = build(table([ids]))
    assert (set(links[0]), receipt.loops) == (set(ids), 0)


def test_ids_that_look_like_slips_are_pointed_out():
    notes = build(table([("1", "2"), ("3", "Total"), ("4", "04")]), node_count=6)[1].notes
    assert "whole numbers but for “Total”" in notes[0]
    assert "“04” and “4” count as different nodes" in notes[1]


def test_ids_in_scientific_notation_are_read_unless_digits_were_lost():
    assert build(table([("1e+05", "1.20E+01"), ("100000", "12")]))[0] == [(12, 100_000)]
    with pytest.raises(InputError, match="has lost digits"):
        build(table([("1.23457E+11", "5")]))


@pytest.mark.parametrize("word", ["NA", "NaN", "#N/A", "inf"])
def test_a_word_for_missing_among_numbers_is_no_node(word):
    with pytest.raises(InputError, match="Row 3 of the edge list has no node"):
        build(table([("1", "2"), ("2", "3"), (word, "1"), ("3", "4")]))


def test_an_accent_matches_however_it_is_encoded():
    assert build(table([("Zoe\u0308", "Al")]), table(["Zo\u00eb", "Al"], "id"))[1].edges == 1


def test_a_node_count_adds_isolated_nodes_and_without_one_the_assumption_is_stated():
    edges = table([("a", "b"), ("b", "c")])
    assert "isolated nodes were taken to be none" in build(edges)[1].notes[0]
    receipt = build(edges, node_count=10)[1]
    assert (receipt.nodes, receipt.isolated, receipt.notes) == (10, 7, ())


def test_the_direction_must_be_given_only_where_a_good_share_runs_both_ways():
    ring = [(node, node + 1) for node in range(100)]
    back = [link[::-1] for link in ring]
    for reversed_links in (0, 3, 100):
        receipt = build(table(ring + back[:reversed_links]))[1]
        assert (receipt.direction, receipt.edges) == ("undirected", 100)
    for reversed_links in (14, 99):
        with pytest.raises(InputError, match=f"direction must be given: {reversed_links} of the 100"):
            build(table(ring + back[:reversed_links]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"nodes": table([1, 2], "id")}, "the node “3”, missing from the node table .first in row 2"),
        ({"nodes": table(["1", "2", "003"], "id")}, "The node table has “003”"),
        ({"nodes": table(["1", "2", "3", "3.0"], "id")}, "lists the node “3” more than once"),
        ({"nodes": table([1, 2, 3, None], "id")}, "Row 4 of the node table has no node"),
        ({"nodes": table([1, 2, 3], "id"), "node_count": 5}, "node count is 5, but 3 nodes are listed"),
        ({"node_count": 2}, "already names 3 nodes"),
        ({"node_count": 10**12}, "too large for memory"),
        ({"direction": "mutual"}, "No link is listed in both directions"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        build(table([(1, 2), (2, 3)]), **arguments)


def test_attributes_follow_their_nodes_and_ids_may_be_the_index():
    nodes = table([(3, "Boston", "30"), (1, "boston ", "10"), (2, "Hartford", "25")], "id", "Office ", "age")
    for given_nodes in (nodes, nodes.set_index("id"), nodes.set_index("id", drop=False)):
        found, notes = covariates(given_nodes, same=["office"], diff=["AGE"])
        assert found.names == ("same:Office", "diff:age")
        assert (found.same["Office"].tolist(), found.diff["age"].tolist()) == ([0, 0, 1], [30, 10, 25])
        assert "letter case" in notes[0]


@pytest.mark.parametrize(
    ("values", "chosen", "message"),
    [
        (["a", None, "b"], {"same": ["x"]}, "“x” is missing for the node “2”"),
        (["a", "b", " "], {"same": ["x"]}, "“x” is missing for the node “3”"),
        ([np.inf, 1, 2], {"diff": ["x"]}, "“x” is missing for the node “1”"),
        (["1", "old", "2"], {"diff": ["x"]}, "must hold numbers, but it has values such as “old”"),
        ([1, 2, 3], {"same": ["y"]}, "no node table column “y”"),
        ([1, 2, 3], {"pair": ["x"]}, "no pair table"),
    ],
)
def test_bad_attributes_are_refused_with_the_cause(values, chosen, message):
    with pytest.raises(InputError, match=message):
        covariates(pd.DataFrame({"id": [1, 2, 3], "x": values}), **chosen)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from(["once", "both ways", "full square"]))
def test_a_pair_table_in_any_order_gives_its_matrix(seed, directed, form):
    random = np.random.default_rng(seed)
    truth = random.normal(size=(5, 5))
    truth = truth if directed and form != "once" else truth + truth.T
    cells = [
        (i, j)
        for i in range(5)
        for j in range(5)
        if i < j or form == "full square" or (i > j and form != "once")
    ]
    cells = [cell[::-1] if form == "once" and random.random() < 0.5 else cell for cell in cells]
    rows = [(i + 1, j + 1, np.nan if i == j else truth[i, j]) for i, j in random.permutation(cells)]
    # Nodes 4 and 5 have no link: only the pair table shows them.
    found, _ = covariates(pairs=table(rows, "a", "b", "x"), directed=directed, pair=["x"])
    off_diagonal = ~np.eye(5, dtype=bool)
    assert np.array_equal(found.pair["x"][off_diagonal], truth[off_diagonal])


@pytest.mark.parametrize(
    ("more", "directed", "message"),
    [
        ([], False, "1 of the 3 pairs is missing from the pair table, such as “2” and “3”"),
        ([(2, 3, np.nan)], False, "“x” is missing in 1 of the pair table's rows"),
        ([(2, 3, 1), (3, 2, 2)], False, "two values of “x”"),
        ([(2, 3, 1), (2, 3, 2)], True, "two values of “x”"),
        ([(2, 3, 1), (3, 2, 2)], True, "2 of the 6 pairs are missing"),
    ],
)
def test_bad_pair_tables_are_refused_with_the_cause(more, directed, message):
    with pytest.raises(InputError, match=message):
        covariates(
            pairs=table([(1, 2, 0.5), (1, 3, 0.7), *more], "a", "b", "x"), directed=directed, pair=["x"]
        )


def test_pairs_of_nodes_outside_the_node_table_are_ignored_and_counted():
    pairs = table([(1, 2, 5), (1, 3, 6), (2, 3, 7), (1, 9, 8)], "a", "b", "x")
    found, notes = covariates(table([1, 2, 3], "id"), pairs, pair=["x"])
    assert found.pair["x"].tolist() == [[0, 5, 6], [5, 0, 7], [6, 7, 0]]
    assert notes[0].endswith("not in the network: 1.")
