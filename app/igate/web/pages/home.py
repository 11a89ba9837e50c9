"""The home page: where to start, what waits for review, and past work."""

from fastapi import APIRouter, Request, Response

from igate.examples.plants import EXAMPLES
from igate.web.dependencies import Db, SignedIn
from igate.web.pages.paging import PAGE_SIZE, Offset
from igate.web.rendering import page
from igate.workflow import inbox, items, reports
from igate.workflow.paging import page_of

router = APIRouter()


@router.get("/")
def home(
    request: Request, db: Db, user: SignedIn, show: items.Selection = "all", offset: Offset = 0
) -> Response:
    listed = page_of(db, items.selected(user, show), PAGE_SIZE, offset)
    return page(
        request,
        "home/home.html",
        listed=listed,
        show=show,
        reports=reports.of_items(db, (item.id for item in listed.items)),
        waiting=db.scalars(inbox.waiting(user).limit(3)).all(),
        examples=EXAMPLES,
    )
