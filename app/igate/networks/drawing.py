"""All that a picture of the network needs, small enough to store and to send whatever the network's size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.networks.building.attributes import levels_of
from igate.networks.giant import among
from igate.networks.layout import layout
from igate.networks.network import Ints, Label, Network
from igate.networks.study import Study

MOST_NODES, CORE_NODES, MOST_LINKS = 1500, 250, 4000
_MOST_COLOURINGS, _MOST_LEVELS = 12, 9
_SCALE = 500


@dataclass(frozen=True)
class Colouring:
    """One attribute in a few levels."""

    name: str
    levels: tuple[str, ...]
    codes: tuple[int, ...]
    """The level of each node that is drawn."""
    sizes: tuple[int, ...]
    """The nodes of each level, in the whole network."""
    mixing: tuple[tuple[float, ...], ...]
    """Of the links of a row's level, the share that go to each column's, in the whole network."""


@dataclass(frozen=True)
class Drawing:
    """The nodes that are drawn: all, or in a large network the best connected. Links refer to their order."""

    whole: bool
    labels: tuple[Label, ...]
    x: tuple[int, ...]
    y: tuple[int, ...]
    degrees: tuple[int, ...]
    strengths: tuple[float, ...]
    """A hub's parameter, the larger of two in a directed network, and 0 for other nodes."""
    links: tuple[tuple[int, int], ...]
    all_links: int
    """How many links these nodes have among them. `links` is a sample if that is too many to draw."""
    colourings: tuple[Colouring, ...]
    apart: bool = False
    """Whether some of these nodes have no link to the others."""


def draw(study: Study, seed: int = 0) -> Drawing:
    network = study.network
    degrees = network.degrees().sum(axis=0)
    whole = network.n <= MOST_NODES
    nodes = np.arange(network.n) if whole else np.argsort(-degrees, kind="stable")[:CORE_NODES]
    shown = among(network, nodes)
    x, y = (layout(shown, seed) * _SCALE).round().astype(int).T
    strengths = np.zeros(network.n)
    for effects in study.fit.effects:
        np.maximum.at(strengths, np.array(effects.positions, dtype=int), effects.penalised)
    sample = np.random.default_rng(seed).permutation(shown.edges)[:MOST_LINKS]
    return Drawing(
        whole=whole,
        labels=tuple(network.named(nodes)),
        x=tuple(x.tolist()),
        y=tuple(y.tolist()),
        degrees=tuple(degrees[nodes].tolist()),
        strengths=tuple(strengths[nodes].round(3).tolist()),
        links=tuple(zip(shown.sources[sample].tolist(), shown.targets[sample].tolist(), strict=True)),
        all_links=shown.edges,
        colourings=_colourings(study, nodes),
        apart=not shown.degrees().sum(axis=0).all(),
    )


def _colourings(study: Study, nodes: Ints) -> tuple[Colouring, ...]:
    """The attributes of the fit come first, the clearest effect leading."""
    if study.graph.nodes is None:
        return ()
    columns = {str(name).strip(): column for name, column in study.graph.nodes.iloc[:, 1:].items()}
    terms = sorted(study.fit.terms[1:], key=lambda term: -abs(term.penalised) / term.penalised_se)
    fitted = [term.name.partition(":")[2] for term in terms if not term.name.startswith("pair:")]
    found = []
    for name in list(dict.fromkeys([*fitted, *columns]))[:_MOST_COLOURINGS]:
        codes, levels = _few_levels(columns[name])
        sizes = np.bincount(codes, minlength=len(levels))
        # Names and the like would put nearly every node under "other".
        if len(levels) > 1 and (name in fitted or sizes[: _MOST_LEVELS - 1].mean() > 1.5):
            mixing = _mixing(study.network, codes, len(levels))
            found.append(
                Colouring(name, tuple(levels), tuple(codes[nodes].tolist()), tuple(sizes.tolist()), mixing)
            )
    return tuple(found)


def _few_levels(column: pd.Series) -> tuple[Ints, list[str]]:
    """The commonest levels, or a number's quarters. The rest, and missing values, share a last level."""
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > _MOST_LEVELS:
        values = column.to_numpy(dtype=float)
        known = np.isfinite(values)
        cuts = np.unique(np.quantile(values[known], [0.25, 0.5, 0.75], method="lower"))
        codes = np.where(known, np.searchsorted(cuts, values), -1)
        parts = [values[codes == code] for code in range(codes.max() + 1)]
        levels = [f"{part.min():.4g} to {part.max():.4g}" for part in parts]
    else:
        codes, names = levels_of(column)
        order = np.argsort(-np.bincount(codes[codes >= 0], minlength=len(names)), kind="stable")
        kept = order[: _MOST_LEVELS - 1]
        places = np.full(len(names) + 1, -1)
        places[kept] = np.arange(len(kept))
        codes, levels = (
            places[codes],
            [f"{name:g}" if isinstance(name, float) else str(name) for name in names[kept]],
        )
    if (codes < 0).any():
        return np.where(codes < 0, len(levels), codes), [*levels, "other or unknown"]
    return codes, levels


def _mixing(network: Network, codes: Ints, levels: int) -> tuple[tuple[float, ...], ...]:
    cells = codes[network.sources] * levels + codes[network.targets]
    counts = np.bincount(cells, minlength=levels**2).reshape(levels, levels)
    counts = counts if network.directed else counts + counts.T
    return tuple(map(tuple, (counts / np.maximum(1, counts.sum(axis=1, keepdims=True))).round(4).tolist()))
