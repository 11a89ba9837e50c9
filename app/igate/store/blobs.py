"""Files kept in the database in chunks, so that one backup is whole and a worker needs only the URL."""

import hashlib
import io
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, BinaryIO

from sqlalchemy import BigInteger, ForeignKey, delete, insert, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from igate.store.base import Base, Created, Id, now
from igate.store.sqlite import sqlite_driver

_CHUNK_SIZE = 256 * 1024
_CHUNKS_PER_WRITE = 16
_ABANDONED_AFTER = timedelta(days=1)


class Blob(Base):
    __tablename__ = "blobs"

    id: Mapped[Id]
    # None until the blob is attached.
    item_id: Mapped[int | None] = mapped_column(ForeignKey("items.id", ondelete="CASCADE"), index=True)
    size: Mapped[int] = mapped_column(BigInteger, default=0)
    chunk_size: Mapped[int]
    sha256: Mapped[str] = mapped_column(default="")
    created_at: Mapped[Created]


class Chunk(Base):
    __tablename__ = "blob_chunks"

    blob_id: Mapped[int] = mapped_column(ForeignKey("blobs.id", ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


def write(db: Session, item_id: int, source: bytes | BinaryIO) -> Blob:
    return attach(db, stage(db, source), item_id)


def stage(db: Session, source: bytes | BinaryIO) -> int:
    """Store a file that belongs to nothing yet, and return its id for `attach`.

    SQLite has one writer at a time. Stage a large file before the session's first change: it is then
    committed piece by piece, and other people's writes go in between.
    """
    connection = db.connection()
    driver = sqlite_driver(connection)
    commit_piece = driver.commit if driver and not driver.in_transaction else lambda: None
    blob_id = connection.execute(insert(Blob).values(chunk_size=_CHUNK_SIZE).returning(Blob.id)).scalar_one()
    digest, size = hashlib.sha256(), 0
    stream = io.BytesIO(source) if isinstance(source, bytes) else source
    while piece := _read_fully(stream, _CHUNK_SIZE * _CHUNKS_PER_WRITE):
        digest.update(piece)
        rows = [
            {"blob_id": blob_id, "number": (size + at) // _CHUNK_SIZE, "data": piece[at : at + _CHUNK_SIZE]}
            for at in range(0, len(piece), _CHUNK_SIZE)
        ]
        connection.execute(insert(Chunk), rows)
        commit_piece()
        size += len(piece)
    connection.execute(update(Blob).where(Blob.id == blob_id).values(size=size, sha256=digest.hexdigest()))
    commit_piece()
    return blob_id


def attach(db: Session, blob_id: int, item_id: int) -> Blob:
    """Make a staged blob part of an item, to be kept as long as the item is."""
    blob = db.get_one(Blob, blob_id)
    blob.item_id = item_id
    db.flush()
    return blob


def remove_abandoned(db: Session) -> None:
    """Drop what a failed upload or job staged and never attached."""
    abandoned = select(Blob.id).where(Blob.item_id.is_(None), Blob.created_at < now() - _ABANDONED_AFTER)
    for blob_id in db.scalars(abandoned).all():
        db.execute(delete(Blob).where(Blob.id == blob_id))
        db.commit()


def open_file(db: Session, blob_id: int) -> BinaryIO:
    """A seekable file that fetches only the chunks that are read. It may outlive the session."""
    return io.BufferedReader(_Reader(db, db.get_one(Blob, blob_id)))


def read(db: Session, blob_id: int) -> bytes:
    return b"".join(chunks(db, blob_id))


def chunks(db: Session, blob_id: int) -> Iterator[bytes]:
    """The file piece by piece, for a download. The iterator may outlive the session."""
    blob = db.get_one(Blob, blob_id)
    return (_fetch(db, blob_id, number) for number in range(-(-blob.size // blob.chunk_size)))


def _read_fully(stream: BinaryIO, size: int) -> bytes:
    """A pipe or socket may return less than was asked, and only the last chunk may be short."""
    piece = stream.read(size)
    while len(piece) < size and (more := stream.read(size - len(piece))):
        piece += more
    return piece


def _fetch(db: Session, blob_id: int, number: int) -> bytes:
    query = select(Chunk.data).where(Chunk.blob_id == blob_id, Chunk.number == number)
    if db.in_transaction():
        return db.connection().execute(query).scalar_one()
    # A slow download must not keep a connection from everyone else.
    with db.get_bind().engine.connect() as connection:
        return connection.execute(query).scalar_one()


class _Reader(io.RawIOBase):
    def __init__(self, db: Session, blob: Blob) -> None:
        self._db, self._id, self._size, self._chunk_size = db, blob.id, blob.size, blob.chunk_size
        self._position, self._number, self._chunk = 0, -1, b""

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError("Cannot seek before the start of the file.")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, self._chunk_size)
        if number != self._number:
            self._number, self._chunk = number, _fetch(self._db, self._id, number)
        piece = memoryview(self._chunk)[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)
