"""`igate network` and `igate.fit_network`, as scripts use them."""

import io
import json
import subprocess
import sys

import networkx as nx
import pandas as pd
import pytest
from pypdf import PdfReader

import igate
from igate.examples.networks import EXAMPLES
from igate.words.numbers import figure
from tests.support import run_igate, shared


@pytest.fixture
def depots(tmp_path):
    graph = EXAMPLES["depots"].graph()
    for role in ("edges", "nodes", "pairs"):
        getattr(graph, role).to_csv(tmp_path / f"{role}.csv", index=False)
    return graph


def test_json_is_what_python_gives_and_the_report_says_it_too(depots, tmp_path):
    flags = "--nodes nodes.csv --pairs pairs.csv --same CARRIER --pair distance_km --report fit.pdf --json"
    done = run_igate("network", "edges.csv", *flags.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    fit = igate.fit_network(
        depots.edges, depots.nodes, pairs=depots.pairs, same=["carrier"], pair=["distance_km"]
    )
    printed = json.loads(done.stdout)
    assert printed == fit.to_dict()
    assert (
        list(printed["coefficients"])
        == list(fit.coefficients.index)
        == ["mu", "same:carrier", "pair:distance_km"]
    )
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(tmp_path / "fit.pdf").pages).split())
    for expected in (
        "A rise of 100 in distance_km",
        "4 of the 150 nodes are hubs",
        "D-001",
        "Triangles",
        "pairs.csv",
    ):
        assert expected in text


def test_the_table_is_readable_and_says_that_isolated_nodes_were_taken_to_be_none(depots, tmp_path):
    done = run_igate("network", tmp_path / "edges.csv")
    assert "isolated nodes were taken to be none" in done.stderr
    assert f"and {len(depots.edges):,} undirected links" in done.stdout
    assert "D-001" in done.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("absent.csv", "can't be opened"),
        ("edges.csv --directed --mutual", "only one of"),
        ("edges.csv --nodes nodes.csv --report nodes.csv", "would replace another file"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(depots, tmp_path, flags, message):
    done = run_igate("network", *flags.split(), "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_networkx_graph_fits_as_its_tables_do():
    graph = nx.karate_club_graph()
    graph.add_node(34, club="Officer")
    fit = igate.fit_network(graph, same="club")
    tables = nx.to_pandas_edgelist(graph)[["source", "target"]]
    assert (fit.nodes, fit.receipt.isolated) == (35, 1)
    assert igate.fit_network(tables, node_count=35).bic == pytest.approx(igate.fit_network(graph).bic)
    assert fit.hubs["node"][0] == 33


@pytest.mark.parametrize(
    "as_column",
    [
        lambda days: days,
        lambda days: pd.to_timedelta(days, "D"),
        lambda days: pd.to_datetime(days, unit="D"),
        lambda days: pd.to_datetime(days, unit="D").dt.date,
        lambda days: pd.to_datetime(days, unit="D").astype(str),
    ],
    ids=["numbers", "durations", "times", "dates", "text"],
)
@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_attributes_of_any_type_give_the_same_fit(as_column, backend):
    firm = EXAMPLES["firm"].graph()
    nodes = firm.nodes.assign(years=as_column(firm.nodes["years"])).convert_dtypes(dtype_backend=backend)
    fits = (igate.fit_network(firm.edges, table, same="site", diff="years") for table in (firm.nodes, nodes))
    pd.testing.assert_frame_equal(*(fit.coefficients for fit in fits))


def test_the_signed_model_reports_its_negative_parameters_too():
    fit = igate.fit_network(nx.karate_club_graph(), model="signed-beta")
    printed, beta = fit.to_dict(), fit.parameters().beta
    reported = {node["node"]: node["value"] for node in printed["hubs"] + printed["quiet"]}
    assert reported == {node: value for node, value in enumerate(beta) if value}
    assert list(fit.node_parameters["node"]) == list(reported)
    assert len(fit.hubs) == len(printed["hubs"]) == (beta > 0).sum() < fit.active


def test_a_penalty_can_be_given_as_it_is_printed():
    assert igate.fit_network(nx.karate_club_graph(), penalty=figure(4.46e-7)).penalty == 4.46e-7


@pytest.mark.parametrize(
    "edges", [nx.Graph(), nx.empty_graph(5), [], [(1, 1)], io.BytesIO(b"source,target\n")]
)
def test_a_network_with_no_links_is_said_to_be_empty(edges):
    with pytest.raises(igate.InputError, match="empty"):
        igate.fit_network(edges)


def test_a_plain_fit_loads_nothing_that_it_does_not_need():
    code = "import igate, sys; igate.fit_network([(1, 2), (2, 3), (3, 4)]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {
        "networkx",
        "weasyprint",
        "jinja2",
        "sqlalchemy",
        "scipy.stats",
        "igate.networks.checks",
    } & set(loaded)


@pytest.mark.parametrize(
    ("edges", "nodes", "options", "counts"),
    [
        ("blogs-edges.csv", "blogs-nodes.csv", {"directed": True}, (1490, 19_022, 266)),
        ("coauthors.txt", None, {}, (5242, 14_484, 1)),
        ("karate.graphml", None, {}, (34, 78, 0)),
    ],
)
def test_public_networks_have_their_known_sizes(edges, nodes, options, counts):
    folder = shared("data/networks")
    fit = igate.fit_network(folder / edges, nodes and folder / nodes, model="erdos-renyi", **options)
    assert (fit.nodes, fit.edges, fit.receipt.isolated) == counts
