"""From tables of links, nodes and pairs to a clean network and its covariates."""

from igate.networks.building.attributes import covariates_of
from igate.networks.building.direction import Direction, NetworkReceipt, orient, usual_direction
from igate.networks.building.listing import Graph, Listing, list_links

__all__ = [
    "Direction",
    "Graph",
    "Listing",
    "NetworkReceipt",
    "covariates_of",
    "list_links",
    "orient",
    "usual_direction",
]
