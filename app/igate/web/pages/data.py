"""The Data step: starting an analysis, and seeing what was read."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile

from igate.errors import InputError
from igate.examples.plants import EXAMPLES
from igate.tables import ReadOptions
from igate.web.dependencies import Db, Editing, SignedIn, Viewing
from igate.web.forms import Field
from igate.web.pages.paging import Offset
from igate.web.rendering import page, redirect, status_of
from igate.workflow import data_sheet, datasets, items, joins, new_analyses
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses")

Upload = Annotated[UploadFile, File()]


@router.get("/new")
def new(request: Request, user: SignedIn) -> Response:
    items.require_member(user)
    return page(request, "data/new.html", examples=EXAMPLES, title="", problem=None)


@router.post("/new")
def create(request: Request, db: Db, user: SignedIn, file: Upload, title: Field = "") -> Response:
    try:
        access, _ = new_analyses.from_file(db, user, title, file.filename, file.file, ReadOptions())
    except InputError as error:
        return page(request, "data/new.html", status_of(error), examples=EXAMPLES, title=title, problem=error)
    return redirect(f"{access.item.url}/data")


@router.post("/examples/{key}")
def open_example(db: Db, user: SignedIn, key: str) -> Response:
    access, _ = new_analyses.from_example(db, user, key)
    return redirect(f"{access.item.url}/data")


@router.get("/{item_id}/data")
def data(request: Request, access: Viewing, find: str = "", offset: Offset = 0) -> Response:
    return _data_page(request, access, find, offset)


@router.post("/{item_id}/data")
def replace(request: Request, access: Editing, file: Upload) -> Response:
    try:
        datasets.upload(access, "data", file.filename, file.file)
    except InputError as error:
        return _data_page(request, access, problem=error)
    return redirect(f"{access.item.url}/data")


def _data_page(
    request: Request, access: Access, find: str = "", offset: int = 0, problem: InputError | None = None
) -> Response:
    newest = datasets.latest(access.db, access.item.id, "data")
    dataset = datasets.current(access.db, access.item.id, "data")
    return page(
        request,
        "data/data.html",
        status_of(problem),
        dataset=dataset,
        newest=newest,
        sheet=dataset and data_sheet.of_dataset(dataset, find, offset),
        matching=dataset and joins.matching_of(dataset),
        find=find,
        problem=problem,
    )
