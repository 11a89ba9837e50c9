"""Edge lists, adjacency matrices, graph files and networkx graphs, as the tables of a network."""

from igate.tables.graphs.files import read_graph, read_side_table
from igate.tables.graphs.sources import as_graph

__all__ = ["as_graph", "read_graph", "read_side_table"]
