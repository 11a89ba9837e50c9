"""Edge lists, adjacency matrices, graph files and networkx graphs, as the tables of a network."""

from igate.tables.graphs.sources import as_graph, read_graph, read_side_table

__all__ = ["as_graph", "read_graph", "read_side_table"]
