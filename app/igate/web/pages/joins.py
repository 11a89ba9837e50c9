"""Joining a second table to an analysis's data."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from pydantic import BaseModel

from igate.errors import InputError
from igate.store.datasets import Dataset
from igate.tables.joining import JoinOptions
from igate.web.dependencies import Editing
from igate.web.rendering import page, redirect, status_of
from igate.workflow import datasets, jobs, joins
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses/{item_id}/join")


class JoinForm(BaseModel):
    """The columns are those of the first and second table, whichever of them has the samples."""

    samples: Literal["first", "second"] = "second"
    method: Literal["time", "key", "both"] = "time"
    first_time: str = ""
    second_time: str = ""
    first_key: str = ""
    second_key: str = ""
    delay: str = ""
    window: str = ""
    statistics: list[str] = []

    def options(self) -> JoinOptions:
        way = -1 if self.samples == "second" else 1
        keys, times = (self.first_key, self.second_key)[::way], (self.first_time, self.second_time)[::way]
        if self.method != "time" and not all(keys):
            raise InputError("Choose the key's column in both tables.")
        by_key = () if self.method == "time" else keys
        by_time = () if self.method == "key" else (*times, self.delay.strip() or "0", self.window.strip())
        named = dict(zip(("key", "readings_key"), by_key, strict=False))
        named |= zip(("time", "readings_time", "delay", "window"), by_time, strict=False)
        return JoinOptions(
            **{name: text or None for name, text in named.items()}, statistics=("mean", *self.statistics)
        )


@router.get("")
def form(request: Request, access: Editing) -> Response:
    return _join_page(request, access)


@router.post("/table")
def upload(request: Request, access: Editing, file: UploadFile) -> Response:
    try:
        datasets.upload(access, joins.SECOND, file.filename, file.file)
    except InputError as error:
        return _join_page(request, access, problem=error)
    return redirect(f"{access.item.url}/join")


@router.post("")
def start(request: Request, access: Editing, typed: Annotated[JoinForm, Form()]) -> Response:
    try:
        joins.start(access, typed.options(), second_has_samples=typed.samples == "second")
    except InputError as error:
        return _join_page(request, access, typed, error)
    return redirect(f"{access.item.url}/join?started=1")


@router.post("/{dataset_id}/undo")
def undo(access: Editing, dataset_id: int) -> Response:
    joins.undo(access, access.child(Dataset, dataset_id))
    return redirect(f"{access.item.url}/data", "The join is undone.")


def _join_page(
    request: Request, access: Access, typed: JoinForm | None = None, problem: InputError | None = None
) -> Response:
    newest = datasets.latest(access.db, access.item.id, joins.SECOND)
    first, second = joins.sides(access)
    job = joins.last_try(access, first, second) if first and second else None
    if typed is None and first and second:
        typed = _as_tried(job) if job else _proposed(first, second)
    return page(
        request,
        "data/join.html",
        status_of(problem),
        first=first,
        second=second,
        newest=newest,
        job=job if job and (job.state != "done" or "started" in request.query_params) else None,
        typed=typed,
        problem=problem,
    )


def _proposed(first: Dataset, second: Dataset) -> JoinForm:
    """The shorter table has the samples. Join by time if both have one, else by a column that they share."""
    one, other = datasets.receipt_of(first), datasets.receipt_of(second)
    names = {column.name.casefold(): column.name for column in one.columns if column.kind != "time"}
    key = next((column.name for column in other.columns if column.name.casefold() in names), "")
    timed = all(any(column.kind == "time" for column in receipt.columns) for receipt in (one, other))
    return JoinForm(
        samples="second" if other.rows <= one.rows else "first",
        method="time" if timed else "key",
        first_key=names.get(key.casefold(), ""),
        second_key=key,
    )


def _as_tried(job: jobs.Job) -> JoinForm:
    recipe, options = job.params["recipe"], job.params["options"]
    own, other = ("second", "first") if recipe["samples"] == recipe["second"] else ("first", "second")
    typed = {
        "samples": own,
        "delay": options["delay"],
        "window": options["window"],
        "statistics": options["statistics"],
    }
    for name in ("key", "time"):
        typed |= {f"{own}_{name}": options[name], f"{other}_{name}": options[f"readings_{name}"]}
    typed["method"] = "time" if not options["key"] else "both" if JoinOptions(**options).by_time else "key"
    return JoinForm(**{name: value for name, value in typed.items() if value})
