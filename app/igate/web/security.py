"""What every request passes before its route: the cross-site check and the limits on its body."""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from igate.web.addresses import is_secure, origin
from igate.web.dependencies import READING_METHODS
from igate.web.errors import respond_to
from igate.web.sessions import NotSignedIn, identify
from igate.workflow.access import Forbidden

FORM_LIMIT_MB = 4
_MB = 1024 * 1024

# Plotly sets styles inline, and draws its downloadable picture through data: and blob: addresses.
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_secure(Request(scope)):
                    headers["strict-transport-security"] = "max-age=31536000"
            await send(message)

        await self.app(scope, receive, send_with_headers)


class RequestGuard:
    """FastAPI reads a body before it asks who sent it, so uploads are vetted here."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        try:
            _refuse_cross_site(request)
            limit_mb = await _limit_mb(request)
        except (Forbidden, NotSignedIn, HTTPException) as refusal:
            response = await run_in_threadpool(respond_to, request, refusal)
            return await response(scope, receive, send)
        return await self.app(scope, _limited(receive, limit_mb), send)


def _refuse_cross_site(request: Request) -> None:
    """Browsers say where a change comes from. One that doesn't say is a script's, not a forgery."""
    if request.method in READING_METHODS:
        return
    if site := request.headers.get("sec-fetch-site"):
        ours = site in ("same-origin", "none")
    elif sender := request.headers.get("origin"):
        ours = sender.partition("://")[2] in (request.headers.get("host"), urlsplit(origin(request)).netloc)
    else:
        ours = True
    if not ours:
        raise Forbidden("That request came from another site, so it was refused.")


async def _limit_mb(request: Request) -> int:
    limit_mb = FORM_LIMIT_MB
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        await run_in_threadpool(_require_user, request)
        limit_mb = request.app.state.settings.max_upload_mb
    if int(request.headers.get("content-length", 0)) > limit_mb * _MB:
        raise _too_large(limit_mb)
    return limit_mb


def _require_user(request: Request) -> None:
    with request.app.state.database.session() as db:
        if identify(request, db) is None:
            raise NotSignedIn


def _limited(receive: Receive, limit_mb: int) -> Receive:
    """A body sent in chunks states no length. Starlette's own limit would answer in bare text."""
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit_mb * _MB:
            raise _too_large(limit_mb)
        return message

    return receive_within_limit


def _too_large(limit_mb: int) -> HTTPException:
    return HTTPException(
        413, f"That is larger than this server's limit of {limit_mb:,} MB. Nothing was stored."
    )
