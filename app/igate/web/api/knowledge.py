"""Search, and the verdicts on a variable, across all that you can see."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter

from igate.web.api.comments import CommentOut
from igate.web.api.models import Stored
from igate.web.api.paging import Paged, Paging
from igate.web.api.review import VerdictOut
from igate.web.dependencies import Db, SignedIn
from igate.workflow import knowledge

router = APIRouter(tags=["Knowledge"])


class FoundItem(Stored):
    id: int
    kind: str
    title: str


class FoundComment(CommentOut):
    item_id: int


_DESCRIBE: dict[knowledge.Kind, Callable[[Any], Any]] = {
    "items": FoundItem.model_validate,
    "variables": str,
    "comments": FoundComment.model_validate,
    "verdicts": VerdictOut.model_validate,
}


@router.get("/search/{kind}")
def search(
    db: Db, user: SignedIn, paging: Paging, kind: knowledge.Kind, q: str = ""
) -> Paged[FoundItem | FoundComment | VerdictOut | str]:
    """What holds every word of `q`, in any letter case."""
    return paging.query(db, knowledge.searches(user, q)[kind], _DESCRIBE[kind])


@router.get("/verdicts")
def list_verdicts_on_a_variable(db: Db, user: SignedIn, paging: Paging, name: str = "") -> Paged[VerdictOut]:
    """Newest first. Letter case and spacing in the name don't matter."""
    return paging.query(db, knowledge.verdicts_on(user, name), VerdictOut.model_validate)
