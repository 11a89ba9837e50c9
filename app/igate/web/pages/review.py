"""The Review step: the list with its bulk actions, and each suspect's own page."""

from typing import Annotated, Any, get_args

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from igate.charts import suspects as charts
from igate.errors import InputError
from igate.screening.results import Band
from igate.web.dependencies import Reviewing, Viewing
from igate.web.forms import number, typed
from igate.web.pages.analysis import suspect_url
from igate.web.rendering import page, redirect, status_of
from igate.words.numbers import counted
from igate.words.verdicts import decided
from igate.workflow import judging, knowledge, listing, questions, review, runs
from igate.workflow.access import Access, NotFound

router = APIRouter(prefix="/analyses/{item_id}")


class VerdictForm(BaseModel):
    names: list[str] = []
    action: str = ""
    """keep, withdraw, reconfirm, or the reason for discarding."""
    note: str = ""
    seen_run: int | None = None
    seen_verdict: int | None = None


class BandsForm(BaseModel):
    good_low: str = ""
    good_high: str = ""
    bad_low: str = ""
    bad_high: str = ""
    good_levels: list[str] = []
    bad_levels: list[str] = []
    reset: bool = False
    seen_run: int | None = None
    seen_edit: int | None = None

    def ranges(self) -> review.Ranges | None:
        if self.reset:
            return None
        good, bad = _band(self.good_low, self.good_high, "good"), _band(self.bad_low, self.bad_high, "bad")
        return review.Ranges(good, bad, tuple(self.good_levels), tuple(self.bad_levels))


@router.get("/review")
def show_review(request: Request, access: Viewing) -> Response:
    if runs.current(access.db, access.item.id) is None:
        return page(request, "analysis/waiting.html", step="Review", job=questions.latest_job(access))
    return page(request, "analysis/review.html", **_list(access))


@router.post("/review")
def judge_many(request: Request, access: Reviewing, form: Annotated[VerdictForm, Form()]) -> Response:
    try:
        message = _judge(access, form)
    except InputError as error:
        return page(request, "analysis/review.html", status_of(error), **_list(access, form, error))
    return redirect(f"{access.item.url}/review", message)


@router.get("/suspect")
def show_suspect(request: Request, access: Viewing, name: str = "") -> Response:
    return page(request, "analysis/suspect.html", **_suspect(access, name))


@router.post("/suspect/verdict")
def judge_one(
    request: Request, access: Reviewing, name: str, form: Annotated[VerdictForm, Form()]
) -> Response:
    try:
        message = _judge(access, form)
    except InputError as error:
        context = _suspect(access, name) | {"verdict_form": form, "verdict_problem": error}
        return page(request, "analysis/suspect.html", status_of(error), **context)
    if form.action == "withdraw":
        return redirect(suspect_url(access.item.id, name), message)
    state = review.of_run(access.db, runs.require_current(access))
    following = listing.next_to_judge(state, access.user.id, name)
    return redirect(
        suspect_url(access.item.id, following.name) if following else f"{access.item.url}/review", message
    )


@router.post("/suspect/bands")
def move_bands(
    request: Request, access: Reviewing, name: str, form: Annotated[BandsForm, Form()]
) -> Response:
    try:
        judging.move_bands(access, name, form.ranges(), seen_run=form.seen_run, seen_edit=form.seen_edit)
    except InputError as error:
        context = _suspect(access, name) | {"bands_form": form, "bands_problem": error}
        return page(request, "analysis/suspect.html", status_of(error), **context)
    return redirect(suspect_url(access.item.id, name), "The bands were saved.")


def _judge(access: Access, form: VerdictForm) -> str:
    decision: judging.Decision = next(
        (choice for choice in get_args(judging.Decision) if choice == form.action), "discard"
    )
    given = judging.judge(
        access,
        form.names,
        decision,
        form.action,
        form.note,
        seen_run=form.seen_run,
        seen_verdict=form.seen_verdict,
    )
    if decision == "reconfirm":
        return f"You reconfirmed {counted(len(given), 'verdict')}."
    what = given[0].name if len(given) == 1 else counted(len(given), "suspect")
    return f"You {decided(decision, form.action, what, whose='your')}."


def _list(
    access: Access, form: VerdictForm | None = None, problem: InputError | None = None
) -> dict[str, Any]:
    state = review.of_run(access.db, runs.require_current(access))
    return {
        "review": state,
        "sections": listing.sections(state),
        "first": listing.next_to_judge(state, access.user.id),
        "elsewhere": knowledge.last_said_elsewhere(access, state.run),
        "outdated": runs.outdated(access.db, state.run),
        "verdict_form": form or VerdictForm(),
        "verdict_problem": problem,
    }


def _suspect(access: Access, name: str) -> dict[str, Any]:
    try:
        state = review.of_run(access.db, runs.require_current(access))
        case = state.case(name)
    except InputError as error:
        raise NotFound(str(error)) from None
    suspect, run = case.suspect, state.run
    ends = [typed(end) for band in (suspect.good_band, suspect.bad_band) for end in band or (None, None)]
    bands = BandsForm(good_low=ends[0], good_high=ends[1], bad_low=ends[2], bad_high=ends[3])
    bands.good_levels, bands.bad_levels = list(suspect.good_levels), list(suspect.bad_levels)
    editable_levels = access.can_review and suspect.kind != "number" and suspect.label != "untested"
    return {
        "review": state,
        "case": case,
        "profile": runs.profiles(access.db, run, [case.computed]).get(case.name),
        "charts": charts,
        "around": listing.neighbours(state, case.name),
        "elsewhere": knowledge.said_elsewhere(access, case.name),
        "levels": questions.levels(access, run.dataset, [case.name]).get(case.name, [])
        if editable_levels
        else [],
        "verdict_form": VerdictForm(),
        "verdict_problem": None,
        "bands_form": bands,
        "bands_problem": None,
    }


def _band(low: str, high: str, side: str) -> Band | None:
    start, end = (number(text, f"Each end of the {side} band") for text in (low, high))
    if start is None and end is None:
        return None
    if start is None or end is None:
        raise InputError(f"Give both ends of the {side} band.")
    return start, end
