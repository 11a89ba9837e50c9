"""What the answer would have been had only the giant component been kept, as is often done."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from igate.errors import InputError
from igate.networks.fitting import fit
from igate.networks.network import Ints, Network
from igate.networks.results import Coefficient
from igate.networks.study import Study
from igate.progress import Progress, silent


@dataclass(frozen=True)
class GiantBias:
    nodes: int
    edges: int
    density_ratio: float
    """The giant component's share of linked pairs, over the whole network's."""
    terms: tuple[Coefficient, ...] = ()
    """The same model fitted to the giant alone. Empty if that is the whole network, or has no fit."""
    active: int | None = None
    failure: str | None = None


def components(network: Network) -> Ints:
    """For each node, the number of its connected part, whichever way the links run."""
    links = coo_array(
        (np.ones(network.edges, bool), (network.sources, network.targets)), (network.n, network.n)
    )
    return connected_components(links, directed=False)[1]


def among(network: Network, nodes: Ints) -> Network:
    """The network of these nodes alone, in this order."""
    places = np.full(network.n, -1)
    places[nodes] = np.arange(len(nodes))
    sources, targets = places[network.sources], places[network.targets]
    kept = (sources >= 0) & (targets >= 0)
    return Network(len(nodes), sources[kept], targets[kept], network.directed, network.named(nodes))


def giant_bias(study: Study, progress: Progress = silent) -> GiantBias:
    whole = study.network
    parts = components(whole)
    kept = np.flatnonzero(parts == np.bincount(parts).argmax())
    if len(kept) == whole.n:
        return GiantBias(whole.n, whole.edges, 1.0)
    giant = among(whole, kept)
    ratio = (giant.edges / giant.pairs) / (whole.edges / whole.pairs)
    try:
        again = fit(
            giant,
            study.covariates.among(kept),
            study.choices.model,
            study.choices.penalty,
            lambda share, _: progress(share, "Fitting the giant component alone"),
        )
    except InputError as error:
        return GiantBias(giant.n, giant.edges, ratio, failure=str(error))
    return GiantBias(giant.n, giant.edges, ratio, again.terms, again.active)
