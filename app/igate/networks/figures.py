"""The figures by which a network is compared with simulated ones."""

from typing import Literal

import numpy as np

from igate.networks.network import Floats, Ints, Network

Figure = Literal[
    "links", "isolated", "largest", "spread", "spread sent", "spread received", "triangles", "reciprocity"
]


def figures(network: Network, sample: int, random: np.random.Generator) -> dict[Figure, float]:
    """Triangles are counted exactly if they can be by looking at `sample` wedges, and otherwise estimated."""
    degrees = network.degrees()
    total = degrees.sum(axis=0)
    found: dict[Figure, float] = {
        "links": network.edges,
        "isolated": int(np.count_nonzero(total == 0)),
        "largest": int(total.max()),
    }
    if network.directed:
        found |= {"spread sent": degrees[0].std(), "spread received": degrees[1].std()}
    else:
        found["spread"] = total.std()
    pairs = _ranked_pairs(network, total)
    found["triangles"] = _triangles(pairs, network.n, sample, random)
    if network.directed:
        found["reciprocity"] = network.edges - len(pairs)
    return found


def degree_shares(degrees: Ints, steps: Ints) -> Floats:
    """For each row of degrees, the share of nodes with at least each of `steps`."""
    return np.array([1 - np.searchsorted(np.sort(row), steps) / len(row) for row in degrees])


def _ranked_pairs(network: Network, degrees: Ints) -> Ints:
    """Each linked pair once, sorted, as low × n + high, with the nodes numbered by rising degree."""
    rank = np.empty(network.n, dtype=np.int64)
    rank[np.argsort(degrees)] = np.arange(network.n)
    sources, targets = rank[network.sources], rank[network.targets]
    keys = np.sort(np.minimum(sources, targets) * network.n + np.maximum(sources, targets))
    return keys[np.diff(keys, prepend=-1) > 0]


def _triangles(pairs: Ints, n: int, sample: int, random: np.random.Generator) -> float:
    """Each triangle closes just one wedge: the two links at its lowest node.

    Numbering by degree keeps the wedges few, because a hub is hardly ever the lowest.
    """
    low, high = np.divmod(pairs, n)
    later = np.cumsum(np.bincount(low, minlength=n))[low] - np.arange(len(pairs)) - 1
    ends = np.cumsum(later)
    wedges = int(later.sum())
    if not wedges:
        return 0
    chosen = np.arange(wedges) if wedges <= sample else np.sort(random.integers(wedges, size=sample))
    first = np.searchsorted(ends, chosen, side="right")
    closing = np.sort(high[first] * n + high[first + ends[first] - chosen])
    closed = pairs.take(np.searchsorted(pairs, closing), mode="clip") == closing
    return round(wedges * closed.mean())
