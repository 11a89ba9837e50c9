"""`igate.fit_network`."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from igate.errors import InputError
from igate.networks.building import Direction
from igate.networks.results import Model
from igate.networks.study import Choices, NetworkFit, study
from igate.progress import Progress, part, silent
from igate.tables import Table
from igate.tables.graphs import as_graph, read_side_table, with_tables

Data = pd.DataFrame | Table | str | PathLike[str]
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
    choices = Choices(direction, node_count, _names(same), _names(diff), _names(pair), model, penalty)
    graph = as_graph(edges, part(progress, 0, 0.2))
    (node_frame, node_notes), (pair_frame, pair_notes) = _table(nodes, 1), _table(pairs, 2)
    graph = with_tables(replace(graph, notes=graph.notes + node_notes + pair_notes), node_frame, pair_frame)
    done = study(graph, choices, part(progress, 0.2, 0.6 if report else 1))
    return done.fit


def _direction(directed: bool | None, undirected: bool, mutual: bool) -> Direction | None:
    if bool(directed) + bool(undirected) + bool(mutual) > 1:
        raise InputError("Give only one of directed, undirected and mutual.")
    if directed or mutual:
        return "directed" if directed else "mutual"
    return "undirected" if undirected or directed is False else None


def _names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else () if given is None else tuple(given)


def _table(data: Data | None, ids: int) -> tuple[pd.DataFrame | None, tuple[str, ...]]:
    if data is None or isinstance(data, Table):
        return data and data.frame, ()
    if isinstance(data, pd.DataFrame):
        # Ids that were made the index are still the first columns.
        return data.reset_index(allow_duplicates=True) if all(data.index.names) else data, ()
    table = read_side_table(data, ids)
    return table.frame, table.receipt.notes
