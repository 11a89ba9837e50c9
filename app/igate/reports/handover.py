"""What a report says of the window and its validation: the manager's summary and the validation section."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from types import ModuleType

from igate.charts import window as charts
from igate.screening.advice import Advice
from igate.screening.question import Question
from igate.screening.validation import Verdict, Worth
from igate.screening.window import Limit
from igate.words.window import DRAFT, NO_WINDOW, Wording, money

HELD_OUT = "the held-out rows"


@dataclass(frozen=True)
class LookNote:
    """One recorded look at unseen rows."""

    author: str
    time: datetime
    source: str
    limits: tuple[Limit, ...]
    verdict: Verdict | None


@dataclass(frozen=True)
class Handover:
    advice: Advice
    question: Question
    units: Mapping[str, str]
    worth: Worth | None = None
    looks: tuple[LookNote, ...] = ()
    changed_after_look: bool = False
    """Whether limits or bands were changed after the validation's rows had been seen."""
    source: str = HELD_OUT
    rescreened: bool = False
    """Whether an earlier run had screened some of the validation's rows."""
    outdated: bool = False
    """Whether the review has changed the kept SSVs since the window was found."""

    @property
    def words(self) -> Wording:
        return Wording(self.question, self.units)

    @property
    def charts(self) -> ModuleType:
        return charts

    @property
    def held(self) -> bool:
        return self.advice.check is not None and self.advice.check.verdict == "held"

    @property
    def headline(self) -> str:
        window, check = self.advice.window, self.advice.check
        if window is None:
            return NO_WINDOW
        if check is None or check.verdict == "too few rows":
            return "A window was found, but its gain is not yet confirmed"
        if not self.held:
            return "The window did not hold: don't change the plant on it"
        if window.draft:
            return "A draft window held: have an expert review it"
        if self.changed_after_look or self.rescreened:
            return "The window held, on rows that had been seen before"
        return "The window held: confirm it in a plant trial"

    @property
    def earnings(self) -> str | None:
        """Only a gain that held is put in money."""
        check = self.advice.check
        if not (self.held and self.worth and check and check.gain):
            return None
        return money(check.gain, self.worth, self.advice.rows_per_day)

    @property
    def earnings_range(self) -> str | None:
        check, pace = self.advice.check, self.advice.rows_per_day
        if not (self.earnings and self.worth and check and check.low and check.high):
            return None
        return f"{money(check.low, self.worth, pace, period=False)} to {money(check.high, self.worth, pace)}"

    @property
    def cautions(self) -> list[str]:
        window, validation = self.advice.window, self.advice.validation
        cautions = [DRAFT if window and window.draft else None, self._change_caution()]
        if self.outdated:
            cautions.append("The kept variables have changed since this window was found.")
        if window:
            cautions.append(self.words.grade_gaps(window))
        if validation and validation.grades_shifted:
            cautions.append(
                f"The mix of {self.question.by} differs between the screening rows and {self.source}."
            )
        return [caution for caution in cautions if caution]

    @property
    def crowded(self) -> bool:
        """Whether the summary must do without its chart to stay on one page."""
        limits = self.advice.window.limits if self.advice.window else ()
        lines = sum(1 + max(len(limit.name) // 40, len(self.words.allowed(limit)) // 30) for limit in limits)
        return lines + 2 * len(self.cautions) + len(self.words.measure) // 25 > 9

    def _change_caution(self) -> str | None:
        if self.advice.window and self.advice.validation and not self.advice.check:
            return f"The limits were changed after the last look at {self.source}, and not checked since."
        if self.changed_after_look:
            return (
                f"Limits or bands were changed after a look at {self.source}, so these rows are no longer an "
                "independent check and may flatter the result. New data would be one."
            )
        return None
