"""Whatever a user has for a network, as a Graph."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.progress import Progress, silent
from igate.tables import Table
from igate.tables.graphs.edge_lists import from_edge_list, ids_first
from igate.tables.graphs.files import read_graph, read_side_table, with_receipt
from igate.tables.graphs.formats import from_networkx
from igate.tables.graphs.matrices import from_matrix, matrix_in
from igate.tables.graphs.merging import with_tables
from igate.tables.reader import File

Side: TypeAlias = File | pd.DataFrame | Table | None


def as_graph(edges: Any, nodes: Side = None, pairs: Side = None, progress: Progress = silent) -> Graph:
    """`edges` is a file, a DataFrame, a networkx graph, a matrix or a list of pairs."""
    graph, node_frame = _side(_links(edges, progress), nodes, 1)
    graph, pair_frame = _side(graph, pairs, 2)
    return with_tables(graph, node_frame, pair_frame)


def _is_file(source: object) -> bool:
    return isinstance(source, str | PathLike) or hasattr(source, "read")


def _links(source: Any, progress: Progress) -> Graph:
    if isinstance(source, Graph):
        return source
    if isinstance(source, Table):
        source = source.frame
    if isinstance(source, pd.DataFrame):
        return matrix_in(source) or from_edge_list(source)
    if _is_file(source):
        return read_graph(source, progress=progress)
    if hasattr(source, "is_directed") and hasattr(source, "adj"):
        return from_networkx(source)
    if hasattr(source, "tocoo"):
        return from_matrix(source)
    if isinstance(source, Iterable) and not isinstance(source, dict) and getattr(source, "ndim", 2) in (1, 2):
        frame = pd.DataFrame(source if isinstance(source, np.ndarray) else list(source) or {0: [], 1: []})
        # A row of sources above a row of targets, as np.nonzero gives.
        frame = frame.T if len(frame) == 2 and frame.shape[1] > 3 else frame
        return matrix_in(frame, named=False) or from_edge_list(frame)
    raise InputError(
        "The links must be a DataFrame, a file, a networkx graph, a matrix or a list of pairs, "
        f"not this {type(source).__name__}."
    )


def _side(graph: Graph, given: Any, ids: int) -> tuple[Graph, pd.DataFrame | None]:
    """The node or pair table, and the graph with the account of its file added."""
    if given is None:
        return graph, None
    if isinstance(given, pd.DataFrame):
        # Ids that were made the index are still the first columns.
        frame = given.reset_index(allow_duplicates=True) if _ids_in_index(given) else ids_first(given, ids)
        return graph, frame
    if not isinstance(given, Table) and not _is_file(given):
        raise InputError(f"A node or pair table must be a DataFrame or a file, not {type(given).__name__}.")
    table = given if isinstance(given, Table) else read_side_table(given, ids)
    return with_receipt(graph, table), table.frame


def _ids_in_index(frame: pd.DataFrame) -> bool:
    """An index of row numbers has no name, and one that was also kept as a column adds nothing."""
    named = all(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    return named and (frame.empty or list(frame.index[:50]) != list(frame.iloc[:50, 0]))
