"""One network, saved in every form that users bring, is read as the same network."""

import gzip
import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from igate import InputError, fit_network
from igate.networks.building import list_links, orient
from igate.tables.graphs import as_graph

NAMES = ["Ann", "Bo", "Çelik", "007", "NA", "Total", "Alone"]
LINKS = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 0), (1, 3)]


def graph_of(names, kind=nx.Graph):
    graph = kind()
    graph.add_nodes_from((name, {"team": "ab"[at % 2]}) for at, name in enumerate(names))
    graph.add_edges_from((names[a], names[b]) for a, b in LINKS)
    return graph


def opened(content):
    return io.BytesIO(content.encode()) if isinstance(content, str) else content


def read(content, nodes=None, direction=None):
    network, receipt = orient(list_links(as_graph(opened(content), nodes)), direction)
    links = zip(network.named(network.sources), network.named(network.targets), strict=True)
    return set(links if network.directed else map(frozenset, links)), receipt


def links_of(graph):
    return set(graph.edges if graph.is_directed() else map(frozenset, graph.edges))


def excel(frame, **options):
    frame.to_excel(file := io.BytesIO(), **options)
    return file


def listed(graph):
    return nx.to_pandas_edgelist(graph)


def matrix(graph):
    return nx.to_pandas_adjacency(graph, dtype=int)


EDGE_LISTS = {
    "csv": lambda graph: listed(graph).to_csv(index=False),
    "no header": lambda graph: listed(graph).to_csv(index=False, header=False),
    "row numbers": lambda graph: listed(graph).set_axis(["a", "b"], axis=1).to_csv(),
    "weights first": lambda graph: listed(graph).assign(w=2.5)[["w", "source", "target"]].to_csv(index=False),
    "snap": lambda graph: (
        "# A graph\n# Nodes: 7 Edges: 7\n# FromNodeId\tToNodeId\n"
        + listed(graph).to_csv(index=False, header=False, sep="\t")
    ),
    "konect": lambda graph: (
        "% sym unweighted\n% 7 7 7\n" + "\n".join(nx.generate_edgelist(graph, data=False))
    ),
    "networkx's edgelist": lambda graph: "\n".join(nx.generate_edgelist(graph)),
    "excel": lambda graph: excel(listed(graph), index=False),
    "gzip": lambda graph: io.BytesIO(gzip.compress(listed(graph).to_csv(index=False).encode())),
    "frame": listed,
    "list": lambda graph: list(graph.edges),
    "sources above targets": lambda graph: np.array(graph.edges).T,
}
WHOLE_GRAPHS = {
    "networkx": lambda graph: graph,
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "graphml in utf-16": lambda graph: io.BytesIO("\n".join(nx.generate_graphml(graph)).encode("utf-16")),
    "packed gml": lambda graph: io.BytesIO(gzip.compress("\n".join(nx.generate_gml(graph)).encode())),
    "pajek": lambda graph: "\r\n".join(nx.generate_pajek(graph)),
    "matrix frame": matrix,
    "matrix": lambda graph: matrix(graph).to_csv(),
    "matrix with a corner": lambda graph: matrix(graph).to_csv(index_label="id", sep=";"),
    "matrix with blanks": lambda graph: matrix(graph).replace(0, "").to_csv(),
    "matrix with a header only": lambda graph: matrix(graph).to_csv(index=False),
    "matrix with row labels only": lambda graph: matrix(graph).to_csv(header=False),
    "weighted matrix, rows reordered": lambda graph: (2.5 * matrix(graph)).iloc[::-1].to_csv(),
    "matrix with capitals above": lambda graph: (
        matrix(graph).rename(columns=lambda name: str(name).upper()).to_csv()
    ),
    "matrix in excel": lambda graph: excel(matrix(graph)),
}
IDS = pytest.mark.parametrize(
    "names", [NAMES, [5, 40, 2, 9999, 17, 3, 8], [1, 2, 3, 4, 5, 6, 7]], ids=["names", "numbers", "counted"]
)


@IDS
@pytest.mark.parametrize("form", EDGE_LISTS)
def test_edge_lists(form, names):
    graph = graph_of(names, nx.DiGraph)
    links, receipt = read(EDGE_LISTS[form](graph), direction="directed")
    assert (links, receipt.nodes) == (links_of(graph), 6)


@IDS
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("form", WHOLE_GRAPHS)
def test_graph_files_and_matrices_keep_direction_and_isolated_nodes(form, kind, names):
    graph = graph_of(names, kind)
    links, receipt = read(WHOLE_GRAPHS[form](graph))
    assert (links, receipt.nodes, receipt.isolated) == (links_of(graph), 7, 1)


def test_a_matrix_without_labels_counts_its_nodes_or_takes_the_node_table_in_order():
    cells = nx.to_numpy_array(graph_of(NAMES))
    np.savetxt(text := io.StringIO(), cells, fmt="%d")
    assert read(text.getvalue())[0] == links_of(graph_of(range(1, 8)))
    assert (
        read(cells)[0] == read(nx.to_scipy_sparse_array(graph_of(NAMES)))[0] == links_of(graph_of(range(7)))
    )
    assert read(text.getvalue(), pd.DataFrame({"id": NAMES}))[0] == links_of(graph_of(NAMES))


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize("form", ["array", "file", "pajek"])
def test_numbered_nodes_find_their_rows_whether_the_node_table_counts_from_0_or_1(form, start):
    cells = nx.to_numpy_array(graph_of(NAMES), dtype=int)
    content = {
        "array": cells,
        "file": pd.DataFrame(cells).to_csv(index=False, header=False),
        "pajek": "*Vertices 7\n*Edges\n" + "".join(f"{a + 1} {b + 1}\n" for a, b in LINKS),
    }[form]
    shuffled = pd.DataFrame({"id": np.array([3, 0, 6, 2, 5, 1, 4]) + start})
    assert read(content, shuffled)[0] == links_of(graph_of(range(start, start + 7)))


