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
    elif graph.numbered and nodes is not None and len(nodes) == len(own):
        ids, how = _matched(own.iloc[:, 0], nodes, graph.anonymous)
        if how:
            own, edges = _renamed(own, edges, ids)
            notes += (f"The nodes were matched to the node table {how}.",)
    return replace(
        graph, edges=edges, nodes=own if nodes is None else _merged(own, nodes), pairs=pairs, notes=notes
    )


def _better_ids(own: pd.DataFrame, other: pd.DataFrame | None) -> pd.Series | None:
    """A graph file's labels, if they can serve as ids and the user's other table goes by them."""
    for name in _LABELS:
        if name in own.columns[1:] and own[name].notna().all():
            labels = own[name].astype(str).str.strip()
            usable = labels.is_unique and labels.ne("").all()
            if usable and (other is None or _share(labels, other) >= 0.5):
                return labels
    return None


def _matched(own: pd.Series, nodes: pd.DataFrame, anonymous: bool) -> tuple[pd.Series, str | None]:
    """The node table's id for each numbered node, and how it was found if it is not the node's own."""
    if (shared := _share(own, nodes)) == 1:
        return own, None
    for shift in (1, -1) if pd.api.types.is_integer_dtype(own) else ():
        if _share(own + shift, nodes) == 1:
            return own + shift, f"by their numbers, which start at {own.min() + shift} there"
    # Where a file's own ids match in part, the rest are slips, and the order means nothing.
    return (nodes.iloc[:, 0], "by the order of its rows") if anonymous or not shared else (own, None)


def _share(ids: pd.Series, table: pd.DataFrame) -> float:
    """The share of `ids` that are in the table's first column."""
    if table.empty:
        return 0
    return float(np.mean(locate(read_ids(ids, "the graph"), read_ids(table.iloc[:, 0], "the table")) >= 0))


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
