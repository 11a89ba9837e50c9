"""Charts of a window and of its validation."""

from igate.charts.model import Axis, Chart, Layer, Line, Points, Rule, Tone, shortened
from igate.screening.validation import Check, Validation
from igate.screening.window import Window
from igate.words.numbers import percent
from igate.words.question import titled
from igate.words.window import Wording

_FEWEST_DRAWN = 5
"""The polygon of fewer rows is a spike that flattens the others."""


def trade_off(window: Window, words: Wording) -> Chart | None:
    if not window.trade_off:
        return None
    options = window.trade_off
    x, y = [option.coverage for option in options], [option.gain for option in options]
    hover = [f"{percent(option.coverage)}: {words.gain(option.gain)}" for option in options]
    layers: list[Layer] = [
        Line([1.0, *x], [0.0, *y], tone="muted"),
        Points(x, y, hover=hover, name="Best found", tone="muted"),
        Points([window.coverage], [window.gain], size=12, name="This window", tone="good"),
    ]
    coverage = Axis("Share of the screening rows inside", range=(0, 1.02), percent=True)
    return Chart("The gain of the best window at each coverage", coverage, _gain_axis(words), layers, 260)


def polygons(
    validation: Validation, good: Check | None, bad: Check | None, words: Wording, name: str = "Good"
) -> Chart | None:
    """How the target is distributed in all rows, and inside a good and a bad band."""
    sides: list[tuple[Check | None, str, Tone]] = [(good, name, "good"), (bad, "Bad", "bad")]
    drawn = [
        (check, f"{label} ({check.rows:,})", tone)
        for check, label, tone in sides
        if check and check.rows >= _FEWEST_DRAWN
    ]
    if not drawn:
        return None
    question, everything = words.question, f"All ({validation.rows:,})"
    if question.categorical:
        x: tuple[float, ...] = (0.0, 1.0)
        axis = Axis(
            shortened(question.target, 40), {0: "other", 1: shortened(str(question.best), 20)}, (-0.2, 1.2)
        )
    else:
        x, axis = validation.bins, Axis(titled(question.target, words.units))

    def heights(shares: tuple[float, ...], mean: float | None) -> tuple[float, ...]:
        return (1 - (mean or 0), mean or 0) if question.categorical else shares

    layers: list[Layer] = [
        Line(x, heights(validation.shares, validation.mean), dashed=True, name=everything, tone="muted")
    ]
    layers += [
        Line(x, heights(check.shares, check.mean), name=label, tone=tone) for check, label, tone in drawn
    ]
    if question.aim is not None:
        layers.append(Rule(question.aim, tone="ink"))
    description = f"Frequency polygons of {question.target}: " + ", ".join(label for _, label, _ in drawn)
    return Chart(description, axis, Axis("Share of rows", percent=True), layers, 240)


def window_polygons(validation: Validation, words: Wording) -> Chart | None:
    return polygons(validation, validation.window, None, words, "Inside the window")


def band_polygons(validation: Validation, words: Wording) -> list[tuple[str, Chart]]:
    """A chart for each SSV that has rows in a band, and one for all bands at once."""
    checks = [(band.bands.name, band.good, band.bad) for band in validation.bands]
    if len(checks) > 1:
        checks.append(("All bands at once", validation.all_good, validation.all_bad))
    return [(name, chart) for name, good, bad in checks if (chart := polygons(validation, good, bad, words))]


def adherence(validation: Validation, words: Wording) -> Chart | None:
    """Period by period: how often the plant ran inside the window, and how the target did."""
    periods = validation.periods
    if len(periods) < 2:
        return None
    x = [period.start or period.first_row for period in periods]
    layers = [
        Line(x, [period.coverage for period in periods], name="Inside the window", tone="good"),
        Line(x, [period.mean for period in periods], right=True, dashed=True, name="Result", tone="ink"),
    ]
    return Chart(
        f"The share of rows inside the window and the {words.measure}, over time",
        Axis("" if periods[0].start else "Row"),
        Axis("Inside the window", range=(-0.02, 1.02), percent=True),
        layers,
        260,
        right=Axis(shortened(words.measure, 34), percent=words.question.categorical),
    )


def _gain_axis(words: Wording) -> Axis:
    unit = words.units.get(words.question.target)
    return Axis(f"Gain ({unit})" if unit else "Gain", percent=words.question.categorical)
