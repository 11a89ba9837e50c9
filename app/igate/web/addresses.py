"""The site's own addresses, as its visitors see them."""

import re

from fastapi import Request

API = "/api/v1"

# Browsers read "//host" and "/\host" as another site, and first drop any tabs and line breaks.
_LOCAL_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")


def origin(request: Request) -> str:
    return request.app.state.settings.public_url or f"{request.url.scheme}://{request.url.netloc}"


def is_secure(request: Request) -> bool:
    return request.scope["scheme"] == "https" or origin(request).startswith("https:")


def is_api(request: Request) -> bool:
    return request.scope["path"].startswith("/api/")


def local_path(url: str) -> str:
    """The address if it is on this site, and otherwise the home page."""
    return url if _LOCAL_PATH.fullmatch(url) else "/"
