"""Nodes with the same profile and the same degrees have the same parameters, so they are fitted as one."""

from dataclasses import dataclass

import numpy as np

from igate.networks.design import Design, group
from igate.networks.network import Floats, Ints, Network


@dataclass(frozen=True, eq=False)
class Classes:
    """One entry for each class and *side*, in order of place.

    An undirected network has one side. A directed one has two: senders (α) and then receivers (β).
    """

    sides: int
    place: Ints
    """side × number of profiles + profile."""
    size: Floats
    degree: Floats
    twin: Ints
    """The entry of the same nodes at the other end of a link: the entry itself, if undirected."""
    entry_of: Ints
    """Each node's entry, in a row for each side."""

    @classmethod
    def of(cls, network: Network, design: Design) -> "Classes":
        degrees = network.degrees()
        class_of, examples = group(network.n, [design.profile_of, *degrees])
        sides, count = len(degrees), len(examples)
        side = np.arange(sides)[:, None]
        return cls(
            sides=sides,
            place=(side * design.profiles + design.profile_of[examples]).ravel(),
            size=np.tile(np.bincount(class_of), sides).astype(float),
            degree=degrees[:, examples].ravel().astype(float),
            twin=np.roll(np.arange(sides * count), count),
            entry_of=side * count + class_of,
        )

    def __len__(self) -> int:
        return len(self.size)
