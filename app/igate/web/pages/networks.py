"""Starting a network fit: the list, the uploads and the examples, and changes to the files."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from igate.errors import InputError
from igate.examples.networks import EXAMPLES
from igate.store import blobs
from igate.store.people import User
from igate.web.dependencies import Db, Editing, SignedIn, Viewing
from igate.web.downloads import download
from igate.web.forms import Field, whole
from igate.web.pages.network_setup import setup_page
from igate.web.pages.paging import PAGE_SIZE, Offset
from igate.web.rendering import page, redirect, status_of
from igate.workflow import items
from igate.workflow.networks import data
from igate.workflow.networks.data import FileRole
from igate.workflow.paging import page_of

router = APIRouter(prefix="/networks")


Upload = UploadFile | None


def uploaded(**files: Upload) -> data.Uploads:
    return {role: (file.filename, file.file) for role in data.ROLES if (file := files.get(role))}


@router.get("")
def list_fits(request: Request, db: Db, user: SignedIn, offset: Offset = 0) -> Response:
    return _start_page(request, db, user, offset)


@router.post("")
def upload_network(
    request: Request, db: Db, user: SignedIn, file: Upload = None, nodes: Upload = None, pairs: Upload = None
) -> Response:
    try:
        access = data.create(db, user, data.stage(db, uploaded(edges=file, nodes=nodes, pairs=pairs)))
    except InputError as error:
        return _start_page(request, db, user, problem=error)
    return redirect(f"{access.item.url}/setup")


@router.post("/examples/{key}")
def open_example(db: Db, user: SignedIn, key: str) -> Response:
    return redirect(f"{data.create_example(db, user, key).item.url}/setup")


@router.post("/{item_id}/files")
def add_file(
    request: Request, access: Editing, role: Annotated[FileRole, Form()], file: Upload = None
) -> Response:
    try:
        data.add_files(access, data.stage(access.db, uploaded(**{role: file})))
    except InputError as error:
        return setup_page(request, access, problem=error)
    return redirect(f"{access.item.url}/setup")


@router.get("/{item_id}/files/{role}")
def download_file(access: Viewing, role: FileRole) -> Response:
    """The file exactly as it was uploaded."""
    file = data.file_of(data.current(access), role)
    return download(blobs.chunks(access.db, file.blob_id), file.name)


@router.post("/{item_id}/files/{role}/remove")
def remove_file(access: Editing, role: FileRole) -> Response:
    data.remove_file(access, role)
    return redirect(f"{access.item.url}/setup")


@router.post("/{item_id}/files/{role}/answer")
def answer(access: Editing, role: FileRole, value: Field = "") -> Response:
    data.answer(access, role, value)
    return redirect(f"{access.item.url}/setup")


@router.post("/{item_id}/files/{role}/reading")
def change_reading(
    request: Request,
    access: Editing,
    role: FileRole,
    sheet: Field = "",
    header_row: Field = "",
    encoding: Field = "",
    separator: Field = "",
    keep_codes: Field = "",
) -> Response:
    try:
        row = whole(header_row, "The header row") if header_row.strip() else None
        typed = {"sheet": sheet, "encoding": encoding, "separator": separator}
        named = {name: text.strip() or None for name, text in typed.items()}
        data.read_again(access, role, {**named, "header_row": row, "keep_codes": bool(keep_codes)})
    except InputError as error:
        return setup_page(request, access, problem=error)
    return redirect(f"{access.item.url}/setup")


def _start_page(
    request: Request, db: Db, user: User, offset: int = 0, problem: InputError | None = None
) -> Response:
    listed = page_of(db, items.listed(user, "fit"), PAGE_SIZE, offset)
    return page(
        request, "networks/start.html", status_of(problem), listed=listed, examples=EXAMPLES, problem=problem
    )
