"""The page of all an item's comments, and adding to a thread in place."""

from fastapi import APIRouter, Request, Response

from igate.errors import InputError
from igate.web.dependencies import Reviewing, Viewing
from igate.web.forms import Field
from igate.web.rendering import is_fragment, page, redirect, status_of
from igate.workflow import comments

router = APIRouter()


@router.get("/items/{item_id}/comments")
def discussion(request: Request, _: Viewing) -> Response:
    return page(request, "items/discussion.html", subject="", draft="", problem=None)


@router.post("/items/{item_id}/comments")
def add_comment(request: Request, access: Reviewing, text: Field = "", subject: Field = "") -> Response:
    template = "items/thread.html" if is_fragment(request) else "items/discussion.html"
    try:
        comments.add(access, subject, text)
    except InputError as error:
        return page(request, template, status_of(error), subject=subject, draft=text, problem=error)
    if is_fragment(request):
        return page(request, template, subject=subject, draft="", problem=None)
    return redirect(f"/items/{access.item.id}/comments", "Your comment was added.")
