"""Windows, gains, shifts and trials in plain words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from igate.screening.advice import Advice
from igate.screening.follow_up import FollowUp
from igate.screening.question import Question
from igate.screening.validation import Check, Shift, Trial, Validation, Worth
from igate.screening.validation.gain import FEWEST_ROWS, Gain
from igate.screening.window import Limit, Window
from igate.words.numbers import UNKNOWN, counted, figure, percent, quantity, span

DRAFT = (
    "This window is a draft: experts have not kept all of its variables, so don't run the plant by it yet."
)
NO_WINDOW = "No operating window can be offered"
_LONGEST_TRIAL = 730
"""In days."""


@dataclass(frozen=True)
class Wording:
    """Words for one question's results. `units` are by column."""

    question: Question
    units: Mapping[str, str]

    @property
    def measure(self) -> str:
        """What is averaged inside and outside a window."""
        question = self.question
        if question.categorical:
            return f"share of “{question.best}”"
        if question.aim is not None:
            return f"mean distance of {question.target} from {self.level(question.aim)}"
        return f"mean {question.target}"

    @property
    def improvement(self) -> str:
        falls = self.question.good == "low" or self.question.aim is not None
        return f"{'fall' if falls else 'rise'} in the {self.measure}"

    @property
    def gain_meaning(self) -> str:
        against = f"all rows of the same {self.question.by}" if self.question.by else "all rows"
        return f"Gain is the {self.improvement}, against {against}."

    @property
    def worth_meaning(self) -> str:
        question = self.question
        if question.categorical:
            return f"one more row that is “{question.best}”"
        return f"a gain of {self.level(1)} in {question.target} on one row"

    def level(self, value: float | None) -> str:
        if self.question.categorical:
            return percent(value) if value is None or not 0.1 <= value <= 0.99 else f"{value:.1%}"
        return quantity(value, self.units.get(self.question.target))

    def gain(self, value: float | None, *, unit: bool = True, digits: int = 3) -> str:
        if value is None:
            return UNKNOWN
        categorical = self.question.categorical
        name = "points" if categorical else self.units.get(self.question.target)
        number = 100 * value if categorical else value
        return ("+" if number > 0 else "") + quantity(
            number, name if unit else None, digits - categorical or 1
        )

    def interval(self, check: Check | Gain) -> str:
        if check.low is None or check.high is None:
            return UNKNOWN
        # An end near 0 gets fewer digits, but keeps its sign.
        width = check.high - check.low
        ends = (
            (end, 3 if abs(end) > width / 2 else 2 if abs(end) > width / 20 else 1)
            for end in (check.low, check.high)
        )
        return " to ".join(self.gain(end, unit=False, digits=digits) for end, digits in ends)

    def allowed(self, limit: Limit) -> str:
        if limit.levels is not None:
            *others, last = limit.levels
            return f"{', '.join(others)} or {last}" if others else last
        return span((limit.low, limit.high), self.units.get(limit.name))

    def rule(self, limit: Limit) -> str:
        return f"{limit.name}: {self.allowed(limit)}" + (f" ({self.delay(limit)})" if limit.lag else "")

    def rules(self, limits: Iterable[Limit]) -> str:
        return "; ".join(map(self.rule, limits))

    def delay(self, limit: Limit) -> str:
        return f"acts {counted(limit.lag, 'row')} later" if limit.lag else ""

    def finding(self, check: Check, source: str) -> str:
        """What some unseen rows say of a window."""
        if check.low is None or check.high is None:
            return (
                f"Of {source}, {counted(check.rows, 'row')} ({percent(check.coverage)}) ran inside the "
                f"window, which can't settle it. A verdict needs {FEWEST_ROWS} rows inside, {FEWEST_ROWS} "
                "outside, and a target that varies."
            )
        figures = f"the gain was {self.gain(check.gain)} (95% interval {self.interval(check)})"
        if check.verdict == "held":
            return f"The window held on {source}: {figures}."
        if check.high < 0:
            return f"The window did not hold on {source}, where its rows did worse: {figures}."
        return f"The window did not hold on {source}: {figures}, which can't be told from no gain."

    def change(self, later: FollowUp) -> str:
        """The whole of a later period against the analysis's rows."""
        change = later.change
        before, after = self.level(later.mean_before), self.level(later.validation.mean)
        means = f"The {self.measure} went from {before} to {after}"
        if change.low is None or change.high is None:
            return f"{means}, on too few rows to judge."
        verdict = "within the plant's usual ups and downs"
        if change.low > 0 or change.high < 0:
            verdict = f"{'better' if change.low > 0 else 'worse'} than its usual ups and downs explain"
        figures = f"a gain of {self.gain(change.estimate)}, 95% interval {self.interval(change)}"
        return f"{means}: {verdict} ({figures})."

    def trial(self, trial: Trial) -> str:
        if (trial.days or 0) > _LONGEST_TRIAL:
            return (
                f"A gain of {self.gain(trial.gain)} is too small to confirm in practice: it would take a "
                f"trial of {_trial_size(trial)}."
            )
        return (
            f"A trial of {_trial_size(trial)} would have an 80% chance of confirming a gain of "
            f"{self.gain(trial.gain)}. Run {trial.pairs:,} pairs of blocks of {trial.block_rows:,} rows: "
            "in each pair one block inside the window and one as usual, in an order settled by a coin."
        )

    def shift(self, shift: Shift) -> str:
        unit = self.units.get(shift.name)
        if shift.kind == "missing":
            return f"Has no value in {percent(shift.missing)} of the rows"
        if shift.kind == "stuck":
            return f"Is stuck at {quantity(shift.after, unit)}"
        if shift.kind == "mix":
            return f"“{shift.level}” went from {percent(shift.before)} to {percent(shift.after)} of the rows"
        if shift.kind == "spread":
            return f"{percent(shift.beyond)} of its values lie outside its earlier range"
        if shift.kind == "steady":
            return "Much as before"
        move = f"Its median went from {figure(shift.before)} to {quantity(shift.after, unit)}"
        if shift.size is None:
            return move
        return f"{move} ({abs(shift.size):,.1f} standard deviations {'up' if shift.size > 0 else 'down'})"

    def shifts(self, validation: Validation) -> str:
        shifted = sum(shift.shifted for shift in validation.shifts)
        sensors = "None of the variables compared has shifted."
        if shifted:
            sensors = f"{counted(shifted, 'variable has', 'variables have')} shifted."
        if not validation.grades:
            return sensors
        mix = "has shifted" if validation.grades_shifted else "is much as before"
        return f"{sensors} The mix of {self.question.by} {mix}."

    def grade_gaps(self, window: Window) -> str | None:
        """A warning where the window all but leaves a grade out."""
        rare = [grade for grade, share in window.coverage_by_grade if share < window.coverage / 4]
        if not rare:
            return None
        return (
            f"Few rows of {self.question.by} {', '.join(rare[:8])}{' and others' * (len(rare) > 8)} ran "
            "inside the window, so it says little about them. Filter to one to get its own window."
        )


