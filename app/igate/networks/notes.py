"""What a reader of a fit needs to be told about it."""

from collections.abc import Iterator

from igate.names import quoted
from igate.networks.path import PENALTIES
from igate.networks.results import Fit

_VERBS = {"hub": "linked to", "sender": "sending to", "receiver": "receiving from"}


def notes_on(fit: Fit, largest_useful_penalty: float) -> tuple[str, ...]:
    on_refit = (*_on_diverging_nodes(fit), *_on_lost_terms(fit)) if fit.terms else ()
    return (*_on_penalty(fit, largest_useful_penalty), *on_refit)


def _on_penalty(fit: Fit, largest_useful: float) -> Iterator[str]:
    if fit.rule in ("theory", "fixed") and not fit.active and largest_useful:
        yield (
            f"No node can be selected at this penalty: the first would enter below {largest_useful:.3g}. "
            "That doesn't show that the network has no hubs. The penalty “bic” looks for them more closely."
        )
    elif fit.rule == "theory":
        yield (
            "The theory penalty is cautious. In a small or very sparse network it misses some hubs"
            f"{', and the effects then take up part of their links' if len(fit.terms) > 1 else ''}. "
            "Compare with the penalty “bic”."
        )
    if fit.terms and len(fit.path) == PENALTIES and fit.penalty == fit.path[-1].penalty:
        yield "BIC was still falling at the smallest penalty tried, so a smaller one may fit better still."


def _on_diverging_nodes(fit: Fit) -> Iterator[str]:
    others = []
    for effects in fit.effects:
        nodes = zip(effects.labels, effects.degrees, effects.refitted, strict=True)
        degrees = {label: degree for label, degree, value in nodes if value is None}
        others += [label for label, degree in degrees.items() if degree < fit.nodes - 1]
        if universal := [label for label, degree in degrees.items() if degree == fit.nodes - 1]:
            yield (
                f"The refit diverges for {quoted(universal)}, {_VERBS[effects.role]} every other node. "
                "Such links are taken as certain, and the effects are estimated from the other pairs."
            )
    if others:
        yield (
            f"The refit diverges for {quoted(dict.fromkeys(others))}: with no penalty, the model predicts "
            "some of their pairs perfectly. Only penalised values are given for them."
        )


def _on_lost_terms(fit: Fit) -> Iterator[str]:
    lost = [term.name for term in fit.terms if term.estimate is None]
    if covariates := [name for name in lost if name != "mu"]:
        cause = (
            f"once the hubs have parameters of their own, {quoted(covariates)} either separates links from "
            "unlinked pairs or can't be told from the hubs"
        )
    else:
        cause = "there are no links left among the nodes that are not hubs"
    if lost:
        yield (
            f"The refit diverges and gives no estimate or interval for {quoted(lost)}: {cause}. "
            "Only the penalised estimate is given, and it is biased."
        )
