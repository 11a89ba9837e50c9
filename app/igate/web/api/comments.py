"""Comments on an item, or on one of its variables."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import Field

from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Reviewing, Viewing
from igate.workflow import comments

router = APIRouter(prefix="/items/{item_id}/comments", tags=["Comments"])


class NewComment(Body):
    text: str
    subject: str = Field("", description="A variable's exact name, or empty for the item as a whole")


class CommentOut(Stored):
    id: int
    subject: str
    author: PersonOut
    text: str
    created_at: datetime


@router.get("")
def list_comments(access: Viewing, paging: Paging, subject: str | None = None) -> Paged[CommentOut]:
    """Oldest first. Without `subject`, the comments of every thread."""
    return paging.query(access.db, comments.listed(access.item.id, subject), CommentOut.model_validate)


@router.post("", status_code=201)
def add_a_comment(access: Reviewing, body: NewComment) -> CommentOut:
    return CommentOut.model_validate(comments.add(access, body.subject, body.text))
