"""A fitted model, in plain values that can be stored as JSON."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from igate.networks.network import Floats, Label

if TYPE_CHECKING:
    import pandas as pd

Model = Literal["sparse-beta", "erdos-renyi", "signed-beta"]
Rule = Literal["bic", "theory", "fixed"]
Role = Literal["hub", "sender", "receiver"]
NODE_COLUMNS = ("node", "role", "value", "refitted", "degree")


@dataclass(frozen=True)
class Coefficient:
    """μ or one γ, in log-odds. The first four figures are the refit's, and None where it diverges."""

    name: str
    estimate: float | None
    se: float | None
    low: float | None
    high: float | None
    penalised: float
    penalised_se: float


@dataclass(frozen=True)
class NodeEffects:
    """The active parameters of one role, largest first. They are columns, because there can be a million."""

    role: Role
    positions: tuple[int, ...]
    labels: tuple[Label, ...]
    degrees: tuple[int, ...]
    penalised: tuple[float, ...]
    refitted: tuple[float | None, ...]
    """None where the refit diverges, and in the signed β-model, which has no refit."""


@dataclass(frozen=True)
class PathPoint:
    penalty: float
    active: int
    bic: float


@dataclass(frozen=True, eq=False)
class Parameters:
    """What a network is drawn from: log-odds αi + βj + μ + γ·Z, with α = β if it is undirected."""

    beta: Floats
    mu: float = 0.0
    gamma: tuple[float, ...] = ()
    alpha: Floats | None = None
    """The senders' parameters. Giving them makes the network directed."""

    @property
    def of_nodes(self) -> Floats:
        """α, if there is one, and then β."""
        return self.beta if self.alpha is None else np.concatenate([self.alpha, self.beta])


@dataclass(frozen=True)
class Fit:
    """A fit that converged. One that does not converge raises an error instead."""

    model: Model
    directed: bool
    nodes: int
    edges: int
    rule: Rule | None
    """How the penalty was chosen. The Erdős–Rényi model has none."""
    penalty: float | None
    bic: float
    terms: tuple[Coefficient, ...]
    effects: tuple[NodeEffects, ...]
    """One for an undirected network; senders and then receivers for a directed one."""
    path: tuple[PathPoint, ...] = ()
    """The penalties that BIC compared, largest first."""
    notes: tuple[str, ...] = ()

    @property
    def active(self) -> int:
        return sum(len(effects.positions) for effects in self.effects)

    @property
    def converged(self) -> bool:
        return True

    @property
    def coefficients(self) -> "pd.DataFrame":
        """μ and γ, a row for each, indexed by name."""
        import pandas as pd

        columns = list(Coefficient.__dataclass_fields__)
        return pd.DataFrame(map(asdict, self.terms), columns=columns).set_index("name").astype(float)

    @property
    def hubs(self) -> "pd.DataFrame":
        """The nodes with a positive parameter, largest first. `value` is the penalised parameter."""
        return self.node_parameters.loc[lambda nodes: nodes["value"] > 0]

    @property
    def node_parameters(self) -> "pd.DataFrame":
        """The hubs and, in the signed β-model, the nodes with a negative parameter."""
        import pandas as pd

        return pd.DataFrame(self.ranked(), columns=NODE_COLUMNS)

    def ranked(self, limit: int | None = None) -> list[dict[str, Any]]:
        """The active parameters, largest first."""
        nodes: list[dict[str, Any]] = [
            {
                "node": label,
                "role": of.role if value > 0 else "quiet",
                "value": value,
                "refitted": refitted,
                "degree": degree,
            }
            for of in self.effects
            for label, value, refitted, degree in zip(
                of.labels[:limit], of.penalised, of.refitted, of.degrees, strict=False
            )
        ]
        return sorted(nodes, key=lambda node: -node["value"])[:limit]

    def parameters(self, penalised: bool = False) -> Parameters:
        """Every parameter, to simulate from: the refit's, unless any part of it diverged."""
        penalised = (
            penalised
            or any(term.estimate is None for term in self.terms)
            or any(None in effects.refitted for effects in self.effects)
        )
        values = np.zeros((len(self.effects), self.nodes))
        for row, effects in zip(values, self.effects, strict=True):
            row[list(effects.positions)] = effects.penalised if penalised else effects.refitted
        shared = [
            term.penalised if penalised or term.estimate is None else term.estimate for term in self.terms
        ]
        mu, *gamma = shared or [0.0]
        return Parameters(values[-1], mu, tuple(gamma), values[0] if self.directed else None)

    def to_dict(self) -> dict[str, Any]:
        ranked = self.ranked()
        return {
            "model": self.model,
            "directed": self.directed,
            "nodes": self.nodes,
            "edges": self.edges,
            "rule": self.rule,
            "penalty": self.penalty,
            "active": self.active,
            "bic": self.bic,
            "converged": self.converged,
            "coefficients": {
                term.name: {key: value for key, value in asdict(term).items() if key != "name"}
                for term in self.terms
            },
            "hubs": [node for node in ranked if node["value"] > 0],
            "quiet": [node for node in ranked if node["value"] < 0],
            "path": [asdict(point) for point in self.path],
            "notes": list(self.notes),
        }
