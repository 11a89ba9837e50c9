"""What is known about each pair of nodes, besides whether they are linked."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from igate.networks.network import Floats, Ints


@dataclass(frozen=True, eq=False)
class Covariates:
    """Covariates by the name of their column. Their coefficients come in the order of `names`."""

    same: Mapping[str, Ints] = field(default_factory=dict)
    """A code for each node's level. The covariate is 1 where two nodes have the same."""
    diff: Mapping[str, Floats] = field(default_factory=dict)
    """A number for each node. The covariate is the absolute difference."""
    pair: Mapping[str, Floats] = field(default_factory=dict)
    """An n × n matrix, from row to column and symmetric if undirected. Its diagonal is ignored."""

    @property
    def names(self) -> tuple[str, ...]:
        kinds = {"same": self.same, "diff": self.diff, "pair": self.pair}
        return tuple(f"{kind}:{name}" for kind, columns in kinds.items() for name in columns)

    def among(self, nodes: Ints) -> "Covariates":
        """The covariates of a network that keeps only these nodes, in this order."""
        return Covariates(
            same={name: codes[nodes] for name, codes in self.same.items()},
            diff={name: values[nodes] for name, values in self.diff.items()},
            pair={name: matrix[np.ix_(nodes, nodes)] for name, matrix in self.pair.items()},
        )

    def between(self, sources: Ints, targets: Ints) -> list[Floats]:
        """Each covariate's values from `sources` to `targets`, which broadcast together."""
        return [
            *((codes[sources] == codes[targets]).astype(float) for codes in self.same.values()),
            *(np.abs(values[sources] - values[targets]) for values in self.diff.values()),
            *(matrix[sources, targets] for matrix in self.pair.values()),
        ]


NO_COVARIATES = Covariates()
