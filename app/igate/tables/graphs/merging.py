"""Adding a node table and a pair table to a graph, which may already list its nodes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.networks.building.ids import locate, read_ids
from igate.networks.building.listing import some_nodes

_LABELS = ("label", "name")


def with_tables(graph: Graph, nodes: pd.DataFrame | None = None, pairs: pd.DataFrame | None = None) -> Graph:
    pairs = graph.pairs if pairs is None else pairs
    if graph.nodes is None:
        return replace(graph, nodes=nodes, pairs=pairs)
    own, edges, notes = graph.nodes, graph.edges, graph.notes
    if graph.numbered and (ids := _better_ids(own, nodes if nodes is not None else pairs)) is not None:
        own, edges = _renamed(own, edges, ids)
    elif (
        graph.numbered and nodes is not None and len(nodes) == len(own) and not _among(own.iloc[:, 0], nodes)
    ):
        own, edges = _renamed(own, edges, nodes.iloc[:, 0])
        notes += ("The nodes were matched to the node table's rows by their order, as they share no ids.",)
    return replace(
        graph, edges=edges, nodes=own if nodes is None else _merged(own, nodes), pairs=pairs, notes=notes
    )


def _better_ids(own: pd.DataFrame, other: pd.DataFrame | None) -> pd.Series | None:
    """A graph file's labels, if they can serve as ids and the user's other table goes by them."""
    for name in _LABELS:
        if name in own.columns[1:] and own[name].notna().all():
            labels = own[name].astype(str).str.strip()
            usable = labels.is_unique and labels.ne("").all()
            if usable and (other is None or _among(labels, other, most=True)):
                return labels
    return None


def _among(ids: pd.Series, table: pd.DataFrame, most: bool = False) -> bool:
    """Whether all of `ids`, or else most, are in the table's first column."""
    if table.empty:
        return False
    found = locate(read_ids(ids, "the graph"), read_ids(table.iloc[:, 0], "the table")) >= 0
    return bool(found.mean() >= 0.5 if most else found.all())


def _renamed(own: pd.DataFrame, edges: pd.DataFrame, ids: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    old = read_ids(own.iloc[:, 0], "the graph")
    ends = {name: ids.array.take(locate(read_ids(end, "the graph"), old)) for name, end in edges.items()}
    attributes = own.iloc[:, 1:].drop(columns=ids.name, errors="ignore")
    return pd.concat([pd.Series(ids.array, name="node"), attributes], axis=1), pd.DataFrame(ends)


def _merged(own: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    """The node table, with the graph's own attributes beside its columns."""
    if nodes.empty:
        return nodes
    mine, theirs = read_ids(own.iloc[:, 0], "the graph"), read_ids(nodes.iloc[:, 0], "the node table")
    if (lost := np.flatnonzero(locate(mine, theirs) < 0)).size:
        raise InputError(f"The graph has {some_nodes(mine.at(lost))}, missing from the node table.")
    attributes = own.iloc[:, 1:].drop(columns=nodes.columns, errors="ignore").reindex(locate(theirs, mine))
    return pd.concat([part.reset_index(drop=True) for part in (nodes, attributes)], axis=1)
