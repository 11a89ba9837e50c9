"""The files of a network, through the one reader of tables where they are tables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from igate.errors import InputError
from igate.networks.building import Graph
from igate.progress import Progress, silent
from igate.tables import AmbiguousFile, ReadOptions, Table, read_table
from igate.tables.formats.delimited import as_utf8
from igate.tables.formats.unpacking import fingerprint, unpack
from igate.tables.graphs.edge_lists import first_id, from_edge_list, header_is_a_link, header_notes, ids_first
from igate.tables.graphs.formats import parser_for
from igate.tables.graphs.matrices import matrix_in
from igate.tables.reader import File, opened

MAX_GRAPH_BYTES = 200_000_000
"""For GraphML, GML and Pajek, which take some twenty times their size while they are read."""

_START_BYTES = 20_000
_DEFAULTS = ReadOptions()


def read_graph(
    source: File, options: ReadOptions = _DEFAULTS, *, name: str | None = None, progress: Progress = silent
) -> Graph:
    """An edge list or an adjacency matrix in any form that tables come in, or GraphML, GML or Pajek."""
    name = name or _name(source)
    with opened(source) as file, _naming(name):
        if graph := _graph_file(file, options, progress):
            return replace(graph, files=((name, fingerprint(file)),) if name else ())
        # No number here is a measurement, and one like 9999 may be the label of a column.
        options = replace(options, id_columns=2, keep_codes=True)
        table = read_table(file, options, name=name, progress=progress)
        named = table.receipt.source.header_row != 0
        if graph := matrix_in(table.frame, named, first_id=1):
            # The reader's notes would be on constant columns and the like, which a matrix is full of.
            return with_receipt(graph, table, notes=False)
        if named and options.header_row is None and header_is_a_link(table.frame):
            table, named = read_table(file, replace(options, header_row=0), name=name), False
        table = _with_exact_ids(table, file, 2, options)
    graph = with_receipt(from_edge_list(table.frame), table)
    return replace(
        graph, notes=graph.notes + (header_notes(graph.edges) if named and not options.header_row else ())
    )


def read_side_table(
    source: File,
    ids: int,
    options: ReadOptions = _DEFAULTS,
    *,
    name: str | None = None,
    progress: Progress = silent,
) -> Table:
    """A node table, with one column of ids, or a pair table, with two."""
    name = name or _name(source)
    with opened(source) as file, _naming(name):
        table = read_table(file, replace(options, id_columns=ids), name=name, progress=progress)
        table = _with_exact_ids(table, file, ids, options)
    return replace(table, frame=ids_first(table.frame, ids))


def with_receipt(graph: Graph, table: Table, notes: bool = True) -> Graph:
    source = table.receipt.source
    said = [f"{source.name}: {note}" if source.name else note for note in table.receipt.notes if notes]
    files = [(source.name, source.sha256)] if source.name else []
    return replace(graph, notes=(*graph.notes, *said), files=(*graph.files, *files))


def _name(source: File) -> str | None:
    return Path(source).name if isinstance(source, str | os.PathLike) else None


@contextmanager
def _naming(name: str | None) -> Iterator[None]:
    """A network has up to three files, so a refusal says which one it is about."""
    try:
        yield
    except InputError as error:
        if name is None or isinstance(error, AmbiguousFile):
            raise
        raise InputError(f"{name}: {error}") from None


def _with_exact_ids(table: Table, file: IO[bytes], ids: int, options: ReadOptions) -> Table:
    """Read again if the ids turn out not to be the first columns, since only those were kept as written."""
    if first := first_id(table.frame, ids):
        return read_table(file, replace(options, id_columns=first + ids), name=table.receipt.source.name)
    return table


def _graph_file(file: IO[bytes], options: ReadOptions, progress: Progress) -> Graph | None:
    try:
        start = unpack(file, options.member, preview=True)
    except InputError:
        # It may only be a workbook too large to preview. If it is worse, the reader of tables says so.
        return None
    # The formats' keywords are ASCII, also between the zero bytes of UTF-16.
    text = start.data[:_START_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    if start.format != "text" or not (parse := parser_for(text)):
        return None
    progress(0.1, "Reading the graph")
    data = unpack(file, options.member).data
    if len(data) > MAX_GRAPH_BYTES:
        raise InputError(
            f"The graph file is larger than the limit of {MAX_GRAPH_BYTES // 10**6} MB. "
            "Export it as an edge list and a node table."
        )
    return parse(str(as_utf8(data, options.encoding)[0], "utf-8-sig"))
