"""Lists of a run's SSVs: searched and sorted for the table, and in sections for the review."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from igate.screening.results import Suspect
from igate.words.suspects import LABEL_MEANINGS, LABEL_NAMES
from igate.workflow.review import Case, Review

Sort = Literal["evidence", "name", "count", "wilcoxon_p", "holm_p", "q", "good_band", "bad_band"]

_KEYS: dict[Sort, Callable[[Suspect], object]] = {
    "name": lambda suspect: suspect.name.casefold(),
    "count": lambda suspect: suspect.count,
    "wilcoxon_p": lambda suspect: suspect.wilcoxon_p,
    "holm_p": lambda suspect: suspect.holm_p,
    "q": lambda suspect: suspect.q,
    "good_band": lambda suspect: suspect.good_band,
    "bad_band": lambda suspect: suspect.bad_band,
}
_CHANGED_ONCE = (
    "Each of these stepped once, at the same time as the target. One event can't be told from drift, but it "
    "may well be the cause: ask what happened then."
)


@dataclass(frozen=True)
class Section:
    title: str
    meaning: str
    cases: list[Case]
    folded: bool


def listed(review: Review, text: str = "", sort: Sort = "evidence", descending: bool = False) -> list[Case]:
    """The SSVs whose names hold every word of the text. Those with no value to sort by come last."""
    words = text.casefold().split()
    cases = [case for case in review.cases.values() if all(word in case.name.casefold() for word in words)]
    if sort == "evidence":
        return cases[::-1] if descending else cases
    keys = {case.name: _KEYS[sort](case.suspect) for case in cases}
    known = [case for case in cases if keys[case.name] is not None]
    known.sort(key=lambda case: keys[case.name], reverse=descending)  # type: ignore[arg-type, return-value]
    return known + [case for case in cases if keys[case.name] is None]


def sections(review: Review) -> list[Section]:
    """What is worth an expert's time, in the order of review. Weak evidence is folded away."""
    parts = {
        "confirmed": Section(LABEL_NAMES["confirmed"], LABEL_MEANINGS["confirmed"], [], False),
        "changed": Section("Changed once, with the target", _CHANGED_ONCE, [], False),
        "trend-only": Section(LABEL_NAMES["trend-only"], LABEL_MEANINGS["trend-only"], [], True),
        "extremes-only": Section(LABEL_NAMES["extremes-only"], LABEL_MEANINGS["extremes-only"], [], True),
        "judged": Section("Other variables with a verdict", "The data shows no sign for these.", [], False),
    }
    for case in review.cases.values():
        suspect = case.computed
        if suspect.label != "confirmed" and suspect.evidence.change:
            parts["changed"].cases.append(case)
        elif suspect.flagged:
            parts[suspect.label].cases.append(case)
        elif case.voices or case.to_reconfirm:
            parts["judged"].cases.append(case)
    return [section for section in parts.values() if section.cases]


def neighbours(review: Review, name: str) -> tuple[Section | None, Case | None, Case | None]:
    """The SSV's section, and the SSVs before and after it in the review."""
    order = [(section, case) for section in sections(review) for case in section.cases]
    for place, (section, case) in enumerate(order):
        if case.name == name:
            return (
                section,
                order[place - 1][1] if place else None,
                next((c for _, c in order[place + 1 :]), None),
            )
    return None, None, None


def next_to_judge(review: Review, user_id: int, after: str | None = None) -> Case | None:
    """The next suspect on which this person has no verdict. It never leads on into a folded section."""
    parts = sections(review)
    here = next((section for section in parts if any(case.name == after for case in section.cases)), None)
    cases = here.cases if here and here.folded else [c for s in parts if not s.folded for c in s.cases]
    start = next((place + 1 for place, case in enumerate(cases) if case.name == after), 0)
    return next((case for case in cases[start:] + cases[:start] if not case.voice_of(user_id)), None)
