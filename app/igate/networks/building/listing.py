"""What the tables list, before a direction is chosen: the nodes, and each link once."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import quoted
from igate.networks.building.ids import Ids, all_nodes, labels_of, locate, lookalike, read_ids
from igate.networks.building.spelling import oddities
from igate.networks.limits import check_size

UNNAMED = "(unnamed)"
_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Graph:
    """A network as tables. The first two columns of `edges` and `pairs` are the ends, and the first of
    `nodes` is the id."""

    edges: pd.DataFrame
    nodes: pd.DataFrame | None = None
    pairs: pd.DataFrame | None = None
    directed: bool | None = None
    """What the source itself declares, as a graph file does."""
    numbered: bool = False
    """The ids only count the nodes off, as those of GML do, so that labels or another table may name them."""
    anonymous: bool = False
    """The source has no ids at all, as a matrix without labels. They were made up."""
    notes: tuple[str, ...] = ()
    files: tuple[tuple[str, str | None], ...] = ()
    """The name and SHA-256 of each file that was read."""


@dataclass(frozen=True, eq=False)
class Listing:
    """`keys` holds each arc once, sorted, as 2·(low·n + high) + 1 if it runs from high to low.

    The two directions of a pair are therefore neighbours, and one sort finds repeats and reciprocity.
    """

    graph: Graph
    n: int
    nodes: Ids
    keys: np.ndarray
    loops: int
    repeats: int
    counted: bool
    pair_ends: tuple[Ids, Ids] | None

    @cached_property
    def answered(self) -> np.ndarray:
        """Whether each arc is the reverse of the one before it."""
        pairs = self.keys >> 1
        return np.concatenate([np.zeros(min(1, len(pairs)), dtype=bool), pairs[1:] == pairs[:-1]])

    @property
    def both_ways(self) -> int:
        return int(np.count_nonzero(self.answered))

    @property
    def linked_pairs(self) -> int:
        return len(self.keys) - self.both_ways

    @property
    def notes(self) -> tuple[str, ...]:
        """On the files and the ids, whatever the direction."""
        return (*self.graph.notes, *(() if self.nodes.whole else oddities(self.nodes.values)))

    def labels(self) -> np.ndarray:
        named = labels_of(self.nodes)
        if len(named) == self.n:
            return named
        return np.concatenate(
            [named.astype(object), np.array([UNNAMED], dtype=object).repeat(self.n - len(named))]
        )


def list_links(graph: Graph, node_count: int | None = None) -> Listing:
    ends = _ends(graph.edges, "the edge list")
    pair_ends = None if graph.pairs is None else _ends(graph.pairs, "the pair table")
    # A pair table names the isolated nodes too.
    nodes = all_nodes([*ends, *(pair_ends or ())]) if graph.nodes is None else _node_table(graph.nodes)
    n = _size(len(nodes), node_count, from_table=graph.nodes is not None)
    check_size(n)
    sources, targets = (locate(end, nodes) for end in ends)
    if graph.nodes is not None:
        _refuse_unknown(ends, (sources < 0, targets < 0), nodes, str(graph.nodes.columns[0]))

    keys = _sorted_keys(sources, targets, n)
    repeated = keys[1:] == keys[:-1]
    distinct = keys[np.append(True, ~repeated)] if repeated.any() else keys
    counted = graph.nodes is not None or node_count is not None
    return Listing(
        graph, n, nodes, distinct, len(sources) - len(keys), len(keys) - len(distinct), counted, pair_ends
    )


def _sorted_keys(sources: np.ndarray, targets: np.ndarray, n: int) -> np.ndarray:
    """Without loops. In place, since millions of links make fresh memory dearer than the arithmetic."""
    keys = np.minimum(sources, targets, dtype=np.int64)
    # low·n + high is low·(n − 1) + both ends.
    keys *= n - 1
    keys += sources
    keys += targets
    keys *= 2
    keys += sources > targets
    loops = np.flatnonzero(sources == targets)
    keys[loops] = -1
    keys.sort()
    return keys[len(loops) :]


def _ends(frame: pd.DataFrame, table: str) -> tuple[Ids, Ids]:
    if frame.shape[1] < 2:
        raise InputError(
            f"The first two columns of {table} must be the two nodes, but it has fewer than two."
        )
    return read_ids(frame.iloc[:, 0], table), read_ids(frame.iloc[:, 1], table)


def _node_table(frame: pd.DataFrame) -> Ids:
    if frame.empty:
        raise InputError("The node table is empty. It needs one row for each node, with its id first.")
    nodes = read_ids(frame.iloc[:, 0], "the node table")
    again = np.flatnonzero(locate(nodes, nodes) != np.arange(len(nodes)))
    if again.size:
        raise InputError(
            f"The node table lists {some_nodes(nodes.at(again))} more than once. "
            f"Its first column, “{frame.columns[0]}”, must be the id, with one row for each node."
        )
    return nodes


def _size(named: int, node_count: int | None, from_table: bool) -> int:
    if node_count is None:
        return named
    if not isinstance(node_count, Real) or float(node_count) % 1:
        raise InputError(f"The node count must be a whole number, not {node_count!r}.")
    if from_table and node_count != named:
        raise InputError(
            f"The node count is {node_count:,}, but {named:,} nodes are listed. "
            "Leave the count out, or list every node in the node table."
        )
    if node_count < named:
        raise InputError(f"The node count is {node_count:,}, but the data already names {named:,} nodes.")
    return int(node_count)


def _refuse_unknown(
    ends: tuple[Ids, Ids], unknown: tuple[np.ndarray, np.ndarray], nodes: Ids, heading: str
) -> None:
    rows = np.flatnonzero(unknown[0] | unknown[1])
    if not rows.size:
        return
    missing = [name for end, lost in zip(ends, unknown, strict=True) for name in end.at(np.flatnonzero(lost))]
    if similar := lookalike(missing[0], nodes):
        hint = f"The node table has “{similar}”: write each id the same way in both."
    elif missing[0] == heading:
        hint = "The node table's first row was taken for its header: put a row of names above it."
    else:
        hint = "Add each one to the node table, whose first column must be the id."
    raise InputError(
        f"The edge list links to {some_nodes(missing)}, missing from the node table "
        f"(first in row {rows[0] + 1:,}). {hint}"
    )


def some_nodes(names: list[int | str]) -> str:
    """For a message: the node “a”, or 12 nodes (“a”, “b”, …)."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) <= _SHOWN:
        return f"the node{'s' if len(distinct) > 1 else ''} {quoted(distinct)}"
    return f"{len(distinct):,} nodes, such as {quoted(distinct[:3])}"
