"""Files that hold a whole graph (GraphML, GML and Pajek), and networkx's graphs."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.tables.graphs.pajek import read_pajek

_GML_START = re.compile(r'(?m)(?:^|(?<=")\s)\s*graph\s*\[')
_PAJEK_START = re.compile(r"(?im)^\s*\*vertices\s")
_COUNTED_OFF = r"n?\d+"


def parser_for(start: str) -> Callable[[str], Graph] | None:
    """The parser for a file that starts so, or None if it is a table."""
    if "<graphml" in start and start.lstrip().startswith("<"):
        return _read_graphml
    if _GML_START.search(start):
        return _read_gml
    return read_pajek if _PAJEK_START.search(start) else None


def from_networkx(graph: Any) -> Graph:
    """Nodes keep their attributes. Links don't, as a covariate needs a value for unlinked pairs too."""
    defaults = graph.graph.get("node_default", {})
    attributes = pd.DataFrame(
        [defaults | values for _, values in graph.nodes(data=True)], index=range(len(graph))
    )
    # GML nests drawing instructions in a node.
    plain = [
        name
        for name, column in attributes.items()
        if not column.map(lambda v: isinstance(v, dict | list | set)).any()
    ]
    nodes = pd.concat([pd.DataFrame({"node": list(graph)}), attributes[plain]], axis=1)
    edges = pd.DataFrame(list(graph.edges()), columns=["source", "target"])
    return Graph(edges, nodes if len(graph) else None, directed=graph.is_directed())


def _read_graphml(text: str) -> Graph:
    graph = _parsed("GraphML", lambda nx: nx.parse_graphml(text, force_multigraph=True))
    numbered = graph.nodes is not None and bool(graph.nodes.iloc[:, 0].str.fullmatch(_COUNTED_OFF).all())
    return replace(graph, numbered=numbered)


def _read_gml(text: str) -> Graph:
    # networkx refuses a repeated link unless the file owns up to having some, and real files don't.
    text = _GML_START.sub(" graph [ multigraph 1 ", re.sub(r"\bmultigraph\s+[01]\b", "", text), count=1)
    return replace(_parsed("GML", lambda nx: nx.parse_gml(text, label="id")), numbered=True)


def _parsed(format_name: str, parse: Callable[[Any], Any]) -> Graph:
    import networkx

    faults = (
        networkx.NetworkXException,
        SyntaxError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            graph = parse(networkx)
    except faults as error:
        raise InputError(f"The file is not valid {format_name}: {str(error)[:200]}.") from None
    return replace(from_networkx(graph), notes=(f"Read as {format_name}.",))
