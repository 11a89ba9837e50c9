"""Adjacency matrices: telling one from an edge list, and listing its links."""

from typing import Any

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.networks.building import Graph
from igate.networks.building.ids import locate, read_ids

# A square table of numbers this small may be a few links with their weights.
_SMALLEST_WEIGHTED = 5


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
    return Graph(edges, ids.to_frame(), directed=directed or None, numbered=labels is None, notes=(note,))


def matrix_in(frame: pd.DataFrame, named: bool = True, first_id: int = 0) -> Graph | None:
    """The graph, if the table is a matrix. `named` says whether its column names came with it.

    The nodes of a matrix with no labels are counted from `first_id`.
    """
    height, width = frame.shape
    if min(height, width) < 3:
        return None
    if not named and height == width and _has_corner(frame):
        return matrix_in(frame.iloc[1:].set_axis(["id", *frame.iloc[0, 1:]], axis=1))
    if (
        named
        and width == height + 1
        and (order := _row_order(frame.iloc[:, 0], frame.columns[1:])) is not None
    ):
        return from_matrix(_cells(frame.iloc[order, 1:]), frame.iloc[order, 0])
    if (
        named
        and height == width
        and (order := _row_order(frame.index.to_series(), frame.columns)) is not None
    ):
        return from_matrix(_cells(frame.iloc[order]), frame.columns)
    if not named and height == width + 1 and frame.iloc[0].is_unique and _binary(frame.iloc[1:]):
        return from_matrix(_cells(frame.iloc[1:]), frame.iloc[0])
    if not named and width == height + 1 and height >= _SMALLEST_WEIGHTED and frame.iloc[:, 0].is_unique:
        return from_matrix(_cells(frame.iloc[:, 1:]), frame.iloc[:, 0])
    if height == width and (_binary(frame) or (width >= _SMALLEST_WEIGHTED and _numeric(frame))):
        return from_matrix(_cells(frame), frame.columns if named else None, first_id)
    if width > 3 and _binary(frame.iloc[:, 1:2]) and _binary(frame.iloc[:, 1:]):
        raise InputError(
            f"This looks like an adjacency matrix, but its {height:,} rows and {width:,} columns don't match. "
            "It needs a row and a column for each node, under the same name."
        )
    return None


def _has_corner(frame: pd.DataFrame) -> bool:
    """Whether the first row and the first column both hold the labels."""
    return frame.iloc[1:, 0].is_unique and _row_order(frame.iloc[1:, 0], frame.iloc[0, 1:]) is not None


def _row_order(row_labels: pd.Series, column_labels: pd.Index | pd.Series) -> np.ndarray | None:
    """The rows in the order of the columns, if both have the same labels."""
    try:
        rows, columns = (read_ids(pd.Series(list(labels)), "") for labels in (row_labels, column_labels))
    except InputError:
        return None
    order = locate(columns, rows)
    return order if np.array_equal(np.sort(order), np.arange(len(order))) else None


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
