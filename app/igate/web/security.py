"""What keeps other sites out: the headers of every answer, and the check on where a change comes from."""

from urllib.parse import urlsplit

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from igate.web.addresses import is_secure, origin
from igate.web.dependencies import READING_METHODS
from igate.web.errors import respond_to
from igate.workflow.access import Forbidden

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


class CrossSiteGuard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if (
            scope["type"] == "http"
            and scope["method"] not in READING_METHODS
            and _is_cross_site(Request(scope))
        ):
            refusal = Forbidden("That request came from another site, so it was refused.")
            answer = await run_in_threadpool(respond_to, Request(scope), refusal)
        await answer(scope, receive, send)


def _is_cross_site(request: Request) -> bool:
    """Browsers say where a change comes from. One that doesn't say is a script's, not a forgery."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    if sender := request.headers.get("origin"):
        return sender.partition("://")[2] not in (
            request.headers.get("host"),
            urlsplit(origin(request)).netloc,
        )
    return False
