"""Whatever a user has for a network, as a Graph."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.progress import Progress, silent
from igate.tables import ReadOptions, Table, read_table
from igate.tables.graphs.edge_lists import from_edge_list
from igate.tables.graphs.formats import from_networkx, parser_for
from igate.tables.graphs.matrices import from_matrix, matrix_in
from igate.tables.graphs.merging import with_tables

File = str | PathLike[str] | BinaryIO
Side = File | pd.DataFrame | Table | None
_DEFAULTS = ReadOptions()


def as_graph(edges: Any, nodes: Side = None, pairs: Side = None, progress: Progress = silent) -> Graph:
    """`edges` is a file, a DataFrame, a networkx graph, a matrix or a list of pairs."""
    graph = _links(edges, progress)
    frames = []
    for side, ids in ((nodes, 1), (pairs, 2)):
        table = side if side is None or isinstance(side, pd.DataFrame | Table) else read_side_table(side, ids)
        if isinstance(table, Table):
            graph = _with_receipt(graph, table)
            table = table.frame
        # Ids that were made the index are still the first columns.
        indexed = table is not None and all(table.index.names)
        frames.append(table.reset_index(allow_duplicates=True) if indexed else table)
    return with_tables(graph, *frames)


def _with_receipt(graph: Graph, table: Table) -> Graph:
    source = table.receipt.source
    notes = (f"{source.name}: {note}" if source.name else note for note in table.receipt.notes)
    files = [(source.name, source.sha256)] if source.name else []
    return replace(graph, notes=(*graph.notes, *notes), files=(*graph.files, *files))


def _links(source: Any, progress: Progress) -> Graph:
    if isinstance(source, Graph):
        return source
    if isinstance(source, str | PathLike) or hasattr(source, "read"):
        return read_graph(source, progress=progress)
    if isinstance(source, Table):
        source = source.frame
    if isinstance(source, pd.DataFrame):
        return matrix_in(source) or from_edge_list(source)
    if hasattr(source, "is_directed") and hasattr(source, "adj"):
        return from_networkx(source)
    if hasattr(source, "tocoo"):
        return from_matrix(source)
    if isinstance(source, np.ndarray | list | tuple):
        frame = pd.DataFrame(source)
        return matrix_in(frame, named=False) or from_edge_list(frame)
    raise InputError(
        f"A network must be a DataFrame, a file, a networkx graph or a matrix, not {type(source).__name__}."
    )


def read_graph(
    source: File, options: ReadOptions = _DEFAULTS, *, name: str | None = None, progress: Progress = silent
) -> Graph:
    """An edge list or adjacency matrix in any form that tables come in, or GraphML, GML or Pajek."""
    if isinstance(source, str | PathLike):
        with open(source, errors="replace") as f:
            if parse := parser_for(f.read(65536)):
                return parse(Path(source).read_text())
    table = read_ends(source, options, name=name, progress=progress)
    named = table.receipt.source.header_row != 0
    graph = matrix_in(table.frame, named, first_id=1) or from_edge_list(table.frame)
    return _with_receipt(graph, table)


def read_ends(
    source: File, options: ReadOptions = _DEFAULTS, *, name: str | None = None, progress: Progress = silent
) -> Table:
    return read_table(source, replace(options, id_columns=2), name=name, progress=progress)


def read_side_table(
    source: File,
    ids: int,
    options: ReadOptions = _DEFAULTS,
    *,
    name: str | None = None,
    progress: Progress = silent,
) -> Table:
    return read_table(source, replace(options, id_columns=ids), name=name, progress=progress)
