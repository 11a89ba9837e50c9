"""Why an SSV has its label, in an engineer's words."""

from datetime import datetime

from igate.screening.evidence.results import Change, Evidence, Shape
from igate.screening.rows import Rows

NO_SIGN = "All rows together show no link to the target beyond what chance gives."
SET_BY_GRADE = "It is constant within each grade, so its effect can't be told from the grade's."
SMALL_GRADES = "No grade has enough rows, with a target that varies, for a test on all rows."

_SHAPES: dict[Shape | None, str] = {
    "rising": "{target} rises as it rises",
    "falling": "{target} falls as it rises",
    "step-up": "{target} steps up once it passes a threshold",
    "step-down": "{target} steps down once it passes a threshold",
    "peak": "{target} is highest in the middle of its range",
    "dip": "{target} is lowest in the middle of its range",
    "levels": "{target} differs between its levels",
    None: "how far {target} strays from the aim depends on it",
}


def confirmed(evidence: Evidence, rows: Rows, schedule: bool) -> str:
    question, grade = rows.question, evidence.bands_grade
    target = f"the share of “{question.best}”" if question.categorical else f"“{question.target}”"
    effect = _SHAPES[evidence.shape].format(target=target)
    where = f"In “{grade}”" if grade else "Within grades" if question.by else "Over all rows"
    delay = f", {evidence.lag:,} {'row' if evidence.lag == 1 else 'rows'} later" if evidence.lag else ""
    beyond = "chance or drift" if rows.ordered else "chance"
    sentences = [f"{where}, {effect}{delay}. That is more than {beyond} would give."]
    if evidence.grades_disagree:
        sentences.append("The effect is not the same in all grades.")
    elif grade:
        sentences.append("Each grade runs it in a range of its own.")
    if schedule:
        sentences.append("It follows a fixed schedule, so anything else on that schedule could be the cause.")
    if evidence.probable_outcome:
        sentences.append("It tracks the target so closely that it is probably another outcome, not a cause.")
    return " ".join(sentences)


def one_off(change: Change, rows: Rows) -> str:
    if isinstance(change.at, datetime):
        when = f"on {change.at:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    else:
        when = f"at {rows.question.time or 'row'} {change.at:,.12g}"
    return (
        f"It and the target stepped together once, {when}. One event can't be told from a coincidence, "
        "but this may well be the cause: find out what else changed then."
    )


def trend(cycle: str | None) -> str:
    shared = f"follow a {cycle} cycle" if cycle else "wander slowly over time"
    return (
        f"It looks related to the target if time is ignored. But both {shared}, "
        "and unrelated series that do so often look this much alike."
    )
