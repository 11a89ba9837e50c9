"""Reading the listed links as directed, undirected or mutual, and the receipt for what that kept."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from igate.errors import InputError
from igate.networks.building.listing import Listing
from igate.networks.network import Network

Direction = Literal["undirected", "directed", "mutual"]

# Below this share, links listed both ways are taken for slips in an undirected list.
_GOOD_SHARE = 0.1


@dataclass(frozen=True)
class NetworkReceipt:
    nodes: int
    edges: int
    isolated: int
    direction: Direction
    loops: int
    repeats: int
    notes: tuple[str, ...]


def usual_direction(listing: Listing) -> Direction | None:
    """How the links are read if the user doesn't say, or None where the user must."""
    if listing.graph.directed is not None:
        return "directed" if listing.graph.directed else "undirected"
    doubtful = _GOOD_SHARE * listing.linked_pairs <= listing.both_ways < listing.linked_pairs
    return None if doubtful else "undirected"


def orient(listing: Listing, direction: Direction | None = None) -> tuple[Network, NetworkReceipt]:
    direction = _settled(listing, direction)
    keys = listing.keys
    if direction != "directed":
        keys = keys[listing.answered if direction == "mutual" else ~listing.answered]
    low, high = np.divmod(keys >> 1, max(listing.n, 1))
    if direction == "directed":
        backwards = (keys & 1).astype(bool)
        low, high = np.where(backwards, high, low), np.where(backwards, low, high)

    linked = np.zeros(listing.n, dtype=bool)
    linked[low] = linked[high] = True
    isolated = listing.n - int(np.count_nonzero(linked))
    notes = (*listing.notes, *_notes(listing, direction))
    receipt = NetworkReceipt(listing.n, len(keys), isolated, direction, listing.loops, listing.repeats, notes)
    return Network(listing.n, low, high, direction == "directed", listing.labels()), receipt


def _settled(listing: Listing, asked: Direction | None) -> Direction:
    if listing.graph.directed is False:
        if asked == "directed":
            raise InputError(
                "This graph says that its links are undirected, so it can't be fitted as directed."
            )
        return "undirected"
    if asked == "mutual" and listing.linked_pairs and not listing.both_ways:
        raise InputError(
            "No link is listed in both directions, so keeping only the mutual links leaves an empty graph. "
            "Read the links as undirected or directed instead."
        )
    if direction := asked or usual_direction(listing):
        return direction
    raise InputError(
        f"The direction must be given: {listing.both_ways:,} of the {listing.linked_pairs:,} linked pairs "
        "are listed both ways and the rest one way. Choose --directed (a link runs from the first node to "
        "the second), --undirected (one way is enough) or --mutual (keep only the pairs listed both ways)."
    )


def _notes(listing: Listing, direction: Direction) -> list[str]:
    notes = []
    if not listing.counted:
        beyond = "" if listing.graph.pairs is None else " beyond those in the pair table"
        notes.append(
            f"With no node table or node count, isolated nodes were taken to be none{beyond}. "
            "If there are any, give the number of nodes: leaving them out makes the network look denser."
        )
    if listing.loops:
        notes.append(f"Loops (links from a node to itself) dropped: {listing.loops:,}.")
    if listing.repeats:
        notes.append(f"Repeats of a link dropped: {listing.repeats:,}.")
    if direction == "undirected" and listing.both_ways:
        notes.append(f"Links listed in both directions, and counted once: {listing.both_ways:,}.")
    if direction == "mutual" and (one_way := listing.linked_pairs - listing.both_ways):
        notes.append(f"Links listed in one direction only, and left out as not mutual: {one_way:,}.")
    return notes
