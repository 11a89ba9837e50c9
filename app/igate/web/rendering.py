"""How views answer: with a page, or by sending the browser on with a message for the next page."""

from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy.orm import object_session

from igate.errors import InputError
from igate.reports.templating import environment
from igate.web.addresses import local_path
from igate.web.assets import static
from igate.workflow import comments, inbox, reports
from igate.workflow.access import Conflict, Role
from igate.workflow.passwords import Throttled

_MESSAGE = "igate_message"
_LONGEST_MESSAGE = 300

# The macros that several features' pages share fetch their own rows.
environment.globals.update(
    static=static,
    Role=Role,
    thread_of=comments.thread,
    reports_of=reports.of_item,
    open_request=inbox.open_request,
    review_path=inbox.review_path,
    count_waiting=inbox.count_waiting,
)


def page(request: Request, template: str, status: int = 200, **context: Any) -> Response:
    """Templates also get `request`, `user`, `flash` and, on an item's routes, `access` and `item`.

    With a status of 400 or more, whatever the request changed is rolled back.
    """
    request.state.refused = status >= 400
    user, access = getattr(request.state, "user", None), getattr(request.state, "access", None)
    flash = "" if is_fragment(request) else unquote(request.cookies.get(_MESSAGE, ""))
    common = {"request": request, "user": user, "db": user and object_session(user), "flash": flash}
    if access:
        common |= {"access": access, "item": access.item}
    response = HTMLResponse(environment.get_template(template).render(common | context), status)
    if flash:
        response.delete_cookie(_MESSAGE)
    return response


def redirect(url: str, message: str | None = None) -> Response:
    """Go to a path of this site. Any other address leads home, so `url` may come from the request."""
    response = RedirectResponse(local_path(url), 303)
    if message:
        response.set_cookie(_MESSAGE, quote(message[:_LONGEST_MESSAGE], safe=""), max_age=60, httponly=True)
    return response


def is_fragment(request: Request) -> bool:
    """Whether htmx asked for a part of the page that is open. A boosted link or form gets a whole page."""
    return is_htmx(request) and "hx-boosted" not in request.headers


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def status_of(error: InputError | None) -> int:
    """The status of a form that is shown with this error, if there is one."""
    if error is None:
        return 200
    return 409 if isinstance(error, Conflict) else 429 if isinstance(error, Throttled) else 422
