"""Where to draw each node. networkx's layouts take ten times as long at a thousand nodes."""

import numpy as np
from scipy.sparse import coo_array

from igate.networks.network import Floats, Network

_ROUNDS = 150
_GRAVITY = 0.05


def layout(network: Network, seed: int = 0) -> Floats:
    """n × 2 positions, about 1.5 wide and 1 high. Isolated nodes stand in columns on the right."""
    linked = network.degrees().sum(axis=0) > 0
    places = np.zeros((network.n, 2))
    if linked.any():
        number = np.cumsum(linked) - 1
        places[linked] = _framed(
            _settle(number[network.sources], number[network.targets], int(linked.sum()), seed)
        )
    alone = np.arange(np.count_nonzero(~linked))
    height = max(20, int(2.5 * np.sqrt(len(alone))))
    places[~linked] = np.column_stack([1.6 + alone // height / height, 1 - alone % height / (height - 1)])
    return places


def _settle(sources: np.ndarray, targets: np.ndarray, n: int, seed: int) -> np.ndarray:
    """As in ForceAtlas2, links pull, nodes push apart by degree, and gravity holds loose parts near."""
    links = coo_array((np.ones(len(sources), np.float32), (sources, targets)), (n, n)).tocsr()
    links += links.T
    degrees = links.sum(axis=1)[:, None]
    mass = (degrees + 1) / (degrees + 1).sum()
    places = np.random.default_rng(seed).standard_normal((n, 2), dtype=np.float32)
    for step in np.geomspace(0.5, 0.01, _ROUNDS, dtype=np.float32):
        squares = (places**2).sum(axis=1)
        nearness = places @ (-2 * places.T)
        nearness += squares
        nearness += squares[:, None] + 1e-3
        sums = np.reciprocal(nearness, out=nearness) @ np.hstack([mass * places, mass])
        push = places * sums[:, 2:] - sums[:, :2]
        pull = (links @ places - degrees * places) / (degrees + 1)
        force = push + pull - _GRAVITY * places
        places += force * np.minimum(0.8, step / (np.linalg.norm(force, axis=1, keepdims=True) + 1e-9))
    return places


def _framed(places: np.ndarray) -> Floats:
    """Turned to lie lengthwise, with far strays drawn in so that they don't shrink the rest."""
    places = places - places.mean(axis=0)
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T
    reach = 2.5 * places.std(axis=0) + 1e-6
    places = np.tanh(places / reach)
    return (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-9) * (1.5, 1)
