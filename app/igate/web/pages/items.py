"""What analyses and fits have in common: history, title, sign-off, ownership and the bin."""

from typing import Any

from fastapi import APIRouter, Request, Response

from igate.errors import InputError
from igate.web.dependencies import (
    Db,
    Editing,
    Owning,
    OwningEvenBinned,
    OwningEvenSignedOff,
    SignedIn,
    Viewing,
)
from igate.web.forms import Field
from igate.web.pages.paging import PAGE_SIZE, Offset
from igate.web.rendering import page, redirect, status_of
from igate.workflow import inbox, items, review, runs, sharing
from igate.workflow.access import Access
from igate.workflow.paging import page_of

router = APIRouter()


@router.get("/items/{item_id}/history")
def history(request: Request, access: Viewing, offset: Offset = 0) -> Response:
    return page(request, "items/history.html", events=page_of(access.db, items.history(access), 100, offset))


@router.get("/items/{item_id}/manage")
def manage(request: Request, access: Editing) -> Response:
    return _manage_page(request, access)


@router.post("/items/{item_id}/rename")
def rename(request: Request, access: Editing, title: Field = "", seen_title: Field = "") -> Response:
    try:
        items.rename(access, title, seen_title or None)
    except InputError as error:
        return _manage_page(request, access, error, title=title)
    return redirect(f"/items/{access.item.id}/manage", "Renamed.")


@router.post("/items/{item_id}/sign-off")
def sign_off(request: Request, access: Owning, note: Field = "") -> Response:
    try:
        items.sign_off(access, note)
    except InputError as error:
        return _manage_page(request, access, error, note=note)
    return redirect(access.item.url, "Signed off. Nothing in it can change unless you reopen it.")


@router.post("/items/{item_id}/reopen")
def reopen(request: Request, access: OwningEvenSignedOff, reason: Field = "") -> Response:
    try:
        items.reopen(access, reason)
    except InputError as error:
        return _manage_page(request, access, error, reason=reason)
    return redirect(access.item.url, "Reopened. The history keeps the sign-off and your reason.")


@router.post("/items/{item_id}/hand-over")
def hand_over(request: Request, access: OwningEvenSignedOff, email: Field = "") -> Response:
    try:
        owner = sharing.hand_over(access, email)
    except InputError as error:
        return _manage_page(request, access, error, email=email)
    return redirect(access.item.url, f"{owner.name} is now the owner, and you are an editor.")


@router.post("/items/{item_id}/bin")
def move_to_bin(access: OwningEvenSignedOff) -> Response:
    items.move_to_bin(access)
    return redirect("/bin", f"“{access.item.title}” is in the bin.")


@router.get("/bin")
def show_bin(request: Request, db: Db, user: SignedIn, offset: Offset = 0) -> Response:
    return page(request, "home/bin.html", binned=page_of(db, items.binned(user), PAGE_SIZE, offset))


@router.post("/items/{item_id}/restore")
def restore(access: OwningEvenBinned) -> Response:
    items.restore(access)
    return redirect(access.item.url, "Restored from the bin, and shared as it was before.")


@router.post("/items/{item_id}/purge")
def purge(access: OwningEvenBinned) -> Response:
    items.purge(access)
    return redirect("/bin", "Deleted for good.")


def _manage_page(
    request: Request, access: Access, problem: InputError | None = None, **typed: Any
) -> Response:
    unfinished = access.db.scalars(inbox.of_item(access.item.id).filter_by(done_at=None)).all()
    run = runs.current(access.db, access.item.id)
    disputed = review.of_run(access.db, run).having("disputed") if run else []
    loose_ends = {"unfinished": unfinished, "disputed": disputed}
    return page(request, "items/manage.html", status_of(problem), problem=problem, **loose_ends, **typed)
