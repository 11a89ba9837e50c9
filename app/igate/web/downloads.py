"""Files sent to be saved. Their names come from users, and the browser never opens one as a page."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_UNKNOWN = "application/octet-stream"
PACKED_TYPES = (_MEDIA_TYPES[".pdf"], _MEDIA_TYPES[".xlsx"], _UNKNOWN)
"""Not worth compressing on the way out."""

_LONGEST_STEM = 120


def download(content: bytes | Iterable[bytes], filename: str, size: int | None = None) -> Response:
    """`content` is the file, or its chunks and then its `size`, which gives the browser a progress bar."""
    name = _saved_name(filename)
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    headers = {
        "content-disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    }
    media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), _UNKNOWN)
    if isinstance(content, bytes):
        return Response(content, headers=headers, media_type=media_type)
    if size is not None:
        headers["content-length"] = str(size)
    return StreamingResponse(content, headers=headers, media_type=media_type)


def _saved_name(filename: str) -> str:
    """A name that any file system takes, with no folders and no invisible characters."""
    name = "".join(
        letter if letter.isprintable() and letter not in '\\/:*?"<>|' else "_" for letter in filename
    )
    path = PurePosixPath(name.strip(" .") or "download")
    return path.stem[:_LONGEST_STEM] + path.suffix[:_LONGEST_STEM]
