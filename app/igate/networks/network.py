"""A network as the models see it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
Label = str | int


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes 0 to n − 1 and their links: no loops, and each link once (either way round if undirected)."""

    n: int
    sources: Ints
    targets: Ints
    directed: bool = False
    labels: Sequence[Label] | np.ndarray | None = None
    """What the user calls each node. Without labels, nodes go by their positions."""

    @property
    def edges(self) -> int:
        return len(self.sources)

    @property
    def pairs(self) -> int:
        return count_pairs(self.n, self.directed)

    def degrees(self) -> Ints:
        """One row of degrees; or, if directed, a row of out-degrees and a row of in-degrees."""
        ends = np.stack([np.bincount(end, minlength=self.n) for end in (self.sources, self.targets)])
        return ends if self.directed else ends.sum(axis=0, keepdims=True)

    def named(self, nodes: Ints) -> list[Label]:
        """The labels of the nodes at these positions."""
        if self.labels is None:
            return nodes.tolist()
        if hasattr(self.labels, "take"):
            return self.labels.take(nodes).tolist()
        return [self.labels[node] for node in nodes.tolist()]


def count_pairs(n: int, directed: bool) -> int:
    return n * (n - 1) if directed else n * (n - 1) // 2
