"""A suspect's charts. Each is None where it doesn't apply."""

from collections import Counter
from dataclasses import replace
from typing import Literal

from igate.charts.model import Axis, Chart, Layer, Line, Points, Rule, Span, Tone, segments, shortened
from igate.charts.target import level_tone, time_axis
from igate.screening.profile import Mean, Profile
from igate.screening.question import Question
from igate.screening.results import Suspect
from igate.words.numbers import counted, figure, percent
from igate.words.question import target_title, titled
from igate.words.suspects import Units, bad_range, good_range


def end_runs(suspect: Suspect, units: Units) -> Chart | None:
    """The best and the worst rows' values on a line. Those in the end runs are filled."""
    comparison = suspect.comparison
    if comparison is None:
        return None
    layers: list[Layer] = []
    groups: list[tuple[Tone, int, tuple[float, ...], tuple[float, float] | None]] = [
        ("good", 1, comparison.bob, comparison.good_band),
        ("bad", -1, comparison.wow, comparison.bad_band),
    ]
    for tone, side, values, band in groups:
        if band:
            layers.append(Span(*band, name=f"End run of the {'best' if side > 0 else 'worst'}", tone=tone))
        dots = _stacked(values, side)
        for inside in (True, False):
            if chosen := [dot for dot in dots if bool(band and band[0] <= dot[0] <= band[1]) == inside]:
                x, y = zip(*chosen, strict=True)
                layers.append(Points(x, y, 10, not inside, [figure(value, 6) for value in x], tone=tone))
    size = len(comparison.bob)
    grade = comparison.grade_shifts[0][0] if len(comparison.grade_shifts) > 1 else None
    worst = {None: "worst", "high": "too high", "low": "too low"}[comparison.side]
    y_axis = Axis(ticks={1: f"{size} best", -1: f"{size} {worst}"}, range=(-2.4, 2.4))
    description = f"{suspect.name} in the {size} best and the {size} worst rows."
    return Chart(description, _ssv_axis(suspect, units, grade), y_axis, layers, 170)


def relation(profile: Profile, suspect: Suspect, units: Units) -> Chart | None:
    """The regression plot or, for a categorical target, the frequency polygons, with the bands shaded."""
    if not profile.x:
        return None
    question = profile.question
    x = _ssv_axis(suspect, units, profile.grade)
    if question.categorical:
        layers, y = _polygons(profile), Axis("Share of rows", percent=True)
        x = replace(x, range=_polygon_range(profile, suspect))
    else:
        layers, y = _regression(profile, suspect), Axis(target_title(question, units))
    description = (
        f"{question.target} against {suspect.name}. "
        f"Good band: {good_range(suspect, units)}. Bad band: {bad_range(suspect, units)}."
    )
    return Chart(description, x, y, [*_bands(suspect), *layers, *_aim(question)])


def means(profile: Profile, suspect: Suspect, units: Units) -> Chart | None:
    """The mean target across the SSV's range, or at each of its levels, with 95% intervals."""
    if not profile.means:
        return None
    question = profile.question
    target = Axis(target_title(question, units), percent=question.categorical)
    description = f"The mean of {question.target} by {suspect.name}, with 95% intervals."
    if suspect.kind != "number":
        ticks = {float(-at): shortened(str(mean.at), 24) for at, mean in enumerate(profile.means)}
        levels = Axis(ticks=ticks, range=(0.4 - len(ticks), 0.6))
        layers = [*_level_means(profile, suspect), *_aim(question, "x")]
        return Chart(description, target, levels, layers, max(170, 80 + 26 * len(ticks)))
    x, y = [float(mean.at) for mean in profile.means], [mean.mean for mean in profile.means]
    ends = [_interval(mean, question) for mean in profile.means]
    layers = [
        segments(
            [((at, low), (at, high)) for at, (low, high) in zip(x, ends, strict=True)], name="95% interval"
        ),
        Line(x, y, 1, opacity=0.5),
        Points(x, y, hover=[_hover(mean, question) for mean in profile.means], name="Mean"),
    ]
    return Chart(
        description, _ssv_axis(suspect, units, profile.grade), target, [*layers, *_aim(question)], 260
    )


