"""A question put to a table: checked, with its rows ordered and split."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import quoted
from igate.screening.candidates import why_untested
from igate.screening.columns import Columns
from igate.screening.overlap import recurring, telling_columns
from igate.screening.question import Question
from igate.screening.resolve import carry_over, resolve
from igate.screening.rows import Rows
from igate.screening.selection import LeftOut, select_rows
from igate.screening.split import Split, split_rows
from igate.screening.target import TargetSummary, summarise

MAX_DRAWN = 20_000_000
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Study:
    question: Question
    """Resolved: with exact names, and the time column that is used."""
    ssvs: tuple[str, ...]
    """Every column that has no other part in the question, sorted by name."""
    screening: Rows
    held_out: Rows
    split: Split
    left_out: LeftOut
    notes: tuple[str, ...]

    @cached_property
    def target(self) -> TargetSummary:
        return summarise(self.screening)

    @cached_property
    def untested(self) -> dict[str, str]:
        """The SSVs that can't be suspects, each with the reason."""
        rows = self.screening.compared()
        return {name: reason for name in self.ssvs if (reason := why_untested(rows, name))}

    def rows_of(self, frame: pd.DataFrame) -> Rows:
        """The rows of a second table under the same question. Periods that aren't dates don't carry over."""
        columns = Columns(frame)
        rows, _ = select_rows(columns, carry_over(self.question, self.screening.columns, columns))
        if not len(rows):
            raise InputError(
                "The second table has no rows that have a target and pass the analysis's filters."
            )
        if self.question.max_lag and not rows.ordered:
            raise InputError("The second table has no order in time, so delays can't be applied to it.")
        return rows

    def unseen_rows_of(self, frame: pd.DataFrame) -> Rows:
        """As `rows_of`, but without the rows that this study screened."""
        rows, first = self.rows_of(frame), self.screening.columns.frame
        screened = first[telling_columns(first.columns, frame.columns, self.question.time)]
        seen = recurring(screened.iloc[self.screening.positions], frame, self.question.time)
        if seen[rows.positions].all():
            raise InputError("Every row of the second table was screened, so it can't validate the result.")
        return rows.take(~seen[rows.positions])


def prepare(frame: pd.DataFrame, question: Question) -> Study:
    """Raises InputError if the question can't be answered from this table."""
    columns = Columns(frame)
    study = _build(columns, resolve(columns, question), asked=question)
    _check_ssvs(study)
    return study


def rebuild(frame: pd.DataFrame, question: Question) -> Study:
    """The study of a resolved question, from a frame with only `question.columns` and the SSVs wanted."""
    return _build(Columns(frame), question, asked=question)


def _build(columns: Columns, question: Question, asked: Question) -> Study:
    rows, left_out = select_rows(columns, question)
    question = rows.question
    screening, held_out, split = split_rows(rows)
    _check_rows(screening, len(held_out), left_out)
    _check_target(screening)
    others = {question.target, question.time, question.by, *question.exclude, *question.outcomes}
    ssvs = tuple(sorted(set(columns.kinds) - others))
    return Study(question, ssvs, screening, held_out, split, left_out, _notes(asked, screening, left_out))


def _check_rows(rows: Rows, held_out: int, left_out: LeftOut) -> None:
    question = rows.question
    if len(rows) < 2 * question.group_size:
        causes = {
            "are held out": held_out,
            f"have no “{question.target}”": left_out.no_target,
            f"have no “{question.time}”": left_out.no_time,
            "are filtered out": sum(left_out.filters),
            "lie in periods that are left out": sum(left_out.periods),
        }
        others = ", ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
        raise InputError(
            f"Too few rows: {len(rows)} can be screened, and two groups of {question.group_size} need "
            f"{2 * question.group_size}."
            + (f" Of the table's {rows.columns.length:,}, {others}." if others else "")
        )
    if question.max_lag and not rows.ordered:
        raise InputError(
            "Delays can't be searched, because the rows have no order in time: the file is sorted by its "
            "target, or all its times are equal. Name a time column, or set the longest delay to 0."
        )
    if question.max_lag > rows.steps[-1] // 2:
        raise InputError(
            f"A delay of up to {question.max_lag:,} rows is too long for {len(rows):,} screening rows."
        )


def _check_target(rows: Rows) -> None:
    question = rows.question
    values = rows.levels.codes if question.categorical else rows.target
    if values.min() == values.max():
        only = f"“{rows.levels[0]}”" if question.categorical else f"{values[0]:g}"
        raise InputError(
            f"The target “{question.target}” is constant: it is {only} in every screening row, "
            "so no row is better than another."
        )
    if (largest := np.abs(values).max()) > _LARGEST:
        raise InputError(
            f"The target “{question.target}” holds {largest:g}, which is too large to compute with. "
            "Make it missing, or use another unit."
        )
    if question.by and all(np.ptp(values[members]) == 0 for members in rows.grade_members):
        raise InputError(f"The target “{question.target}” is constant within each “{question.by}”.")
    if not question.categorical:
        return
    best = int(rows.target.sum())
    worst = f"“{question.worst}”" if question.worst else f"other than “{question.best}”"
    for level, count in ((f"“{question.best}”", best), (worst, len(rows.compared()) - best)):
        if count < question.group_size:
            raise InputError(
                f"Too few rows: “{question.target}” is {level} in {count} of the screening rows, and a group "
                f"needs {question.group_size}. Use more data, a smaller holdout or a smaller group size."
            )


def _check_ssvs(study: Study) -> None:
    if not study.ssvs:
        raise InputError(
            f"There is no usable SSV: no column is left to compare with “{study.question.target}”."
        )
    question = study.question
    if question.categorical and len(study.ssvs) * question.runs * question.group_size > MAX_DRAWN:
        raise InputError(
            f"{question.runs:,} runs with groups of {question.group_size} are too many for "
            f"{len(study.ssvs):,} SSVs: the three multiplied may be at most {MAX_DRAWN:,}."
        )
    rows = study.screening.compared()
    if all(why_untested(rows, name) for name in study.ssvs):
        reasons = " ".join(f"“{name}”: {study.untested[name]}" for name in study.ssvs[:3])
        rest = f" Nor can {quoted(study.ssvs[3:])} be tested." if study.ssvs[3:] else ""
        raise InputError(f"There is no usable SSV. {reasons}{rest}")


def _notes(asked: Question, rows: Rows, left_out: LeftOut) -> tuple[str, ...]:
    question, notes = rows.question, []
    times = sorted(name for name, kind in rows.columns.kinds.items() if kind == "time")
    if not rows.ordered:
        cause = (
            f"Every row has the same “{question.time}”"
            if question.time
            else "The file is sorted by its target"
        )
        notes.append(f"{cause}, so the rows have no order in time, and drift can't be allowed for.")
    elif question.time and not asked.time:
        notes.append(f"“{question.time}” is used as the time column.")
    elif not question.time and times and not asked.file_order:
        notes.append(
            f"The file's order stands in for time. To use {quoted(times, 'or')}, name it as the time column."
        )
    elif not question.time:
        notes.append("There is no time column, so the file's order stands in for time.")
    for count, name in ((left_out.no_time, question.time), (left_out.no_target, question.target)):
        if count:
            notes.append(
                f"{count:,} {'row is' if count == 1 else 'rows are'} left out for having no “{name}”."
            )
    return tuple(notes)
