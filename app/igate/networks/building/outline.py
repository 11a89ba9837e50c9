"""What was read, in plain values, for a user who has yet to choose the direction and the covariates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.networks.building.attributes import levels_of
from igate.networks.building.direction import Direction, orient, usual_direction
from igate.networks.building.listing import Listing

_EXAMPLES = 3
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class Attribute:
    name: str
    numeric: bool
    levels: int
    missing: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Outline:
    nodes: int
    counted: bool
    """Whether all nodes are listed. If not, `nodes` and `isolated` count only those that the tables name."""
    isolated: int
    arcs: int
    linked_pairs: int
    both_ways: int
    loops: int
    repeats: int
    directions: tuple[Direction, ...]
    """The ways in which the links can be read."""
    usual_direction: Direction | None
    attributes: tuple[Attribute, ...]
    pair_columns: tuple[Attribute, ...]
    notes: tuple[str, ...]


def outline(listing: Listing) -> Outline:
    graph = listing.graph
    directions: tuple[Direction, ...] = ("undirected",)
    if graph.directed is not False:
        directions += (
            ("directed", "mutual") if 0 < listing.both_ways < listing.linked_pairs else ("directed",)
        )
    return Outline(
        nodes=listing.n,
        counted=listing.counted,
        isolated=orient(listing, "undirected")[1].isolated,
        arcs=len(listing.keys),
        linked_pairs=listing.linked_pairs,
        both_ways=listing.both_ways,
        loops=listing.loops,
        repeats=listing.repeats,
        directions=directions,
        usual_direction=usual_direction(listing),
        attributes=_attributes(graph.nodes, 1),
        pair_columns=_attributes(graph.pairs, 2),
        notes=listing.notes,
    )


def _attributes(table: pd.DataFrame | None, ids: int) -> tuple[Attribute, ...]:
    if table is None:
        return ()
    return tuple(_attribute(str(name), column) for name, column in table.iloc[:, ids:_MOST_COLUMNS].items())


def _attribute(name: str, column: pd.Series) -> Attribute:
    codes, levels = levels_of(column)
    numeric = pd.api.types.is_numeric_dtype(column) or pd.api.types.is_datetime64_any_dtype(column)
    examples = (
        f"{level:.6g}" if isinstance(level, float) else str(level)[:30] for level in levels[:_EXAMPLES]
    )
    return Attribute(name.strip(), numeric, len(levels), int(np.count_nonzero(codes < 0)), tuple(examples))
