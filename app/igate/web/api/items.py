"""What analyses and fits have in common: lists, title, history, sign-off and the bin."""

from datetime import datetime
from typing import Self

from fastapi import APIRouter
from pydantic import Field
from sqlalchemy import Select

from igate.store.people import User
from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import (
    Db,
    Editing,
    Owning,
    OwningEvenBinned,
    OwningEvenSignedOff,
    SignedIn,
    Viewing,
)
from igate.workflow import items
from igate.workflow.access import Access, open_items
from igate.workflow.paging import page_of

router = APIRouter(tags=["Items"])


class ItemOut(Stored):
    id: int
    kind: str = Field(description="analysis or fit")
    title: str
    url: str = Field(description="The path of its page")
    owner: PersonOut
    role: str = Field(description="Yours: viewer, reviewer, editor or owner")
    created_at: datetime
    updated_at: datetime
    signed_off_at: datetime | None
    binned_at: datetime | None

    @classmethod
    def of(cls, access: Access) -> Self:
        stored = {name: getattr(access.item, name) for name in ItemOut.model_fields if name != "role"}
        return cls.model_validate(stored | {"role": access.role.label})


class EventOut(Stored):
    id: int
    author: PersonOut
    text: str
    subject: str = Field(description="The variable concerned, or empty")
    created_at: datetime


class Renaming(Body):
    title: str
    seen_title: str | None = Field(
        None, description="If given, the answer is 409 unless it is still the title"
    )


class SignOff(Body):
    note: str = ""


class Reopening(Body):
    reason: str


@router.get("/analyses")
def list_analyses(db: Db, user: SignedIn, paging: Paging) -> Paged[ItemOut]:
    """The analyses that you can see, last changed first."""
    return _listed(db, user, paging, items.listed(user, "analysis"))


@router.get("/networks")
def list_network_fits(db: Db, user: SignedIn, paging: Paging) -> Paged[ItemOut]:
    """The network fits that you can see, last changed first."""
    return _listed(db, user, paging, items.listed(user, "fit"))


@router.get("/bin")
def list_the_bin(db: Db, user: SignedIn, paging: Paging) -> Paged[ItemOut]:
    return _listed(db, user, paging, items.binned(user))


@router.get("/items/{item_id}")
def get_item(access: Viewing) -> ItemOut:
    """An item is an analysis or a network fit."""
    return ItemOut.of(access)


@router.patch("/items/{item_id}")
def rename(access: Editing, body: Renaming) -> ItemOut:
    items.rename(access, body.title, body.seen_title)
    return ItemOut.of(access)


@router.get("/items/{item_id}/history")
def list_history(access: Viewing, paging: Paging) -> Paged[EventOut]:
    """Who changed what, newest first."""
    return paging.query(access.db, items.history(access), EventOut.model_validate)


@router.post("/items/{item_id}/sign-off")
def sign_off(access: Owning, body: SignOff | None = None) -> ItemOut:
    """Freeze the item. Reading, sharing, new reports and follow-up stay possible."""
    items.sign_off(access, body.note if body else "")
    return ItemOut.of(access)


@router.post("/items/{item_id}/reopen")
def reopen(access: OwningEvenSignedOff, body: Reopening) -> ItemOut:
    """Undo the sign-off. The history keeps the reason."""
    items.reopen(access, body.reason)
    return ItemOut.of(access)


@router.delete("/items/{item_id}")
def move_to_the_bin(access: OwningEvenSignedOff) -> ItemOut:
    items.move_to_bin(access)
    return ItemOut.of(access)


@router.post("/items/{item_id}/restore")
def restore_from_the_bin(access: OwningEvenBinned) -> ItemOut:
    items.restore(access)
    return ItemOut.of(access)


@router.delete("/bin/{item_id}", status_code=204)
def delete_for_good(access: OwningEvenBinned) -> None:
    """Remove an item that is in the bin, with its data, comments, history and reports."""
    items.purge(access)


def _listed(db: Db, user: User, paging: Paging, query: Select) -> Paged[ItemOut]:
    found = page_of(db, query, paging.limit, paging.offset)
    return paging.paged([ItemOut.of(access) for access in open_items(db, user, found.items)], found.total)
