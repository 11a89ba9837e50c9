"""An expert's inbox, and saying that a review is done."""

from fastapi import APIRouter, Request, Response

from igate.errors import InputError
from igate.web.dependencies import Db, Reviewing, SignedIn
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.workflow import inbox

router = APIRouter()


@router.get("/inbox")
def show_inbox(request: Request, db: Db, user: SignedIn) -> Response:
    return page(
        request,
        "home/inbox.html",
        waiting=db.scalars(inbox.waiting(user)).all(),
        finished=inbox.lately_finished(db, user),
        asked=inbox.lately_asked(db, user),
    )


@router.get("/items/{item_id}/review-done")
def finish_form(request: Request, access: Reviewing) -> Response:
    asked = inbox.open_request(access)
    if asked is None:
        return redirect(access.item.url)
    return page(request, "items/review_done.html", asked=asked, answer="", problem=None)


@router.post("/items/{item_id}/review-done")
def finish(request: Request, access: Reviewing, answer: Field = "") -> Response:
    try:
        done = inbox.finish(access, answer)
    except InputError as error:
        return page(
            request, "items/review_done.html", status_of(error), asked=None, answer=answer, problem=error
        )
    return redirect("/inbox", f"Thank you. {done.asker.name} can now see that you have finished.")
