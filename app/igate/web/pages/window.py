"""The Validate step's first half: find the operating window and move its limits, on the screening rows."""

from typing import Any

from fastapi import APIRouter, Request, Response

from igate.charts import window as charts
from igate.errors import InputError
from igate.web.dependencies import Editing, Reviewing, Viewing
from igate.web.forms import Field, number, whole
from igate.web.limit_form import Typed, dials_of, limits_of, read_dials
from igate.web.rendering import page, redirect, status_of
from igate.workflow import questions, runs, validation, windows
from igate.workflow.access import Access, NotFound

router = APIRouter(prefix="/analyses/{item_id}/validate")


@router.get("")
def show_window(request: Request, access: Viewing) -> Response:
    return _page(request, access)


@router.post("/find")
def find(
    request: Request, access: Editing, max_limits: Field = "", coverage: Field = "", seen: Field = "0"
) -> Response:
    try:
        share = (number(coverage.removesuffix("%"), "The least coverage") or 0) / 100
        windows.start_finding(
            access, whole(max_limits, "The number of limits"), share, whole(seen, "The version")
        )
    except InputError as error:
        return _page(request, access, error, settings=(max_limits, coverage))
    return redirect(f"{access.item.url}/validate")


@router.post("/preview")
def preview(request: Request, access: Reviewing, fields: Typed) -> Response:
    now = windows.standing(access.db, runs.require_current(access))
    try:
        window, problem = windows.preview(access.db, now, limits_of(read_dials(now, fields))), None
    except InputError as error:
        window, problem = None, error
    return page(request, "validate/effect.html", now=now, window=window, problem=problem)


@router.post("/limits")
def save_limits(request: Request, access: Reviewing, fields: Typed) -> Response:
    now = windows.standing(access.db, runs.require_current(access))
    dials = read_dials(now, fields)
    try:
        windows.move(access, limits_of(dials), whole(fields.get("seen", "0"), "The version"))
    except InputError as error:
        return _page(request, access, error, dials=dials)
    if "onward" in fields:
        return redirect(f"{access.item.url}/validate/check")
    return redirect(f"{access.item.url}/validate", "The limits are saved.")


@router.post("/options/{place}")
def use_option(request: Request, access: Reviewing, place: int, seen: Field = "0") -> Response:
    window = windows.standing(access.db, runs.require_current(access)).window
    if window is None or not 0 <= place < len(window.trade_off):
        raise NotFound
    try:
        windows.move(access, window.trade_off[place].limits, whole(seen, "The version"))
    except InputError as error:
        return _page(request, access, error)
    return redirect(f"{access.item.url}/validate", "The window now has these limits.")


def _page(request: Request, access: Access, error: InputError | None = None, **typed: Any) -> Response:
    run = runs.current(access.db, access.item.id)
    if run is None:
        job = questions.latest_job(access)
        return page(request, "analysis/waiting.html", status_of(error), step="Validate", job=job)
    job, now = windows.latest_job(access), windows.standing(access.db, run)
    shown = {
        "dials": dials_of(now),
        "settings": (now.search.max_limits, f"{100 * now.search.min_coverage:g}"),
        "job": job,
        "looked": validation.looked(access.db, run),
        "history": [(version, windows.window_of(version)) for version in now.versions[:20]],
    }
    template = "validate/window.html" if now.versions else "validate/start.html"
    return page(request, template, status_of(error), now=now, charts=charts, problem=error, **shown | typed)
