"""The target's own charts."""

from igate.charts.model import (
    Axis,
    Boxes,
    Chart,
    Layer,
    Line,
    Points,
    Ribbon,
    Rule,
    Span,
    Tone,
    bars,
    segments,
    shortened,
)
from igate.screening.course import Course
from igate.screening.question import Question
from igate.screening.target import Box, TargetSummary
from igate.words.numbers import figure
from igate.words.question import target_title, titled
from igate.words.suspects import Units

_LEVELS_SHOWN = 12


def distribution(summary: TargetSummary, question: Question, units: Units) -> Chart:
    """A box plot, or the number of rows in each category."""
    if summary.box is None:
        return _level_counts(summary, question)
    box = summary.box
    layers = _box_layers(box)
    if box.outliers:
        name = "Outliers, set aside" if summary.set_aside and not question.by else "Outliers"
        layers.append(Points(box.outliers, [0] * len(box.outliers), 6, True, name=name, tone="muted"))
    if question.aim is not None:
        layers.append(Rule(question.aim, name="Aim", tone="good"))
    description = (
        f"Box plot of {question.target}: the median is {figure(box.median)}, and the middle half of the rows "
        f"lies from {figure(box.low_hinge)} to {figure(box.high_hinge)}."
    )
    return Chart(
        description, Axis(titled(question.target, units)), Axis(range=(-1, 1), hidden=True), layers, 150
    )


def course(target: Course, question: Question, units: Units) -> Chart:
    """The target over time, with the periods that are left out and the start of the held-out rows."""
    layers: list[Layer] = [Line(target.times, target.mean, 1.5, tone="ink")]
    if not question.categorical and target.low != target.high:
        layers = [*_ribbons(target), *layers]
    for index, period in enumerate(question.periods):
        layers.append(Span(period.start, period.end, name="" if index else "Left out", tone="bad"))
    if target.held_out_from is not None:
        layers.append(Rule(target.held_out_from, name="Held out from here"))
    y = Axis(target_title(question, units), percent=question.categorical)
    return Chart(f"{question.target} over time.", time_axis(question), y, layers, 240)


def time_axis(question: Question) -> Axis:
    return Axis(question.time or "Row of the file")


def level_tone(level: str, question: Question) -> Tone:
    if level == question.best:
        return "good"
    return "bad" if question.worst in (None, level) else "muted"


def _ribbons(target: Course) -> list[Layer]:
    """The range of each stretch's rows, in one piece from gap to gap."""
    gaps = [index for index, time in enumerate(target.times) if time is None]
    pieces = map(slice, [0, *(gap + 1 for gap in gaps)], [*gaps, None])
    return [Ribbon(target.times[at], target.low[at], target.high[at], tone="muted") for at in pieces]


def _box_layers(box: Box) -> list[Layer]:
    whiskers = [((box.low_whisker, 0), (box.low_hinge, 0)), ((box.high_hinge, 0), (box.high_whisker, 0))]
    caps = [((at, -0.25), (at, 0.25)) for at in (box.low_whisker, box.high_whisker)]
    return [
        Boxes([box.low_hinge], [box.high_hinge], [-0.5], [0.5], name="Middle half of the rows", opacity=0.3),
        segments([*whiskers, *caps], width=1.5),
        segments([((box.median, -0.5), (box.median, 0.5))], width=3, name="Median"),
    ]


def _level_counts(summary: TargetSummary, question: Question) -> Chart:
    named = (question.best, question.worst)
    levels = sorted(summary.levels, key=lambda level: level[0] not in named)[:_LEVELS_SHOWN]
    layers = [
        bars(
            [-at],
            [rows],
            horizontal=True,
            tone=level_tone(level, question),
            hover=[f"{level}: {rows:,} rows"],
        )
        for at, (level, rows) in enumerate(levels)
    ]
    ticks = {float(-at): f"{shortened(level, 24)} ({rows:,})" for at, (level, rows) in enumerate(levels)}
    description = f"Screening rows by {question.target}: {', '.join(ticks.values())}."
    return Chart(description, Axis("Screening rows"), Axis(ticks=ticks), layers, 70 + 30 * len(levels))