def test_a_slip_in_the_node_table_does_not_make_a_graph_file_go_by_the_order_of_rows():
    graphml = WHOLE_GRAPHS["graphml"](graph_of([f"n{at}" for at in range(7)]))
    with pytest.raises(InputError, match="“n0”, missing from the node table"):
        read(graphml, pd.DataFrame({"id": ["n6", "n5", "n4", "n3", "n2", "n1", "nO"]}))


@pytest.mark.parametrize("prefix", "VX")
def test_a_matrix_as_r_writes_it(prefix):
    graph = graph_of(range(1, 8))
    assert read(matrix(graph).add_prefix(prefix).to_csv())[0] == links_of(graph)


def test_a_first_link_whose_nodes_never_come_again_is_known_by_the_form_of_its_ids():
    assert frozenset(["P17", "P90"]) in read("P17,P90\nP3,P4\nP4,P5\n")[0]
    assert len(read("node1,node2\nnode3,node4\nnode4,node5\n")[0]) == 2


def test_a_node_table_of_names_with_no_header_is_told_so():
    with pytest.raises(InputError, match="taken for its header"):
        read("source,target\nAnn,Bo\nBo,Cy\n", opened("Ann,north\nBo,south\nCy,east\n"))


def test_gml_may_be_one_line():
    assert read('Creator "x" graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]')[1].edges == 1


def test_only_a_header_that_could_be_a_link_is_remarked_on():
    assert "taken for the header" in read("Ann,Bo\nCy,Di\nDi,Ed\n")[1].notes[0]
    assert not any("header" in note for note in read("id_1,id_2\n1,2\n2,3\n")[1].notes)


def test_a_first_link_is_not_lost_when_its_nodes_come_again_only_far_down():
    rows = [("first", "second"), *((f"a{at}", f"b{at}") for at in range(900)), ("a1", "second")]
    assert read("\n".join(map(",".join, rows)))[0] == set(map(frozenset, rows))


@pytest.mark.parametrize("form", ["networkx", "graphml", "packed gml"])
def test_a_node_table_adds_to_a_graph_s_own_attributes(form):
    more = pd.DataFrame({"id": ["Extra", *NAMES[::-1]], "age": range(8)})
    nodes = as_graph(opened(WHOLE_GRAPHS[form](graph_of(NAMES))), more).nodes
    assert nodes.set_index("id").loc["Bo"].to_dict() == {"age": 6, "team": "b"}
    assert len(nodes) == 8


def test_repeats_in_gml_are_counted_although_the_file_does_not_declare_them():
    gml = (
        'Creator "x"\ngraph\n[\ndirected 1 node [ id 1 ] node [ id 2 ]\n'
        + "edge [ source 1 target 2 ]\n" * 3
        + "]"
    )
    links, receipt = read(gml)
    assert (links, receipt.repeats) == ({(1, 2)}, 2)


def test_pajek_keeps_unlisted_vertices_and_reads_lists():
    links, receipt = read("% made by hand\n*Vertices 6\n*Arcslist\n1 2 3\n*Edges\n4 5 1.5\n")
    assert (links, receipt.isolated) == ({(1, 2), (1, 3), (4, 5), (5, 4)}, 1)


@pytest.mark.parametrize(
    ("content", "direction", "message"),
    [
        ("<graphml><graph><node id='a'>", None, "not valid GraphML"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", None, "not valid GML.*undefined target"),
        ("*Vertices 2\n*Edges\n1 x\n", None, "Line 3 is not valid Pajek"),
        ("*Vertices 2\n*Edges\n1 3\n", None, "gives 2 vertices"),
        ("*Vertices 99999999999\n", None, "too large"),
        ("*Vertices 2\n*Edges\n1 2\n", "directed", "links are undirected"),
        (",a,b,c,d\na,0,1,0,1\nb,1,0,0,1\nc,0,0,0,1\n", None, "looks like an adjacency matrix"),
        (",a,b,c,Total\na,0,1,1,2\nb,1,0,1,2\nc,1,1,0,2\n", None, "looks like an adjacency matrix"),
        ("source,target\n1,2\n3,\n4,5\n", None, "Row 2 of the edge list has no node"),
        ("id\n1\n2\n", None, "fewer than two"),
        (np.zeros((3, 3, 3)), None, "not this ndarray"),
    ],
)
def test_bad_files_are_refused_with_the_cause(content, direction, message):
    with pytest.raises(InputError, match=message):
        read(content, direction=direction)


def test_ids_with_spaces_between_tabs_stay_whole(tmp_path):
    lines = [f"Node {first}\tNode {second}\n" for first, second in nx.karate_club_graph().edges]
    (tmp_path / "links.txt").write_text("".join(lines))
    fit = fit_network(tmp_path / "links.txt")
    assert (fit.nodes, fit.edges) == (34, 78)
