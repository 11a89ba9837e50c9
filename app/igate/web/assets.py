"""Static files. An address names its file's version, so a browser keeps the file until it changes."""

import gzip
import hashlib
import mimetypes
import os
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from igate.resources import STATIC

# Windows takes these from its registry, where scripts are often listed as plain text.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


def _package_file(package: str, path: str) -> Path:
    """Found without importing the package, which would be slow."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / path


_FROM_PACKAGES = {Path("vendor/plotly.min.js"): _package_file("plotly", "package_data/plotly.min.js")}


def static(path: str) -> str:
    """The versioned address of a static file, for templates."""
    file = _FROM_PACKAGES.get(Path(path), STATIC / path)
    return f"/static/{path}?v={_version(file, file.stat().st_mtime_ns)}"


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        file = _FROM_PACKAGES.get(Path(path))
        return (str(file), file.stat()) if file else super().lookup_path(path)

    async def get_response(self, path: str, scope: Scope) -> Response:
        request = Request(scope)
        response = await super().get_response(path, scope)
        if isinstance(response, FileResponse) and "gzip" in request.headers.get("accept-encoding", ""):
            etag = response.headers["etag"]
            headers = {"content-encoding": "gzip", "vary": "Accept-Encoding", "etag": f"W/{etag}"}
            body = await run_in_threadpool(_compressed, str(response.path), etag)
            response = Response(body, headers=headers, media_type=response.media_type)
        versioned = "v" in request.query_params
        response.headers["cache-control"] = "public, max-age=31536000, immutable" if versioned else "no-cache"
        return response


@lru_cache(maxsize=256)
def _version(file: Path, _changed_at: int) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:12]


@lru_cache(maxsize=64)
def _compressed(file: str, _etag: str) -> bytes:
    return gzip.compress(Path(file).read_bytes(), compresslevel=6)
