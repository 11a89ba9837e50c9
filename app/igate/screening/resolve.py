"""Fitting a question to a table: exact names, the time column, and whether each column suits its part."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import quoted
from igate.screening.columns import Columns, match_level
from igate.screening.question import Filter, Question, check_settings, read_good

MAX_GRADES = 100


def resolve(columns: Columns, question: Question) -> Question:
    check_settings(question)
    if not columns.length or not columns.kinds:
        raise InputError("The table is empty: it has no rows to screen.")
    target = columns.find(question.target)
    time = columns.find(question.time) if question.time else None
    if time is None and not question.file_order:
        time = propose_time(columns, {target, *_found(columns, question.exclude)})
    question = replace(
        question,
        target=target,
        good=read_good(question.good),
        time=time,
        file_order=time is None,
        by=columns.find(question.by) if question.by else None,
        exclude=_found(columns, question.exclude),
        outcomes=_found(columns, question.outcomes),
        filters=tuple(_resolve_filter(columns, rule) for rule in question.filters),
    )
    _check_parts(columns, question)
    return _resolve_levels(columns, question) if question.categorical else question


def carry_over(question: Question, first: Columns, second: Columns) -> Question:
    """A resolved question, for a second table. That may lack the time column, or spell names otherwise."""
    try:
        for name in filter(None, [question.target, question.by, *(rule.column for rule in question.filters)]):
            second.find(name)
    except InputError as error:
        raise InputError(f"The second table lacks a column that the analysis needs. {error}") from None
    if not question.categorical and second.kind(question.target) != "number":
        raise InputError(f"In the second table, the target “{question.target}” holds no numbers.")
    time = question.time
    if time and not (second.has(time) and second.kind(time) == first.kind(time)):
        time = None
    dated = time is not None and first.kind(time) == "time"
    question = replace(question, time=time, periods=question.periods if dated else ())
    if question.categorical:
        levels, known = second.levels(question.target), first.levels(question.target).categories
        # Known categories alone may well lack the best one. Unknown ones must name it, or all would fail.
        if not set(levels.categories) <= set(known):
            question = replace(question, best=match_level(question.best, levels, question.target))
    return question


def propose_time(columns: Columns, other_than: Iterable[str] = ()) -> str | None:
    """The only time column or, of several that put the rows in the same order, the first by name."""
    names = sorted({name for name, kind in columns.kinds.items() if kind == "time"} - set(other_than))
    times = {name: columns[name] for name in names}
    usable = [name for name in names if _tells_time(times[name])]
    if len(usable) > 1:
        order = np.lexsort([times[name] for name in reversed(usable)])
        if any((np.diff(times[name][order]) < np.timedelta64(0)).any() for name in usable):
            return None
    return usable[0] if usable else None


def _check_parts(columns: Columns, question: Question) -> None:
    target, time, by = question.target, question.time, question.by
    if target in (time, by):
        raise InputError(
            f"“{target}” can't be both the target and the {'time' if target == time else 'grade'}."
        )
    if columns.kind(target) == "time":
        raise InputError(f"The target “{target}” holds dates. Choose a column of numbers or categories.")
    if pd.isna(columns[target]).all():
        raise InputError(f"The target “{target}” has no values.")
    if not question.categorical and columns.kind(target) != "number":
        raise InputError(
            f"The target “{target}” holds categories, not numbers, so it has no high or low end. "
            f"Name the best (--best) of {quoted(columns.levels(target).categories)}."
        )
    if time and columns.kind(time) not in ("time", "number"):
        raise InputError(f"“{time}” can't be the time column: it holds neither dates nor numbers.")
    if by and (grades := len(columns.levels(by).categories)) > MAX_GRADES:
        raise InputError(
            f"“{by}” has {grades:,} different values, too many for grades or modes (at most {MAX_GRADES})."
        )


def _tells_time(times: np.ndarray) -> bool:
    known = times[~np.isnat(times)]
    return 2 * len(known) > len(times) and known.min() < known.max()


def _found(columns: Columns, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(columns.find(name) for name in names))


def _resolve_levels(columns: Columns, question: Question) -> Question:
    levels = columns.levels(question.target)
    best = match_level(question.best, levels, question.target)
    worst = None if question.worst is None else match_level(question.worst, levels, question.target)
    if best == worst:
        raise InputError(f"“{best}” can't be both the best and the worst category.")
    return replace(question, best=best, worst=worst)


def _resolve_filter(columns: Columns, rule: Filter) -> Filter:
    name = columns.find(rule.column)
    if columns.kind(name) == "time":
        raise InputError(f"“{name}” holds dates: leave out a period instead of filtering on it.")
    if rule.levels:
        levels = columns.levels(name)
        return Filter(name, levels=tuple(match_level(level, levels, name) for level in rule.levels))
    if columns.kind(name) != "number":
        raise InputError(
            f"“{name}” holds categories: say which of {quoted(columns.levels(name).categories)} to keep."
        )
    if rule.low is None and rule.high is None:
        raise InputError(f"The filter on “{name}” needs a lowest value, a highest value or both.")
    if not all(np.isfinite(end) for end in (rule.low, rule.high) if end is not None):
        raise InputError(f"The ends of the filter on “{name}” must be ordinary numbers.")
    if rule.low is not None and rule.high is not None and rule.low > rule.high:
        raise InputError(f"The filter on “{name}” keeps nothing: {rule.low:g} is above {rule.high:g}.")
    return replace(rule, column=name)
