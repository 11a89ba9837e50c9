"""The Question page's fields, as typed, and the way between them and a `Question`."""

import json
from collections.abc import Mapping
from datetime import datetime, time
from typing import Any

from pydantic import BaseModel

from igate.errors import InputError
from igate.screening.question import Filter, Moment, Period, Question, read_moment
from igate.tables import Column
from igate.web.forms import number, typed, whole
from igate.words.question import TEST_NAMES
from igate.workflow.screening import QUESTION
from igate.workflow.text import checked_line


class QuestionForm(BaseModel):
    target: str = ""
    good: str = ""
    """high, low, aim or category."""
    aim: str = ""
    best: str = ""
    worst: str = ""
    time: str = ""
    by: str = ""
    max_lag: str = typed(Question.max_lag)
    outcomes: list[str] = []
    exclude: list[str] = []
    filter_column: list[str] = []
    filter_low: list[str] = []
    filter_high: list[str] = []
    filter_level: list[str] = []
    period_start: list[str] = []
    period_end: list[str] = []
    period_reason: list[str] = []
    holdout: str = typed(100 * Question.holdout)
    seed: str = typed(Question.seed)
    group_size: str = typed(Question.group_size)
    test: str = Question.test
    min_count: str = typed(Question.min_count)
    runs: str = typed(Question.runs)
    drop_target_outliers: bool = False
    drop_ssv_outliers: bool = False

    # Not part of the question: what the page was showing, and the column picked for a new filter.
    seen_job: int | None = None
    shown_target: str = ""
    add_filter: str = ""

    @classmethod
    def of(cls, question: Question) -> "QuestionForm":
        good = "category" if question.categorical else "aim" if question.aim is not None else question.good
        whole_numbers: dict[str, Any] = {name: str(getattr(question, name)) for name in _WHOLE_NUMBERS}
        return cls(
            target=question.target,
            good=str(good or ""),
            aim=typed(question.aim),
            best=question.best or "",
            worst=question.worst or "",
            time=question.time or "",
            by=question.by or "",
            outcomes=list(question.outcomes),
            exclude=list(question.exclude),
            filter_column=[rule.column for rule in question.filters],
            filter_low=[typed(rule.low) for rule in question.filters],
            filter_high=[typed(rule.high) for rule in question.filters],
            filter_level=[
                cls.level_key(rule.column, level) for rule in question.filters for level in rule.levels
            ],
            period_start=[_typed_moment(period.start, time.min) for period in question.periods],
            period_end=[_typed_moment(period.end, time.max) for period in question.periods],
            period_reason=[period.reason for period in question.periods],
            holdout=typed(round(100 * question.holdout, 10)),
            test=question.test,
            drop_target_outliers=question.drop_target_outliers,
            drop_ssv_outliers=question.drop_ssv_outliers,
            **whole_numbers,
        )

    @staticmethod
    def level_key(column: str, level: str) -> str:
        return json.dumps([column, level])

    @property
    def filters(self) -> list[tuple[str, str, str]]:
        return list(zip(self.filter_column, self.filter_low, self.filter_high, strict=False))

    @property
    def periods(self) -> list[tuple[str, str, str]]:
        return list(zip(self.period_start, self.period_end, self.period_reason, strict=False))

    def fit_to(self, columns: Mapping[str, Column]) -> None:
        """Follow up a new target or a new filter. What is good for one target says nothing of the next."""
        if self.target != self.shown_target:
            self.good = self.aim = self.best = self.worst = ""
        if self.target in columns and columns[self.target].kind != "number":
            self.good = "category"
        if self.add_filter and self.add_filter not in self.filter_column:
            self.filter_column.append(self.add_filter)
            self.filter_low.append("")
            self.filter_high.append("")

    def missing(self) -> str | None:
        """What the user has yet to say."""
        if not self.target:
            return "Choose the column that you want to improve."
        if self.good == "category":
            return None if self.best else f"Choose the best category of “{self.target}”."
        if self.good == "aim":
            return None if self.aim.strip() else f"Give the value that “{self.target}” should be close to."
        return None if self.good in ("high", "low") else f"Say which values of “{self.target}” are good."

    def question(self) -> Question:
        """As far as it has been filled in."""
        category = self.good == "category"
        holdout = number(self.holdout, "The share to hold out") or 0
        if not 0 <= holdout <= 90:
            raise InputError("The share to hold out must be from 0 to 90%.")
        fields = {
            "target": self.target,
            "good": {"high": "high", "low": "low"}.get(self.good),
            "best": self.best or None if category else None,
            "worst": self.worst or None if category else None,
            "time": self.time or None,
            "file_order": not self.time,
            "by": self.by or None,
            "outcomes": tuple(name for name in self.outcomes if name != self.target),
            "exclude": tuple(name for name in self.exclude if name != self.target),
            "filters": self._filters(),
            "periods": self._periods(),
            "holdout": holdout / 100,
            "test": self.test,
            "drop_target_outliers": self.drop_target_outliers,
            "drop_ssv_outliers": self.drop_ssv_outliers,
        } | {name: whole(getattr(self, name), what) for name, what in _WHOLE_NUMBERS.items()}
        if self.good == "aim":
            fields["good"] = number(self.aim, "The aim")
        if self.test not in TEST_NAMES:
            raise InputError("Choose one of the tests in the list.")
        return QUESTION.validate_python(fields)

    def _filters(self) -> tuple[Filter, ...]:
        rules = []
        for column, low, high in self.filters:
            start = self.level_key(column, "")[:-3]
            levels = tuple(_level(key) for key in self.filter_level if key.startswith(start))
            what = f"The filter on “{column}”"
            rules.append(Filter(column, number(low, what), number(high, what), levels))
        return tuple(rule for rule in rules if rule != Filter(rule.column))

    def _periods(self) -> tuple[Period, ...]:
        return tuple(
            Period(
                read_moment(start),
                read_moment(end, end=True),
                checked_line(reason, "The reason", required=False),
            )
            for start, end, reason in self.periods
            if start.strip() or end.strip()
        )


_WHOLE_NUMBERS = {
    "max_lag": "The longest delay",
    "seed": "The seed",
    "group_size": "The group size",
    "min_count": "The count that retains",
    "runs": "The number of runs",
}


def _level(key: str) -> str:
    try:
        return str(json.loads(key)[1])
    except ValueError:
        raise InputError("Tick a filter's categories in its list.") from None


def _typed_moment(at: Moment | None, whole_day: time) -> str:
    if not isinstance(at, datetime):
        return typed(at)
    return at.date().isoformat() if at.time() == whole_day else at.isoformat(" ")
