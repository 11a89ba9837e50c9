"""Every refusal and failure, in plain words: as a page, as a notice for htmx, or as JSON for the API."""

from urllib.parse import urlencode, urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from igate.errors import InputError
from igate.web.addresses import API, is_api
from igate.web.dependencies import InBin
from igate.web.rendering import is_fragment, is_htmx, page, redirect, status_of
from igate.web.sessions import NotSignedIn, identify
from igate.workflow.access import Forbidden, NotFound
from igate.workflow.text import storable

_STATUSES: dict[type[Exception], int] = {NotSignedIn: 401, Forbidden: 403, NotFound: 404, InBin: 410}
_TITLES = {
    401: "Please sign in again",
    403: "You can't do that",
    404: "There is nothing here",
    405: "There is nothing to show",
    409: "That wasn't saved",
    410: "This is in the bin",
    413: "That is too large",
    500: "Something went wrong",
}
_PROSE = ("answer", "comment", "message", "note", "reason", "text", "title")
_FAILURE = "The fault is the server's, and nothing was changed. Try again, or tell your administrator."
_FORM_ONLY = "This address only receives a form. Opening it again has changed nothing."
_NOT_JSON = "The body must be a JSON object, sent with the header “Content-Type: application/json”."
_SIGNED_OUT = (
    "You have been signed out. Sign in in a new tab, then try again here: what you typed is still there."
)


def install(app: FastAPI) -> None:
    for kind in (*_STATUSES, InputError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond_to)


def respond_to(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    if is_api(request):
        if isinstance(error, HTTPException) and status in (404, 405):
            message = f"The API has no route {request.method} {request.url.path}. {API}/docs lists them all."
        response: Response = JSONResponse({"detail": storable(message)}, status)
        if status == 401:
            response.headers["www-authenticate"] = "Bearer"
    elif status == 401 and request.method == "GET":
        return _to_sign_in(request)
    else:
        message = {401: _SIGNED_OUT, 405: _FORM_ONLY}.get(status, message)
        response = _error_page(request, error, status, message)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _explain(error: Exception) -> tuple[int, str]:
    if type(error) in _STATUSES:
        return _STATUSES[type(error)], str(error)
    if isinstance(error, InputError):
        return status_of(error), str(error)
    if isinstance(error, HTTPException):
        return error.status_code, str(NotFound()) if error.detail == "Not Found" else error.detail
    if isinstance(error, RequestValidationError):
        problems = error.errors()
        if any(problem["loc"][0] == "path" for problem in problems):
            return 404, str(NotFound())
        if problems[0]["type"] == "json_invalid" or tuple(problems[0]["loc"]) == ("body",):
            return 422, _NOT_JSON
        named = (f"{'.'.join(map(str, p['loc'][1:])) or p['loc'][0]}: {p['msg']}." for p in problems[:5])
        return 422, " ".join(named)
    return 500, _FAILURE


def _to_sign_in(request: Request) -> Response:
    wanted = urlsplit(
        request.headers.get("hx-current-url", "/") if is_fragment(request) else str(request.url)
    )
    path = wanted.path + (f"?{wanted.query}" if wanted.query else "")
    url = "/sign-in" if path == "/" else f"/sign-in?{urlencode({'next': path})}"
    return Response(status_code=401, headers={"hx-redirect": url}) if is_htmx(request) else redirect(url)


def _error_page(request: Request, error: Exception, status: int, message: str) -> Response:
    # The request's session has been rolled back, so its rows can't be read any more.
    request.state.access = request.state.user = None
    context = {"title": _TITLES.get(status, "That didn't work"), "message": storable(message), "code": status}
    if is_fragment(request) or (is_htmx(request) and request.method != "GET"):
        response = page(request, "errors/notice.html", status, **context)
        # The notice must not replace the form, and with it what the user typed.
        response.headers.update({"hx-retarget": "#notices", "hx-reswap": "innerHTML", "hx-push-url": "false"})
        return response
    binned = error.item_id if isinstance(error, InBin) else None
    with request.app.state.database.session() as db:
        # The database may be what failed.
        request.state.user = identify(request, db) if status < 500 else None
        return page(request, "errors/page.html", status, binned=binned, typed=_typed(request), **context)


def _typed(request: Request) -> list[str]:
    """The prose of a refused form. After a sign-off or an unsharing, Back no longer leads to that form."""
    # Not `request.form()`, which would read a body that was refused unread.
    form = request._form or FormData()
    return [text for name, text in form.multi_items() if name in _PROSE and isinstance(text, str) and text]