def _trial_size(trial: Trial) -> str:
    rows = counted(trial.rows, "row")
    if trial.days is None:
        return rows
    hours = max(1, round(24 * trial.days))
    return f"{rows} (about {counted(hours, 'hour') if hours < 48 else counted(round(trial.days), 'day')})"


def money(gain: float, worth: Worth, rows_per_day: float | None, *, period: bool = True) -> str:
    """What a gain on every row would earn, to two digits: it is an estimate."""
    rows, name = (365.25 * rows_per_day, "a year") if rows_per_day else (1000, "per 1,000 rows")
    amount = figure(float(f"{gain * worth.per_unit * rows:.2g}"))
    return " ".join(filter(None, [amount, worth.currency, name if period else ""]))


def describe(
    advice: Advice, question: Question, units: Mapping[str, str], source: str = "the held-out rows"
) -> list[str]:
    """The window as lines of text."""
    window, words = advice.window, Wording(question, units)
    if window is None:
        return [f"{NO_WINDOW}: no limit on a confirmed SSV improves the target."]
    lines = [
        f"Operating window{' (a draft, from unreviewed suspects)' * window.draft}:",
        *(f"  {words.rule(limit)}" for limit in window.limits),
        f"On the screening rows it covers {percent(window.coverage)} and gains {words.gain(window.gain)}.",
        words.finding(advice.check, source) if advice.check else "It has not been checked on unseen rows.",
        words.gain_meaning,
        words.grade_gaps(window),
        words.trial(advice.trial) if advice.trial else None,
    ]
    return [line for line in lines if line]
