"""The charts of a network fit."""

import heapq
import math
from collections.abc import Iterable, Sequence

from igate.charts.model import Axis, Chart, Layer, Line, Points, Ribbon, Rule, Tone, segments, shortened
from igate.charts.scales import Scale
from igate.networks.checks import DegreeCurve
from igate.networks.drawing import Colouring, Drawing
from igate.networks.results import Fit
from igate.words.networks import Effect
from igate.words.numbers import counted, figure

_TICKS = 7
_MANY_ZEROS = 9e-5
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Names can be read only where there is room between the nodes.
_LABELLED_HUBS, _ROOMY = 6, 300


def _log_axis(title: str, values: Iterable[float | None]) -> Axis:
    """With the same few round ticks on a page as in print."""
    scale = Scale.covering(Axis(log=True), values)
    ticks = {
        10 ** (scale.low + share * (scale.high - scale.low)): label for share, label in scale.ticks(_TICKS)
    }
    if min(ticks, default=1) < _MANY_ZEROS:
        ticks = {value: _as_power(value) for value in ticks}
    return Axis(title, ticks=ticks, range=(10**scale.low, 10**scale.high), log=True)


def _as_power(value: float) -> str:
    """2×10⁻⁷, so that nobody has to count zeros."""
    digits, _, exponent = f"{value:.2e}".partition("e")
    return f"{float(digits):g}×10{str(int(exponent)).translate(_RAISED)}".removeprefix("1×")


def forest(effects: Sequence[Effect]) -> Chart | None:
    rows = list(enumerate(effect for effect in reversed(effects) if effect.odds is not None))
    if not rows:
        return None
    layers: list[Layer] = [Rule(1, tone="muted")]
    for clear in (True, False):
        if shown := [(row, effect) for row, effect in rows if effect.clear == clear]:
            tone: Tone = "accent" if clear else "muted"
            layers += [
                segments(
                    [((effect.low, row), (effect.high, row)) for row, effect in shown], tone=tone, width=2.5
                ),
                Points(
                    [effect.odds for _, effect in shown],
                    [row for row, _ in shown],
                    size=10,
                    hollow=not clear,
                    hover=[
                        f"{effect.label}: {figure(effect.odds, 3)} ({effect.interval})" for _, effect in shown
                    ],
                    tone=tone,
                ),
            ]
    return Chart(
        "Forest plot of each covariate's odds ratio and 95% interval",
        _log_axis(
            "Odds ratio (1 is no effect)",
            [1, *(end for _, effect in rows for end in (effect.low, effect.high))],
        ),
        Axis(ticks={row: shortened(effect.label, 40) for row, effect in rows}, range=(-0.6, len(rows) - 0.4)),
        layers,
        height=90 + 36 * len(rows),
    )


def bic_path(fit: Fit) -> Chart | None:
    if len(fit.path) < 2 or fit.penalty is None:
        return None
    penalties, scores = [point.penalty for point in fit.path], [point.bic for point in fit.path]
    hover = [f"λ = {figure(p.penalty, 3)}: {p.active:,} active, BIC {figure(p.bic, 6)}" for p in fit.path]
    return Chart(
        "BIC for each penalty that was tried. The lowest was chosen.",
        _log_axis("Penalty λ (smaller: more hubs)", penalties),
        Axis("BIC (lower is better)"),
        [
            Line(penalties, scores, tone="muted"),
            Points(penalties, scores, size=5, hover=hover, tone="muted"),
            Points([fit.penalty], [fit.bic], size=11, name=f"Chosen: {fit.active:,} active"),
        ],
    )


def degree_curve(curve: DegreeCurve) -> Chart:
    # A log axis has no place for 0, so the band stops at half the rarest share seen.
    floor = min(share for share in (*curve.observed, *curve.high, 1) if share) / 2
    low, high = ([max(floor, share) for share in edge] for edge in (curve.low, curve.high))
    return Chart(
        f"The share of nodes with at least so many {curve.counting}, in this network and in simulated ones",
        _log_axis(f"{curve.counting.capitalize()} per node", curve.degrees),
        _log_axis("Share with at least so many", [floor, 1]),
        [
            Ribbon(curve.degrees, low, high, name="Simulated from the fit"),
            Line(curve.degrees, [share or None for share in curve.observed], name="This network", tone="ink"),
        ],
    )


def network(drawing: Drawing, colouring: Colouring | None = None) -> Chart:
    places = list(zip(drawing.x, drawing.y, strict=True))
    opacity = min(0.5, max(0.22, 12 / math.sqrt(len(drawing.links) + 1)))
    links = segments(
        [(places[a], places[b]) for a, b in drawing.links], width=0.7, tone="muted", opacity=opacity
    )
    codes = colouring.codes if colouring else (0,) * len(places)
    groups = [
        _nodes(drawing, [node for node, found in enumerate(codes) if found == code], level, code)
        for code, level in enumerate(colouring.levels if colouring else [""])
        if code in codes
    ]
    coloured = f", coloured by {colouring.name}" if colouring else ""
    return Chart(
        f"Drawing of the network{coloured}",
        Axis(hidden=True),
        Axis(hidden=True),
        [links, *groups],
        500,
        equal=True,
    )


def _nodes(drawing: Drawing, nodes: list[int], level: str, code: int) -> Points:
    strengths = drawing.strengths
    # Where most nodes are hubs, all are drawn smaller, so that about as much of the picture is covered.
    strongest = max(strengths) or 1
    scales = [1 + 1.8 * strength / strongest for strength in strengths]
    least = min(9.0, max(3.5, 160 / math.hypot(*scales)))
    roomy = drawing.whole and len(strengths) <= _ROOMY
    hubs = [node for node, strength in enumerate(strengths) if strength and roomy]
    named = heapq.nlargest(_LABELLED_HUBS, hubs, strengths.__getitem__)
    labels = {node: shortened(str(drawing.labels[node]), 24) for node in nodes}
    return Points(
        [drawing.x[node] for node in nodes],
        [drawing.y[node] for node in nodes],
        size=[round(least * scales[node], 1) for node in nodes],
        hover=[
            f"{labels[node]}: {counted(drawing.degrees[node], 'link')}{', hub' * (strengths[node] > 0)}"
            for node in nodes
        ],
        labels=[labels[node] if node in named else "" for node in nodes],
        name=shortened(level, 30),
        tone=code if level else "accent",
        opacity=0.9,
    )