def over_time(profile: Profile, suspect: Suspect, units: Units) -> Chart | None:
    """The SSV beside the target, each on its own axis."""
    if not profile.times:
        return None
    question = profile.question
    layers: list[Layer] = [
        Line(
            profile.times, profile.target_course, 1.5, right=True, name=shortened(question.target, 18), tone=1
        ),
        Line(profile.times, profile.ssv_course, 1.5, name=shortened(suspect.name, 18)),
    ]
    if suspect.stepped is not None:
        layers.append(Rule(suspect.stepped, name="Joint step", tone="ink"))
    target = Axis(target_title(question, units), percent=question.categorical)
    description = f"{suspect.name} and {question.target} over time."
    return Chart(description, time_axis(question), Axis(titled(suspect.name, units)), layers, 260, target)


def _ssv_axis(suspect: Suspect, units: Units, grade: str | None) -> Axis:
    title = titled(suspect.name, units)
    if suspect.lag:
        title += f", {counted(suspect.lag, 'row')} earlier"
    return Axis(f"{title}, at the level of {grade}" if grade else title)


def _polygon_range(profile: Profile, suspect: Suspect) -> tuple[float, float]:
    """The polygons and the near end of each band. A band's far end may be one stray reading."""
    shown = [at for at in profile.x if at is not None]
    bands = [band for band in (suspect.good_band, suspect.bad_band) if band]
    low, high = min(shown + [band[1] for band in bands]), max(shown + [band[0] for band in bands])
    return low - (high - low) / 25, high + (high - low) / 25


def _stacked(values: tuple[float, ...], side: int) -> list[tuple[float, float]]:
    """Equal values are spread out across their line, so that each can be seen."""
    ties, seen, dots = Counter(values), Counter[float](), []
    for value in values:
        dots.append((value, side + (seen[value] - (ties[value] - 1) / 2) * min(0.4, 1.8 / ties[value])))
        seen[value] += 1
    return dots


def _bands(suspect: Suspect) -> list[Layer]:
    """A band of one value has no width to shade, and is drawn as a line."""
    bands: list[tuple[Tone, tuple[float, float] | None]] = [
        ("good", suspect.good_band),
        ("bad", suspect.bad_band),
    ]
    layers: list[Layer] = []
    for tone, band in bands:
        if band:
            name = f"{str(tone).capitalize()} band"
            layers.append(
                Rule(band[0], name=name, tone=tone)
                if band[0] == band[1]
                else Span(*band, name=name, tone=tone)
            )
    return layers


def _aim(question: Question, axis: Literal["x", "y"] = "y") -> list[Layer]:
    return [] if question.aim is None else [Rule(question.aim, axis, name="Aim", tone="ink")]


def _regression(profile: Profile, suspect: Suspect) -> list[Layer]:
    layers: list[Layer] = [Points(profile.x, profile.y, 5, tone="muted", opacity=0.55)]
    if suspect.evidence.shape in ("peak", "dip", "step-up", "step-down"):
        x = [float(mean.at) for mean in profile.means]
        layers.append(Line(x, [mean.mean for mean in profile.means], 2.5, name="Mean"))
    elif profile.line:
        x = [end(value for value in profile.x if value is not None) for end in (min, max)]
        layers.append(
            Line(x, [profile.line[0] + profile.line[1] * at for at in x], 2.5, name="Straight-line fit")
        )
    return layers


def _polygons(profile: Profile) -> list[Layer]:
    layers: list[Layer] = []
    for index, polygon in enumerate(profile.polygons):
        tone = level_tone(polygon.level, profile.question) if index < 2 else index
        layers.append(Line(profile.x, polygon.shares, 2.5, name=shortened(polygon.level, 24), tone=tone))
    return layers


def _level_means(profile: Profile, suspect: Suspect) -> list[Layer]:
    layers: list[Layer] = []
    for at, mean in enumerate(profile.means):
        tone: Tone = (
            "good" if mean.at in suspect.good_levels else "bad" if mean.at in suspect.bad_levels else "muted"
        )
        low, high = _interval(mean, profile.question)
        layers.append(segments([((low, -at), (high, -at))], tone=tone))
        layers.append(Points([mean.mean], [-at], 9, hover=[_hover(mean, profile.question)], tone=tone))
    return layers


def _interval(mean: Mean, question: Question) -> tuple[float | None, float | None]:
    if question.categorical and mean.low is not None and mean.high is not None:
        return max(mean.low, 0), min(mean.high, 1)
    return mean.low, mean.high


def _hover(mean: Mean, question: Question) -> str:
    shown = percent(mean.mean) if question.categorical else figure(mean.mean)
    return f"{shown} in {counted(mean.rows, 'row')}"
