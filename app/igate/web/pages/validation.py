"""The Validate step's second half: the recorded look at unseen rows, and what the gain is worth."""

from typing import Any

from fastapi import APIRouter, Request, Response, UploadFile

from igate.errors import InputError
from igate.store.datasets import Dataset
from igate.web.dependencies import Editing, Viewing
from igate.web.forms import Field, number, typed, whole
from igate.web.rendering import page, redirect, status_of
from igate.workflow import analysis_report, datasets, runs, validation, windows, worth
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses/{item_id}/validate")


@router.get("/check")
def show_check(request: Request, access: Viewing) -> Response:
    return _page(request, access)


@router.post("/check")
def look(request: Request, access: Editing, dataset: Field = "", seen: Field = "0") -> Response:
    try:
        second = access.child(Dataset, whole(dataset, "The file's number")) if dataset else None
        validation.start_looking(access, second, whole(seen, "The version"))
    except InputError as error:
        return _page(request, access, error)
    return redirect(f"{access.item.url}/validate/check")


@router.post("/file")
def upload(request: Request, access: Editing, file: UploadFile) -> Response:
    try:
        datasets.upload(access, validation.ROLE, file.filename, file.file)
    except InputError as error:
        return _page(request, access, error)
    return redirect(f"{access.item.url}/validate/check")


@router.post("/worth")
def give_worth(
    request: Request, access: Editing, value: Field = "", currency: Field = "", seen: Field = "0"
) -> Response:
    try:
        worth.give(access, number(value, "The value per unit"), currency, whole(seen, "The version"))
    except InputError as error:
        return _page(request, access, error, value=value, currency=currency)
    return redirect(f"{access.item.url}/validate/check", "The value is saved.")


def _page(request: Request, access: Access, error: InputError | None = None, **entered: Any) -> Response:
    db, run = access.db, runs.current(access.db, access.item.id)
    job, now = windows.latest_job(access), run and windows.standing(db, run)
    if not now or not now.versions:
        if error:
            raise error
        return redirect(f"{access.item.url}/validate")
    valuation, second = worth.latest(db, now.run), datasets.latest(db, access.item.id, validation.ROLE)
    last = validation.last_look(db, now.run)
    shown = {
        "handover": validation.recorded(db, now),
        "cautions": list(analysis_report.cautions(access, now.run)),
        "up_to_date": last and not validation.to_check(now).differs_from(validation.checked_by(last)),
        "last": last,
        "split": runs.screening_of(now.run).split,
        "job": job,
        "second": second,
        "valuation": valuation,
        "value": typed(valuation.per_unit if valuation else None),
        "currency": valuation.currency if valuation else "",
    }
    return page(request, "validate/check.html", status_of(error), now=now, problem=error, **shown | entered)
