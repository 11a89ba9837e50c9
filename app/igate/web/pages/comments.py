"""Adding to a thread of comments, in place."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from igate.errors import InputError
from igate.web.dependencies import Reviewing
from igate.web.rendering import is_fragment, page, redirect, status_of
from igate.workflow import comments

router = APIRouter()
Field = Annotated[str, Form()]


@router.post("/items/{item_id}/comments")
def add_comment(request: Request, access: Reviewing, text: Field = "", subject: Field = "") -> Response:
    try:
        comments.add(access, subject, text)
    except InputError as error:
        template = "items/thread.html" if is_fragment(request) else "items/discussion.html"
        return page(request, template, status_of(error), subject=subject, draft=text, problem=error)
    if is_fragment(request):
        return page(request, "items/thread.html", subject=subject, draft="", problem=None)
    return redirect(f"/items/{access.item.id}/comments", "Your comment was added.")
