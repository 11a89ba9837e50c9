"""Charts of a window and of its validation."""

from igate.charts.model import Axis, Chart, Layer, Line, Points, Rule, Tone, bars, shortened
from igate.screening.validation import Check, Validation
from igate.screening.window import Window
from igate.words.numbers import percent
from igate.words.question import titled
from igate.words.window import Wording

_Group = tuple[Validation | Check, str, Tone]
_ALL: Tone = "muted"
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
    drawn: list[_Group] = [
        (check, f"{label} ({check.rows:,})", tone)
        for check, label, tone in sides
        if check and check.rows >= _FEWEST_DRAWN
    ]
    if not drawn:
        return None
    question, groups = words.question, [(validation, f"All ({validation.rows:,})", _ALL), *drawn]
    if question.categorical:
        return _miss_bars(groups, words)
    layers: list[Layer] = [
        Line(validation.bins, rows.shares, dashed=tone == _ALL, name=label, tone=tone)
        for rows, label, tone in groups
    ]
    if question.aim is not None:
        layers.append(Rule(question.aim, tone="ink"))
    x, y = Axis(titled(question.target, words.units)), Axis("Share of rows", percent=True)
    return Chart(f"How {question.target} is distributed", x, y, layers, 240)


def _miss_bars(groups: list[_Group], words: Wording) -> Chart:
    """A categorical target has no distribution to draw: only how often it missed the best level."""
    misses = [1 - (rows.mean or 0) for rows, _, _ in groups]
    layers = [
        bars([-place], [misses[place]], horizontal=True, tone=tone, hover=[percent(misses[place])])
        for place, (_, _, tone) in enumerate(groups)
    ]
    title = f"Share not “{shortened(str(words.question.best), 24)}”"
    names = Axis(ticks={-place: label for place, (_, label, _) in enumerate(groups)})
    return Chart(
        f"How often {words.question.target} missed its best level",
        Axis(title, range=(0, 1.1 * max(*misses, 0.01)), percent=True),
        names,
        layers,
        200,
    )


def window_polygons(validation: Validation, words: Wording) -> Chart | None:
    return polygons(validation, validation.window, None, words, "Inside the window")


def band_polygons(validation: Validation, words: Wording, most: int | None = None) -> list[tuple[str, Chart]]:
    """A chart for each SSV that has rows in a band, and one for all bands at once."""
    checks = [(band.bands.name, band.good, band.bad) for band in validation.bands[:most]]
    if len(validation.bands) > 1:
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
