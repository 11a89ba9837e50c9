"""Sharing, and asking experts to review."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from igate.web.addresses import origin
from igate.web.api.items import ItemOut
from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Db, Owning, OwningEvenSignedOff, Reviewing, SignedIn, Viewing
from igate.workflow import inbox, sharing
from igate.workflow.access import Access, Role, open_item

router = APIRouter(tags=["Sharing and review requests"])

RoleName = Literal["viewer", "reviewer", "editor"]


class Address(Body):
    email: str


class Recipient(Address):
    confirmed: bool = Field(False, description="Needed for a guest whom another member invited")


class NewShare(Recipient):
    role: RoleName


class Everyone(Body):
    role: RoleName | None = Field(description="null makes the item private to the people named")


class NewRequest(Recipient):
    message: str = ""


class Answer(Body):
    answer: str = ""


class ShareOut(BaseModel):
    person: PersonOut
    role: str


class SharesOut(BaseModel):
    everyone: str | None = Field(description="The role of every member who is signed in")
    people: list[ShareOut]
    invitation: str | None = Field(description="A one-time link, when you have just shared with someone new")


class RequestOut(Stored):
    id: int
    item_id: int
    expert: PersonOut
    asker: PersonOut
    message: str
    created_at: datetime
    done_at: datetime | None
    answer: str
    link: str | None = Field(None, description="When you have just asked: the link to send to the expert")


@router.get("/me")
def get_your_account(user: SignedIn) -> PersonOut:
    """The holder of the token."""
    return PersonOut.model_validate(user)


@router.get("/items/{item_id}/shares")
def list_shares(access: OwningEvenSignedOff) -> SharesOut:
    return _shares(access)


@router.post("/items/{item_id}/shares")
def share(request: Request, access: OwningEvenSignedOff, body: NewShare) -> SharesOut:
    """Set one person's role. Someone with no account is invited as a guest."""
    _, invitation = sharing.share(access, body.email, sharing.role_named(body.role), body.confirmed)
    return _shares(access, invitation and origin(request) + invitation)


@router.put("/items/{item_id}/shares/everyone")
def share_with_everyone(access: OwningEvenSignedOff, body: Everyone) -> SharesOut:
    sharing.share_with_everyone(access, sharing.role_named(body.role) if body.role else None)
    return _shares(access)


@router.delete("/items/{item_id}/shares/{user_id}")
def stop_sharing(access: OwningEvenSignedOff, user_id: int) -> SharesOut:
    sharing.unshare(access, user_id)
    return _shares(access)


@router.put("/items/{item_id}/owner")
def hand_over(access: OwningEvenSignedOff, body: Address) -> ItemOut:
    """Make another member the owner. You stay on as an editor."""
    sharing.hand_over(access, body.email)
    return ItemOut.of(open_item(access.db, access.user, access.item.id))


@router.get("/items/{item_id}/review-requests")
def list_review_requests(access: Viewing, paging: Paging) -> Paged[RequestOut]:
    return paging.query(access.db, inbox.of_item(access.item.id), RequestOut.model_validate)


@router.post("/items/{item_id}/review-requests", status_code=201)
def ask_for_a_review(request: Request, access: Owning, body: NewRequest) -> RequestOut:
    """Make the expert a reviewer, and put the request in their inbox."""
    asked, path = inbox.ask(access, body.email, body.message, body.confirmed)
    return RequestOut.model_validate(asked).model_copy(update={"link": origin(request) + path})


@router.post("/items/{item_id}/review-done")
def finish_a_review(access: Reviewing, body: Answer | None = None) -> RequestOut:
    return RequestOut.model_validate(inbox.finish(access, body.answer if body else ""))


@router.get("/inbox")
def list_the_inbox(db: Db, user: SignedIn, paging: Paging) -> Paged[RequestOut]:
    """The reviews that wait for you, oldest first."""
    return paging.query(db, inbox.waiting(user), RequestOut.model_validate)


def _shares(access: Access, invitation: str | None = None) -> SharesOut:
    everyone = access.item.everyone_role
    people = [
        ShareOut(person=PersonOut.model_validate(share.user), role=Role(share.role).label)
        for share in sharing.shares(access)
    ]
    return SharesOut(
        everyone=Role(everyone).label if everyone else None, people=people, invitation=invitation
    )
