"""Adjacency matrices: telling one from an edge list, and listing its links."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.networks.building.ids import locate, read_ids

# A square table of numbers this small may be a few links with their weights.
_SMALLEST_WEIGHTED = 5
# R calls columns with no names V1, V2, …, and puts an X before a name that is a number.
_R_PREFIX = re.compile(r"^[VX](?=\d+$)")


def from_matrix(matrix: Any, labels: pd.Index | pd.Series | None = None, first_id: int = 0) -> Graph:
    """A dense or a SciPy sparse matrix, in which any number but 0 is a link from the row to the column."""
    n = matrix.shape[0]
    if matrix.shape != (n, n):
        raise InputError(f"An adjacency matrix must be square, but this one is {n:,} × {matrix.shape[1]:,}.")
    rows, columns = (ends.astype(np.int64) for ends in matrix.nonzero())
    ids = pd.Series(np.arange(n) + first_id if labels is None else list(labels), name="id")
    both_sides = (rows < columns).any() and (rows > columns).any()
    directed = bool(both_sides) and not np.array_equal(
        np.sort(rows * n + columns), np.sort(columns * n + rows)
    )
    edges = pd.DataFrame({"source": ids.array.take(rows), "target": ids.array.take(columns)})
    note = f"Read as a {n:,} × {n:,} adjacency matrix, in which any number but 0 is a link"
    note += ". It is not symmetric, so its links run from the row to the column." if directed else "."
    made_up = labels is None
    return Graph(
        edges, ids.to_frame(), directed=directed or None, numbered=made_up, anonymous=made_up, notes=(note,)
    )


def matrix_in(frame: pd.DataFrame, named: bool = True, first_id: int = 0) -> Graph | None:
    """The graph, if the table is a matrix. `named` says whether its column names came with it.

    The nodes of a matrix with no labels are counted from `first_id`.
    """
    height, width = frame.shape
    if min(height, width) < 3:
        return None
    if graph := _labelled(frame) if named else _labelled_within(frame):
        return graph
    if height == width and (_binary(frame) or (width >= _SMALLEST_WEIGHTED and _numeric(frame))):
        return from_matrix(_cells(frame), frame.columns if named else None, first_id)
    # The ends of a list of links are never just 0 and 1 with so many such columns beside them.
    binary = [_binary(frame.iloc[: min(50, height - 1), [at]]) for at in range(min(width, 20))]
    if width > 3 and any(binary[:2]) and sum(binary) >= max(3, len(binary) - 2):
        raise InputError(
            f"This looks like an adjacency matrix, but its {height:,} rows and {width:,} columns "
            "don't match. It needs a row and a column for each node, under the same name, and no others."
        )
    return None


def _labelled(frame: pd.DataFrame) -> Graph | None:
    """The columns' names come again in the first column, or in the index."""
    height, width = frame.shape
    if width - height not in (0, 1):
        return None
    labels = frame.iloc[:, 0] if width > height else frame.index.to_series()
    order = _row_order(labels, frame.columns[-height:])
    return None if order is None else from_matrix(_cells(frame.iloc[order, -height:]), labels.iloc[order])


def _labelled_within(frame: pd.DataFrame) -> Graph | None:
    """Labels that are numbers look like data, so the first row or column may hold them."""
    height, width = frame.shape
    top, side = frame.iloc[0], frame.iloc[:, 0]
    if height == width and side.iloc[1:].is_unique:
        return _labelled(frame.iloc[1:].set_axis(["id", *top.iloc[1:]], axis=1))
    if height == width + 1 and top.is_unique and _binary(frame.iloc[1:]):
        return from_matrix(_cells(frame.iloc[1:]), top)
    if width == height + 1 and height >= _SMALLEST_WEIGHTED and side.is_unique:
        return from_matrix(_cells(frame.iloc[:, 1:]), side)
    return None


def _row_order(row_labels: pd.Series, column_labels: pd.Index | pd.Series) -> np.ndarray | None:
    """The rows in the order of the columns, if both have the same labels."""
    for fold in (str, str.casefold, lambda label: _R_PREFIX.sub("", label)):
        sides = (pd.Series([fold(str(label)) for label in side]) for side in (column_labels, row_labels))
        # Blank labels are no labels.
        with suppress(InputError):
            order = locate(*(read_ids(side, "the matrix") for side in sides))
            if np.array_equal(np.sort(order), np.arange(len(order))):
                return order
    return None


def _as_numbers(column: pd.Series) -> pd.Series:
    """Blanks and dashes are 0, and any other text is NaN."""
    if pd.api.types.is_numeric_dtype(column):
        return column.astype(float).fillna(0)
    text = column.astype(str).fillna("").str.strip().str.lower().str.replace(",", ".")
    return pd.to_numeric(text.replace({"": "0", "-": "0", "false": "0", "true": "1"}), errors="coerce")


def _binary(frame: pd.DataFrame) -> bool:
    return all(
        _as_numbers(column).isin([0, 1]).all()
        for part in (frame.head(50), frame)
        for _, column in part.items()
    )


def _numeric(frame: pd.DataFrame) -> bool:
    return all(_as_numbers(column).notna().all() for _, column in frame.items())


def _cells(frame: pd.DataFrame) -> np.ndarray:
    links = np.empty(frame.shape, dtype=bool, order="F")
    for place, (name, column) in enumerate(frame.items()):
        values = _as_numbers(column).to_numpy()
        if (unread := np.flatnonzero(np.isnan(values))).size:
            raise InputError(
                f"An adjacency matrix holds numbers, but the column “{name}” has “{column.iloc[unread[0]]}”."
            )
        links[:, place] = values != 0
    return links
