"""Where a network fit falls short, and the giant component's bias, in plain words."""

from dataclasses import dataclass

from igate.networks.checks import Check, FitChecks
from igate.networks.drawing import Drawing
from igate.networks.giant import GiantBias
from igate.networks.study import NetworkFit
from igate.words.networks import effects, odds_ratio
from igate.words.numbers import figure, percent

FIGURES = {
    "links": "Links",
    "isolated": "Isolated nodes",
    "largest": "Links of the best-connected node",
    "spread": "Spread of links per node",
    "spread sent": "Spread of links sent",
    "spread received": "Spread of links received",
    "triangles": "Triangles",
    "reciprocity": "Pairs linked both ways",
}
VERDICTS = {"fits": "Fits", "close": "Within 10%", "more": "Model too low", "fewer": "Model too high"}

_UNEVEN = (
    "Links are shared out among the nodes less evenly than",
    "Links are shared out among the nodes more evenly than",
)
# What it means when the real network has more, and when it has fewer.
_MEANINGS = {
    "links": ("The network has more links than", "The network has fewer links than"),
    "isolated": ("More nodes have no link at all than", "Fewer nodes are isolated than"),
    "largest": (
        "The best-connected node has more links than",
        "The best-connected node has fewer links than",
    ),
    "spread": _UNEVEN,
    "spread sent": tuple(text.replace("Links", "Sent links") for text in _UNEVEN),
    "spread received": tuple(text.replace("Links", "Received links") for text in _UNEVEN),
    "triangles": (
        "A node's neighbours are linked to each other more often than",
        "There are fewer triangles than",
    ),
    "reciprocity": ("Links are returned more often than", "Links are returned less often than"),
}


def amount(check: Check, value: float) -> str:
    return figure(value, 3) if check.figure.startswith("spread") else f"{value:,.0f}"


def misses(checked: FitChecks | None) -> list[Check]:
    return [check for check in checked.checks if check.verdict in ("more", "fewer")] if checked else []


def shortfall(check: Check) -> str:
    meaning = _MEANINGS[check.figure][check.verdict == "fewer"]
    counts = f"{amount(check, check.observed)} against about {amount(check, check.expected)}"
    return f"{meaning} the model expects ({FIGURES[check.figure].lower()}: {counts})."


def checks_summary(checked: FitChecks | None) -> str:
    if checked is None:
        return "The fit was not checked: networks simulated from it would have too many links to hold."
    simulated, missed = f"{checked.runs} networks simulated from the fit", misses(checked)
    if not missed:
        return f"The network looks like {simulated} on all {len(checked.checks)} checks."
    return f"Beside {simulated}, the model falls short on {len(missed)} of {len(checked.checks)} checks."


def caution(checked: FitChecks | None) -> str | None:
    """The intervals rest on links being independent, which these two checks can refute."""
    if any(
        check.figure in ("triangles", "reciprocity") and check.verdict == "more" for check in misses(checked)
    ):
        return (
            "The model takes links to form independently, and here they don't, or an attribute that groups "
            "the nodes is missing. Read the effects as a description, and their intervals as too narrow."
        )
    return None


def giant_summary(fit: NetworkFit, giant: GiantBias) -> str:
    if giant.nodes == fit.nodes:
        return (
            "Every node is in one connected part, so keeping only the giant component would change nothing."
        )
    text = (
        f"Keeping only the giant component, the largest connected part, would have dropped "
        f"{fit.nodes - giant.nodes:,} of the {fit.nodes:,} nodes and overstated the density of links by "
        f"{percent(giant.density_ratio - 1)}."
        if giant.density_ratio >= 1
        else f"The giant component (the largest connected part) has {giant.nodes:,} of the {fit.nodes:,} "
        f"nodes. Alone it would have understated the density of links by {percent(1 - giant.density_ratio)}."
    )
    if giant.failure:
        return f"{text} It can't be fitted alone. {giant.failure}"
    return f"{text} This fit keeps every node."


@dataclass(frozen=True)
class Shift:
    label: str
    whole: str
    giant: str


def giant_shifts(fit: NetworkFit, giant: GiantBias) -> list[Shift]:
    """Figures of the fit beside those of the giant component alone."""
    if giant.active is None:
        return []
    other = {term.name: term.estimate for term in giant.terms}
    rows = [
        Shift("Nodes", f"{fit.nodes:,}", f"{giant.nodes:,}"),
        Shift("Links", f"{fit.edges:,}", f"{giant.edges:,}"),
    ]
    if fit.rule:
        rows.append(Shift("Active node parameters", f"{fit.active:,}", f"{giant.active:,}"))
    if "mu" in other:
        rows.append(Shift("Baseline μ (log-odds)", figure(fit.terms[0].estimate, 3), figure(other["mu"], 3)))
    for effect in effects(fit):
        alone = odds_ratio(other[effect.term.name], fit.steps[effect.term.name])
        rows.append(Shift(f"Odds ratio: {effect.label}", figure(effect.odds, 3), figure(alone, 3)))
    return rows


def drawing_caption(fit: NetworkFit, drawing: Drawing) -> str:
    parts = []
    if not drawing.whole:
        parts.append(
            f"{fit.nodes:,} nodes are too many to draw, so here are the {len(drawing.labels)} best linked."
        )
    if any(drawing.strengths):
        parts.append("Stronger hubs are drawn larger.")
    if len(drawing.links) < drawing.all_links:
        parts.append(f"A random {len(drawing.links):,} of the {drawing.all_links:,} links are shown.")
    if drawing.apart:
        who = "Isolated nodes" if drawing.whole else "Those with no link to the rest"
        parts.append(f"{who} stand on the right.")
    return " ".join(parts)
