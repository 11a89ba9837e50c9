"""From a file, packed or not, to its bytes and its format. The content decides, never the file's name."""

import gzip
import hashlib
import io
import mmap
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, cast

import numpy as np

from igate.errors import InputError
from igate.names import match_name
from igate.tables import limits
from igate.tables.options import AmbiguousFile

_CHUNK = 1 << 20
_WORTH_MAPPING = 10 * _CHUNK
_DEEPEST = 2
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".gz"}
_FORMATS = {
    b"PAR1": "parquet",
    b"\xd0\xcf\x11\xe0": "xls",
    b"\x1f\x8b": "gzip",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
}
_NOT_TABLES = {
    b"%PDF-": "a PDF document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF89a": "a GIF image",
    b"{\\rtf": "a text document",
    b"SQLite format": "an SQLite database",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive",
}
_BY_MEMBER = {"xl/workbook.xml": "xlsx", "content.xml": "ods"}
_NOT_TABLES_BY_MEMBER = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary Excel workbook (xlsb)",
}
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)


@dataclass(frozen=True)
class Content:
    data: bytes
    format: str
    """One of text, xlsx, xls, ods and parquet."""
    lines: int = 0
    member: str | None = None
    packed: bool = False


def unpack(file: IO[bytes], member: str | None, preview: bool = False) -> Content:
    """A `preview` takes only the first lines of text, and only small files of other formats."""
    check_file(file)
    with refusing_damage():
        content = _unpack(file, member, preview, 0)
    if not content.data:
        raise InputError("Unpacked, the file is empty.")
    return content


def check_file(file: IO[bytes]) -> None:
    """Refuse what the size or the first bytes rule out."""
    size = file.seek(0, io.SEEK_END)
    if not size:
        raise InputError("The file is empty: it has 0 bytes.")
    limits.check_bytes(size)
    _format(file)


def fingerprint(file: IO[bytes]) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(_CHUNK):
        digest.update(chunk)
    return digest.hexdigest()


def not_a_table(what: str) -> InputError:
    return InputError(f"This file is {what}, not a table. Export the data as CSV or Excel (xlsx).")


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"The file is damaged or cut short, and can't be unpacked ({error}).") from None


def _unpack(file: IO[bytes], member: str | None, preview: bool, depth: int) -> Content:
    form = _format(file)
    if form in ("gzip", "zip") and depth == _DEEPEST:
        raise InputError("The file is an archive within archives. Unpack it first.")
    if form == "gzip":
        with gzip.GzipFile(fileobj=file, mode="rb") as inner:
            return replace(_unpack(cast(IO[bytes], inner), member, preview, depth + 1), packed=True)
    if form == "zip":
        if depth:
            # An archive is read from its end, which a packed stream can't reach cheaply.
            file = io.BytesIO(_whole(file, "zip", preview).data)
        return _from_zip(file, member, preview, depth)
    if form == "text" and preview:
        return Content(_first_lines(file), form)
    return _whole(file, form, preview)


def _format(file: IO[bytes]) -> str:
    file.seek(0)
    start = file.read(512)
    file.seek(0)
    for magic, what in _NOT_TABLES.items():
        if start.startswith(magic):
            raise not_a_table(what)
    if start[257:262] == b"ustar":
        raise InputError(
            "The file is a tar archive. Unpack it first, or pack the table with zip or gzip alone."
        )
    return next((form for magic, form in _FORMATS.items() if start.startswith(magic)), "text")


def _from_zip(file: IO[bytes], member: str | None, preview: bool, depth: int) -> Content:
    with zipfile.ZipFile(file) as archive:
        names = archive.namelist()
        for name, what in _NOT_TABLES_BY_MEMBER.items():
            if name in names:
                raise not_a_table(what)
        for name, form in _BY_MEMBER.items():
            if name in names:
                limits.check_bytes(
                    sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook", preview
                )
                file.seek(0)
                return Content(file.read(), form)
        chosen = archive.getinfo(_choose_member(names, member))
        limits.check_bytes(chosen.file_size, "Unpacked, the file")
        if chosen.flag_bits & 1:
            raise InputError("The zip archive is protected by a password. Unpack it first.")
        with archive.open(chosen) as inner:
            return replace(_unpack(inner, None, preview, depth + 1), member=chosen.filename, packed=True)


def _choose_member(names: list[str], wanted: str | None) -> str:
    files = [name for name in names if not name.endswith("/") and not _is_clutter(PurePosixPath(name))]
    if wanted:
        return match_name(wanted, files, "file in the archive")
    files = [name for name in files if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES] or files
    if not files:
        raise InputError("The zip archive is empty.")
    if len(files) > 1:
        question = f"The archive holds {len(files):,} files. Which one is the table?"
        raise AmbiguousFile(question, "member", {name: name for name in files[:50]})
    return files[0]


def _is_clutter(path: PurePosixPath) -> bool:
    return "__MACOSX" in path.parts or path.name.startswith((".", "~$")) or path.stem.lower() == "readme"


def _whole(file: IO[bytes], form: str, preview: bool) -> Content:
    """A first pass holds nothing, so that a file past a limit is refused before it is loaded."""
    size = lines = unbroken = 0
    while chunk := file.read(_CHUNK):
        size += len(chunk)
        limits.check_bytes(size, "Unpacked, the file", preview)
        if form == "text":
            breaks = _count(chunk, b"\n") or _count(chunk, b"\r")
            lines, unbroken = lines + breaks, 0 if breaks else unbroken + len(chunk)
            _check_lines(chunk, lines, breaks, unbroken)
    return Content(_loaded(file, size), form, lines)


def _loaded(file: IO[bytes], size: int) -> bytes:
    """A large file on disk is mapped, which saves a copy. A map can be sliced and searched as bytes can."""
    if size > _WORTH_MAPPING and isinstance(file, io.BufferedReader):
        with suppress(OSError):
            return cast(bytes, mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ))
    file.seek(0)
    return file.read(size)


def _check_lines(chunk: bytes, lines: int, breaks: int, unbroken: int) -> None:
    if unbroken > limits.MAX_LINE_BYTES:
        raise InputError(
            f"The file has a line longer than the limit of {limits.MAX_LINE_BYTES // 10**6} MB. "
            "It doesn't seem to be a table."
        )
    # Only very long lines can hold too many columns. Commas count last, as they may be decimal marks.
    long_lines = breaks < len(chunk) // limits.MAX_COLUMNS
    marks = (_count(chunk, b"\t") or _count(chunk, b";") or _count(chunk, b",")) if long_lines else 0
    # The rows above the data don't count towards the limit.
    limits.check_shape(lines - 1000, 1, "The file")
    limits.check_shape(1, marks // (breaks + 1), "The file")


def _count(chunk: bytes, byte: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == byte[0]))


def _first_lines(file: IO[bytes]) -> bytes:
    data = file.read(_CHUNK)
    ends = [found.end() for found in islice(re.finditer(rb"\n|\r(?!\0?\n)", data[:-3]), limits.PREVIEW_LINES)]
    if not ends or (len(data) < _CHUNK and len(ends) < limits.PREVIEW_LINES):
        return data
    # In UTF-16 with the low byte first, a zero byte completes the line break.
    return data[: ends[-1] + (data[ends[-1]] == 0 and ends[-1] % 2)]
