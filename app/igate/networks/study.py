"""One fit from start to end: a graph and the user's choices in, the fit and its receipt out."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from igate.networks.building import Direction, Graph, NetworkReceipt, covariates_of, list_links, orient
from igate.networks.covariates import Covariates
from igate.networks.fitting import fit
from igate.networks.network import Network
from igate.networks.results import Fit, Model
from igate.progress import Progress, part, silent


@dataclass(frozen=True)
class Choices:
    direction: Direction | None = None
    node_count: int | None = None
    same: tuple[str, ...] = ()
    diff: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    model: Model = "sparse-beta"
    penalty: str | float = "bic"


@dataclass(frozen=True, kw_only=True)
class NetworkFit(Fit):
    """A fit, with the account of how its network was read. `notes` holds the notes of both."""

    receipt: NetworkReceipt
    steps: dict[str, float | None]
    """For each covariate, a round change of ordinary size to quote its odds ratio for: 1,000 km, not 1 km.
    None for one that is only ever 0 or 1."""

    def to_dict(self) -> dict[str, Any]:
        read = {name: getattr(self.receipt, name) for name in ("direction", "isolated", "loops", "repeats")}
        return super().to_dict() | read


@dataclass(frozen=True, eq=False)
class Study:
    """A fit beside the data that it came from, which its checks need."""

    graph: Graph
    choices: Choices
    network: Network
    covariates: Covariates
    fit: NetworkFit


def study(graph: Graph, choices: Choices, progress: Progress = silent) -> Study:
    progress(0, "Building the network")
    listing = list_links(graph, choices.node_count)
    network, receipt = orient(listing, choices.direction)
    covariates, notes = covariates_of(listing, network.directed, choices.same, choices.diff, choices.pair)
    fitted = fit(network, covariates, choices.model, choices.penalty, part(progress, 0.1, 1))
    values: dict[str, Any] = vars(fitted) | {"notes": (*receipt.notes, *notes, *fitted.notes)}
    return Study(
        graph,
        choices,
        network,
        covariates,
        NetworkFit(**values, receipt=receipt, steps=_steps(network.n, covariates)),
    )


def _steps(n: int, covariates: Covariates) -> dict[str, float | None]:
    sources, targets = np.random.default_rng(0).integers(n, size=(2, 2000))
    samples = covariates.between(sources[sources != targets], targets[sources != targets])
    return {name: _step(values) for name, values in zip(covariates.names, samples, strict=True)}


def _step(values: np.ndarray) -> float | None:
    if np.isin(values, (0, 1)).all():
        return None if values.any() else 1.0
    step = 10.0 ** round(np.log10(values.std())) if np.ptp(values) else 1.0
    return max(step, 1.0) if np.array_equal(values, values.round()) else step
