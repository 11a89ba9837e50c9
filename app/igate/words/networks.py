"""A network fit in plain words: its effects as odds ratios, and its hubs."""

import math
from dataclasses import dataclass

from igate.networks.building import NetworkReceipt
from igate.networks.results import Coefficient, Fit
from igate.networks.study import Choices, NetworkFit
from igate.words.numbers import UNKNOWN, counted, figure, percent

MODELS = {
    "sparse-beta": "Sparse β-model",
    "erdos-renyi": "Erdős–Rényi model",
    "signed-beta": "Signed β-model",
}
_RULES = {"bic": "chosen by BIC", "theory": "from the theory's formula", "fixed": "as given"}


@dataclass(frozen=True)
class Effect:
    """A covariate's odds ratio and its 95% interval, all None if they have no finite estimate."""

    term: Coefficient
    label: str
    odds: float | None
    low: float | None
    high: float | None
    sentence: str

    @property
    def clear(self) -> bool:
        return self.low is not None and self.high is not None and not self.low <= 1 <= self.high

    @property
    def interval(self) -> str:
        return UNKNOWN if self.odds is None else f"{figure(self.low, 3)} to {figure(self.high, 3)}"


def odds_ratio(log_odds: float | None, step: float | None = None) -> float | None:
    return None if log_odds is None else math.exp(max(-600, min(600, log_odds * (step or 1))))


def effects(fit: NetworkFit) -> list[Effect]:
    return [_effect(term, fit.steps[term.name]) for term in fit.terms if term.name != "mu"]


def _effect(term: Coefficient, step: float | None) -> Effect:
    kind, _, name = term.name.partition(":")
    label, cause, subject = _naming(kind, name, step)
    odds, low, high = (odds_ratio(value, step) for value in (term.estimate, term.low, term.high))
    if odds is None or low is None or high is None:
        sentence = f"The effect of {cause} has no finite estimate: see the notes."
    elif low <= 1 <= high:
        extent = f"{_change(low)} to {_change(high)}"
        sentence = f"No clear effect of {cause}: the odds of a link could be anywhere from {extent}."
    elif odds >= 2:
        sentence = f"{subject} {figure(odds, 2)} times the odds of a link."
    else:
        sentence = f"{subject} {_change(odds)} odds of a link."
    return Effect(term, label, odds, low, high, sentence)


def _naming(kind: str, name: str, step: float | None) -> tuple[str, str, str]:
    """A label, what follows "the effect of", and the start of a sentence that ends "… twice the odds"."""
    if kind == "same":
        return f"Same {name}", f"having the same {name}", f"Two nodes with the same {name} have"
    if step is None and kind == "pair":
        return name, name, f"Pairs with {name} have"
    if step is None:
        return f"Different {name}", f"differing in {name}", f"Two nodes that differ in {name} have"
    label, change = (name, "rise") if kind == "pair" else (f"Gap in {name}", "gap")
    cause = f"{change} of {figure(step)} in {name}"
    return f"{label}, per {figure(step)}", f"a {cause}", f"A {cause} goes with"


def _change(odds: float) -> str:
    if odds >= 2:
        return f"{figure(odds, 2)} times as high"
    return f"{percent(abs(odds - 1))} {'higher' if odds > 1 else 'lower'}"


def headline(fit: NetworkFit) -> str:
    found = effects(fit)
    clear = sorted((effect for effect in found if effect.clear), key=_clarity, reverse=True)
    if clear:
        return f"{clear[0].sentence} {hubs_summary(fit)}"
    return f"{'No covariate has a clear effect on the links. ' if found else ''}{hubs_summary(fit)}"


def _clarity(effect: Effect) -> float:
    return abs(effect.term.estimate or 0) / (effect.term.se or math.inf)


def hub_count(fit: Fit) -> int:
    """A node that is both a sender and a receiver counts once."""
    return len(
        {at for of in fit.effects for at, value in zip(of.positions, of.penalised, strict=True) if value > 0}
    )


def hubs_summary(fit: Fit) -> str:
    if fit.model == "erdos-renyi":
        return "This model has no hubs: it treats all nodes alike."
    hubs = hub_count(fit)
    if fit.model == "signed-beta":
        negative = fit.active - hubs
        return (
            f"Of the {fit.nodes:,} nodes, the parameter is positive for {hubs:,} (the hubs), "
            f"0 for {fit.nodes - fit.active:,} and negative for {negative:,}."
        )
    if not hubs:
        return "No node stands out as a hub."
    than = "the covariates explain" if len(fit.terms) > 1 else "the others"
    subject = "is a hub" if hubs == 1 else "are hubs"
    return f"{hubs:,} of the {fit.nodes:,} nodes {subject}, with more links than {than}."


def model_name(fit: Fit) -> str:
    name = "Directed sparse β-model" if fit.directed and fit.model == "sparse-beta" else MODELS[fit.model]
    return f"{name} with covariates" if len(fit.terms) > 1 else name


def penalty_summary(fit: Fit) -> str:
    if fit.rule is None:
        return f"No penalty. BIC is {figure(fit.bic, 6)}."
    return (
        f"The penalty λ = {figure(fit.penalty, 3)}, {_RULES[fit.rule]}, leaves "
        f"{counted(fit.active, 'node parameter')} active. BIC is {figure(fit.bic, 6)}."
    )


def size(receipt: NetworkReceipt) -> str:
    links = counted(receipt.edges, f"{receipt.direction} link")
    return f"{counted(receipt.nodes, 'node')} ({receipt.isolated:,} isolated) and {links}"


def choices_summary(choices: Choices) -> str:
    terms = [
        *(f"same {name}" for name in choices.same),
        *(f"difference in {name}" for name in choices.diff),
        *choices.pair,
    ]
    parts = [MODELS[choices.model], choices.direction, ", ".join(terms) or "no covariates"]
    if choices.model != "erdos-renyi" and choices.penalty != "bic":
        parts.append(f"penalty {choices.penalty}")
    return "; ".join(filter(None, parts))
