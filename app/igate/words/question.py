"""A question, its settings and the rows that it leaves out, in plain words."""

from datetime import datetime

from igate.names import quoted
from igate.screening.question import Filter, Moment, Period, Question
from igate.screening.selection import LeftOut
from igate.words.numbers import counted, figure, percent, quantity, span
from igate.words.suspects import Units
from igate.words.times import when

TEST_NAMES = {"count": "Tukey–Duckworth count", "wilcoxon": "Wilcoxon rank-sum test", "t": "Welch's t-test"}


def goal(question: Question, units: Units) -> str:
    """Such as "Fuel rate as low as possible"."""
    if question.categorical:
        rather = f" rather than “{question.worst}”" if question.worst else ""
        return f"{question.target} is “{question.best}”{rather}"
    if question.aim is not None:
        return f"{question.target} close to {quantity(question.aim, units.get(question.target), 6)}"
    return f"{question.target} as {question.good} as possible"


def target_title(question: Question, units: Units) -> str:
    """For an axis that shows the target or its mean."""
    return f"Share “{question.best}”" if question.categorical else titled(question.target, units)


def titled(name: str, units: Units) -> str:
    return f"{name} ({units[name]})" if units.get(name) else name


def settings(question: Question) -> list[tuple[str, str]]:
    """Every setting that shapes the result, as a name and a value."""
    rule = f"of {question.min_count} or more" if question.test == "count" else "with Holm p of 0.05 or less"
    listed = [
        ("Time column", question.time or "None"),
        ("Within grades of", question.by or "None"),
        ("Delays searched", f"Up to {counted(question.max_lag, 'row')}" if question.max_lag else "None"),
        ("Groups", f"{question.group_size} best rows (BOB) against {question.group_size} worst (WOW)"),
        ("Retained by", f"{TEST_NAMES[question.test]} {rule}"),
    ]
    if question.categorical:
        listed.append(("Runs", f"{question.runs} random draws; at least half must pass"))
    else:
        listed.append(("Target's outliers", "Set aside" if question.drop_target_outliers else "Kept"))
    return [
        *listed,
        ("SSVs' outliers", "Set aside" if question.drop_ssv_outliers else "Kept"),
        ("Held out", percent(question.holdout) if question.holdout else "None"),
        ("Seed", str(question.seed)),
    ]


def exclusions(question: Question, left_out: LeftOut, units: Units) -> list[str]:
    """The columns and rows that the user left out."""
    said = []
    if question.outcomes:
        said.append(f"Other outcomes, not screened: {_all_quoted(question.outcomes)}.")
    if question.exclude:
        said.append(f"Columns left out: {_all_quoted(question.exclude)}.")
    for rule, rows in zip(question.filters, left_out.filters, strict=True):
        said.append(f"Only rows where {condition(rule, units)}: {counted(rows, 'row')} left out.")
    for period, rows in zip(question.periods, left_out.periods, strict=True):
        reason = f" ({period.reason})" if period.reason else ""
        said.append(f"{stretch(period, question)}{reason}: {counted(rows, 'row')} left out.")
    return said


def condition(rule: Filter, units: Units) -> str:
    allowed = quoted(rule.levels, "or") or span((rule.low, rule.high), units.get(rule.column))
    return f"“{rule.column}” is {allowed}"


def stretch(period: Period, question: Question) -> str:
    """Such as "From 3 Mar 2021 to 9 Mar 2021"."""
    start = "the start" if period.start is None else moment(period.start, question)
    return f"From {start} to {'the end' if period.end is None else moment(period.end, question)}"


def moment(at: Moment, question: Question) -> str:
    return when(at) if isinstance(at, datetime) else f"{question.time or 'row'} {figure(at, 6)}"


def _all_quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f"“{name}”" for name in names)
