"""`igate.fit_network`."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from igate.api.outputs import check_outputs
from igate.errors import InputError
from igate.names import as_names
from igate.networks.building import Direction, Graph
from igate.networks.results import Model
from igate.networks.study import Choices, NetworkFit, study
from igate.progress import Progress, part, silent
from igate.tables import Table
from igate.tables.graphs import as_graph

Data: TypeAlias = pd.DataFrame | Table | str | PathLike[str]
Names = Iterable[str] | str | None


def fit_network(
    edges: Any,
    nodes: Data | None = None,
    *,
    node_count: int | None = None,
    pairs: Data | None = None,
    directed: bool | None = None,
    undirected: bool = False,
    mutual: bool = False,
    same: Names = (),
    diff: Names = (),
    pair: Names = (),
    model: Model = "sparse-beta",
    penalty: str | float = "bic",
    report: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> NetworkFit:
    """Fit a network model: which attributes go with links, and which nodes are hubs.

    Args:
        edges: A DataFrame whose first two columns are the ends of each link; a networkx graph; an adjacency
            matrix; or the path of an edge list, a matrix, or a GraphML, GML or Pajek file.
        nodes: A row for every node, isolated ones included. The first column is the id.
        node_count: How many nodes there are, where there is no node table.
        pairs: A row for every pair of nodes. The first two columns are the ends.
        directed, undirected, mutual: How to read the links. `mutual` keeps those listed both ways.
        same: Node attributes whose covariate is 1 where two nodes have the same value.
        diff: Numeric node attributes whose covariate is the absolute difference.
        pair: Columns of `pairs` to use as covariates.
        model: "sparse-beta", "erdos-renyi" or "signed-beta".
        penalty: "bic", "theory" or a number.
        report: Where to write a PDF, which adds a drawing and checks of the fit.

    Raises:
        InputError: With a message that names what is wrong with the input.
    """
    direction = _direction(directed, undirected, mutual)
    choices = Choices(direction, node_count, as_names(same), as_names(diff), as_names(pair), model, penalty)
    check_outputs([report], [edges, nodes, pairs], pdf=report is not None)
    graph = as_graph(edges, nodes, pairs, part(progress, 0, 0.2))
    if report is None:
        return study(graph, choices, part(progress, 0.2, 1)).fit
    return _reported(graph, choices, Path(report), part(progress, 0.2, 1))


def _reported(graph: Graph, choices: Choices, path: Path, progress: Progress) -> NetworkFit:
    from igate.networks.diagnosis import diagnose
    from igate.reports.network import NetworkReport, network_pdf

    done = study(graph, choices, part(progress, 0, 0.3))
    diagnosis = diagnose(done, part(progress, 0.3, 0.8))
    progress(0.8, "Writing the report")
    title = Path(graph.files[0][0]).stem if graph.files else "Network fit"
    path.write_bytes(network_pdf(NetworkReport(title, done.fit, diagnosis, graph.files)))
    progress(1, "Done")
    return done.fit


def _direction(directed: bool | None, undirected: bool, mutual: bool) -> Direction | None:
    if bool(directed) + bool(undirected) + bool(mutual) > 1:
        raise InputError("Give only one of directed, undirected and mutual.")
    if directed or mutual:
        return "directed" if directed else "mutual"
    return "undirected" if undirected or directed is False else None
