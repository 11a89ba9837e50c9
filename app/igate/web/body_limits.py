"""Limits on the bodies of requests.

FastAPI reads a body before it asks who sent it, and its own limit answers in bare text. So the check is made
here, when the body is first asked for: by then the route is known.
"""

from fastapi import HTTPException, Request, params
from fastapi.concurrency import run_in_threadpool
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from igate.web.sessions import NotSignedIn, identify

_FORM_LIMIT_MB = 4
_MB = 1024 * 1024


class BodyLimits:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(
            scope, _LimitedBody(Request(scope), receive) if scope["type"] == "http" else receive, send
        )


class _LimitedBody:
    def __init__(self, request: Request, receive: Receive) -> None:
        self._request, self._receive = request, receive
        self._limit_mb, self._received = 0, 0

    async def __call__(self) -> Message:
        if not self._limit_mb:
            self._limit_mb = await _limit_mb(self._request)
            self._check(int(self._request.headers.get("content-length", 0)))
        message = await self._receive()
        # A body sent in chunks states no length.
        self._received += len(message.get("body", b""))
        self._check(self._received)
        return message

    def _check(self, size: int) -> None:
        if size > self._limit_mb * _MB:
            limit = f"{self._limit_mb:,} MB"
            raise HTTPException(
                413, f"That is larger than this server's limit of {limit}. Nothing was stored."
            )


async def _limit_mb(request: Request) -> int:
    """Only an upload is kept on disk while it arrives. Any other body is held in memory."""
    body = getattr(request.scope.get("route"), "body_field", None)
    is_multipart = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    if not (is_multipart and body and isinstance(body.field_info, params.File)):
        return _FORM_LIMIT_MB
    if not await run_in_threadpool(_is_signed_in, request):
        raise HTTPException(401, str(NotSignedIn()))
    return request.app.state.settings.max_upload_mb


def _is_signed_in(request: Request) -> bool:
    with request.app.state.database.session() as db:
        return identify(request, db) is not None
