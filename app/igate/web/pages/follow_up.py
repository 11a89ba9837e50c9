"""Follow-up: a later period against the analysis's window."""

from fastapi import APIRouter, Request, Response, UploadFile

from igate.charts import window as charts
from igate.errors import InputError
from igate.store.datasets import Dataset
from igate.store.windows import FollowUpResult
from igate.tables import ReadOptions
from igate.web.dependencies import EditingEvenSignedOff, Viewing
from igate.web.forms import Field, whole
from igate.web.rendering import page, redirect, status_of
from igate.workflow import datasets, follow_up, runs, windows
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses/{item_id}/follow-up")
_LISTED = 36


@router.get("")
def show_follow_up(request: Request, access: Viewing, result: int | None = None) -> Response:
    return _page(request, access, chosen=None if result is None else access.child(FollowUpResult, result))


@router.post("/file")
def upload(request: Request, access: EditingEvenSignedOff, file: UploadFile) -> Response:
    try:
        follow_up.upload(access, file.filename, file.file, ReadOptions())
    except InputError as error:
        return _page(request, access, error)
    return redirect(f"{access.item.url}/follow-up")


@router.post("")
def compare(request: Request, access: EditingEvenSignedOff, dataset: Field = "") -> Response:
    try:
        follow_up.start(access, access.child(Dataset, whole(dataset, "The file's number")))
    except InputError as error:
        return _page(request, access, error)
    return redirect(f"{access.item.url}/follow-up")


def _page(
    request: Request, access: Access, error: InputError | None = None, chosen: FollowUpResult | None = None
) -> Response:
    db, run = access.db, runs.current(access.db, access.item.id)
    newest, job = datasets.latest(db, access.item.id, follow_up.ROLE), follow_up.latest_job(access)
    stored = db.scalars(follow_up.of_item(access.item.id).limit(_LISTED)).all()
    chosen = chosen or next(iter(stored), None)
    return page(
        request,
        "validate/follow_up.html",
        status_of(error),
        problem=error,
        window=run and windows.standing(db, run).window,
        newest=newest,
        job=job,
        listed=[(each, follow_up.result_of(each), windows.wording(each.run)) for each in stored],
        shown=chosen and (chosen, follow_up.result_of(chosen), windows.wording(chosen.run)),
        charts=charts,
    )
