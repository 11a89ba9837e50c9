"""What an expert does to a suspect: keep or discard it, and move its bands. Nothing said is ever replaced."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from igate.errors import InputError
from igate.names import match_name, quoted
from igate.store.analyses import BandEdit, Run, Verdict
from igate.words.verdicts import REASONS, both_ranges, decided
from igate.workflow import questions, review, runs
from igate.workflow.access import Access, Conflict
from igate.workflow.review import RANGES, Case, Ranges, Review
from igate.workflow.text import checked_text

Decision = Literal["keep", "discard", "withdraw", "reconfirm"]


def judge(
    access: Access,
    names: Iterable[str],
    decision: Decision,
    reason: str = "",
    note: str = "",
    *,
    seen_run: int | None = None,
    seen_verdict: int | None = None,
) -> list[Verdict]:
    """Give one verdict on each SSV. The owner's settles a disagreement only if the owner has seen it.

    "reconfirm" gives again, in the user's own name, what stood before the target, direction or data changed.
    """
    note = checked_text(note, "The note", required=False)
    if decision == "discard" and reason not in REASONS:
        raise InputError(f"Choose a reason for discarding: {quoted(REASONS, 'or')}.")
    state = _locked_review(access, seen_run)
    cases = _cases(state, names)
    if decision != "reconfirm":
        reason = reason if decision == "discard" else ""
        return [_add(access, state, case, decision, reason, note, seen_verdict) for case in cases]
    return [
        _add(access, state, case, earlier.decision, earlier.reason, note or earlier.note, seen_verdict)
        for case in cases
        if (earlier := case.to_reconfirm)
    ]


def move_bands(
    access: Access,
    name: str,
    ranges: Ranges | None,
    *,
    seen_run: int | None = None,
    seen_edit: int | None = None,
) -> BandEdit:
    """None puts the computed bands back. `seen_edit` is the latest edit that the user saw, or 0."""
    state = _locked_review(access, seen_run)
    case = state.case(name)
    if case.edits and seen_edit not in (None, case.last_edit):
        raise Conflict(
            f"{case.edits[-1].author.name} changed these bands while you were editing, to "
            f"{both_ranges(case.suspect, state.run.units)}. Save again to use yours instead."
        )
    bands = ranges and RANGES.dump_python(_checked(access, state, case, ranges), mode="json")
    edit = BandEdit(item_id=access.item.id, run=state.run, name=case.name, author=access.user, bands=bands)
    access.db.add(edit)
    change = f"{'moved' if bands else 'reset'} the bands of {case.name}"
    access.record(f"{change} to {both_ranges(case.as_edited(edit), state.run.units)}", case.name)
    return edit


def _locked_review(access: Access, seen_run: int | None) -> Review:
    access.lock()
    run = runs.require_current(access)
    if seen_run not in (None, run.id) and access.child(Run, seen_run or 0).basis != run.basis:
        raise Conflict(
            "The target, its direction or the data has changed since you opened this page, so that was not "
            "saved. Look at the new result first."
        )
    return review.of_run(access.db, run)


def _cases(state: Review, names: Iterable[str]) -> list[Case]:
    cases = {case.name: case for case in map(state.case, names)}
    if not cases:
        raise InputError("Tick at least one suspect first.")
    return list(cases.values())


def _add(
    access: Access, state: Review, case: Case, decision: str, reason: str, note: str, seen: int | None
) -> Verdict:
    if decision == "keep" and case.computed.label == "untested":
        raise InputError(f"“{case.name}” could not be tested, so it can't be kept. {case.computed.reason}")
    informed = seen is None or all(v.id <= seen or v.author_id == access.user.id for v in case.verdicts)
    verdict = Verdict(
        item_id=access.item.id,
        run=state.run,
        name=case.name,
        tag=runs.tag_of(case.name),
        author=access.user,
        decision=decision,
        reason=reason,
        note=note,
        settles=access.is_owner and informed,
    )
    access.db.add(verdict)
    access.record(decided(decision, reason, case.name) + (f": {note}" if note else ""), case.name)
    return verdict


def _checked(access: Access, state: Review, case: Case, ranges: Ranges) -> Ranges:
    if case.computed.label == "untested":
        raise InputError(f"“{case.name}” could not be tested, so it has no bands.")
    if case.computed.kind == "number":
        return _checked_bands(ranges)
    if ranges.good_band or ranges.bad_band or not ranges.good_levels:
        raise InputError(
            f"“{case.name}” holds categories: choose at least one good level, and give no bands."
        )
    known = questions.levels(access, state.run.dataset, [case.name])[case.name]
    good, bad = (
        tuple(match_name(level, known, "level") for level in levels)
        for levels in (ranges.good_levels, ranges.bad_levels)
    )
    if both := sorted(set(good) & set(bad)):
        raise InputError(f"{quoted(both)} can't be both good and bad.")
    return replace(ranges, good_levels=good, bad_levels=bad)


def _checked_bands(ranges: Ranges) -> Ranges:
    good, bad = ranges.good_band, ranges.bad_band
    if good is None or ranges.good_levels or ranges.bad_levels:
        raise InputError("Give both ends of the good band.")
    for side, band in (("good", good), ("bad", bad)):
        if band and not (math.isfinite(band[0]) and math.isfinite(band[1]) and band[0] <= band[1]):
            raise InputError(f"The {side} band must run from a lower number to a higher one.")
    if bad and good[0] <= bad[1] and bad[0] <= good[1]:
        raise InputError("The good and the bad band must not overlap.")
    return ranges
