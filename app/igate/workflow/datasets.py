"""Uploading a table, reading it in a job, and loading it again."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any, BinaryIO, cast

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.progress import part
from igate.store import blobs
from igate.store.datasets import Dataset
from igate.tables import AmbiguousFile, ReadOptions, Receipt, Table, read_table
from igate.tables.formats.unpacking import check_file
from igate.tables.glance import Glance, glance
from igate.tables.storage import load_parquet, write_parquet
from igate.workflow.access import Access, NotFound
from igate.workflow.jobs import Context, Save, enqueue, task
from igate.workflow.jobs.tasks import Task
from igate.workflow.text import LINE_LIMIT, storable

_RECEIPT = TypeAdapter(Receipt)
_OPTIONS = TypeAdapter(ReadOptions)
_DEFAULTS = ReadOptions()
_IN_MEMORY = 1 << 25
_RECEIPTS_KEPT = 16
_receipts: dict[tuple[int, datetime], Receipt] = {}


def stage(db: Session, filename: str | None, stream: BinaryIO) -> int:
    """Store an upload before the request's first change. What can't be a table is refused at once."""
    if not filename:
        raise InputError("Choose a file first.")
    check_file(stream)
    return blobs.stage(db, stream)


def upload(
    access: Access,
    role: str,
    filename: str | None,
    stream: BinaryIO | int,
    options: ReadOptions = _DEFAULTS,
    reading: Task | None = None,
) -> Dataset:
    """Keep a file, or what `stage` returned, and have a job read it: `read`, or a task that wraps it."""
    blob_id = stream if isinstance(stream, int) else stage(access.db, filename, stream)
    kept = blobs.attach(access.db, blob_id, access.item.id)
    dataset = add(access, role, plain_name(filename), kept.sha256, original_id=kept.id)
    access.record(f"uploaded “{dataset.filename}”")
    return start_reading(access, dataset, options, reading or read)


def add(access: Access, role: str, filename: str, sha256: str, **fields: Any) -> Dataset:
    dataset = Dataset(
        item_id=access.item.id,
        author_id=access.user.id,
        role=role,
        filename=filename,
        sha256=sha256,
        **fields,
    )
    access.db.add(dataset)
    access.db.flush()
    return dataset


def add_table(
    access: Access, role: str, filename: str, table: Table, original: bytes | None = None
) -> Dataset:
    """Keep a small table that is already typed, such as a built-in example."""
    fill = staged(access.db, table)
    dataset = add(
        access, role, filename, table.sha256 if original is None else hashlib.sha256(original).hexdigest()
    )
    if original is not None:
        dataset.original_id = blobs.write(access.db, access.item.id, original).id
    fill(access.db, dataset)
    return dataset


def start_reading(access: Access, dataset: Dataset, options: ReadOptions, reading: Task) -> Dataset:
    dataset.options = asdict(options)
    dataset.job = enqueue(access, reading, dataset_id=dataset.id)
    access.db.flush()
    return dataset


@task("read")
def read(context: Context, *, dataset_id: int) -> Save:
    """Saves the table, or the question that the file raises."""
    with context.session() as db:
        dataset = db.get_one(Dataset, dataset_id)
        file = blobs.open_file(db, cast(int, dataset.original_id))
    try:
        table = read_table(file, options_of(dataset), progress=part(context.progress, 0, 0.7))
    except AmbiguousFile as doubt:
        question = {"text": doubt.question, "option": doubt.option, "choices": doubt.choices}
        return lambda db: setattr(db.get_one(Dataset, dataset_id), "question", question)
    context.progress(0.7, "Storing the table")
    with context.session() as db:
        fill = staged(db, table)
    return lambda db: fill(db, db.get_one(Dataset, dataset_id))


def staged(db: Session, table: Table) -> Callable[[Session, Dataset], None]:
    """Do the slow part of storing a table, and return the quick part."""
    receipt = _RECEIPT.dump_python(table.receipt, mode="json")
    glances = [vars(column) for column in glance(table.frame)]
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as file:
        write_parquet(table.frame, file)
        file.seek(0)
        blob_id = blobs.stage(db, cast(BinaryIO, file))

    def fill(db: Session, dataset: Dataset) -> None:
        dataset.parquet_id = blobs.attach(db, blob_id, dataset.item_id).id
        dataset.receipt, dataset.glance = receipt, glances
        db.flush()

    return fill


def of_item(item_id: int, role: str | None = None) -> Select:
    """Newest first."""
    query = select(Dataset).where(Dataset.item_id == item_id).order_by(Dataset.id.desc())
    return query.where(Dataset.role == role) if role else query


def latest(db: Session, item_id: int, role: str) -> Dataset | None:
    """The newest, even if it is still being read, raises a question or has failed."""
    return db.scalar(of_item(item_id, role).limit(1))


def current(db: Session, item_id: int, role: str) -> Dataset | None:
    """The newest that has been read. One that this session saw before its job ended stays unread for it."""
    read = db.scalars(of_item(item_id, role).where(Dataset.parquet_id.is_not(None)))
    return next((found for found in read.all() if found.ready), None)


def load(db: Session, dataset: Dataset, columns: Sequence[str] | None = None) -> Table:
    """With `columns`, only those are loaded. The receipt is that of the whole table."""
    names = None if columns is None else list(dict.fromkeys(columns))
    receipt = receipt_of(dataset)
    if unknown := set(names or ()) - {column.name for column in receipt.columns}:
        raise InputError(f"“{dataset.filename}” has no column “{min(unknown)}”.")
    return Table(load_parquet(blobs.open_file(db, cast(int, dataset.parquet_id)), names), receipt)


def original(db: Session, dataset: Dataset) -> tuple[Iterator[bytes], str, int]:
    """The uploaded bytes in chunks, the file's name and its size."""
    return _file(db, dataset.original_id, dataset.filename)


def typed_file(db: Session, dataset: Dataset) -> tuple[Iterator[bytes], str, int]:
    """As `original`, for the table as it was read."""
    return _file(db, dataset.parquet_id, f"{PureWindowsPath(dataset.filename).stem}.parquet")


def _file(db: Session, blob_id: int | None, name: str) -> tuple[Iterator[bytes], str, int]:
    if blob_id is None:
        raise NotFound("This table has no such file.")
    return blobs.chunks(db, blob_id), name, db.get_one(blobs.Blob, blob_id).size


def receipt_of(dataset: Dataset) -> Receipt:
    if not dataset.ready:
        raise InputError(f"“{dataset.filename}” has not been read yet.")
    key = (dataset.id, dataset.created_at)
    if (receipt := _receipts.get(key)) is None:
        if len(_receipts) >= _RECEIPTS_KEPT:
            _receipts.clear()
        receipt = _RECEIPT.validate_python(dataset.receipt)
        source = replace(receipt.source, name=dataset.filename, sha256=dataset.sha256)
        receipt = _receipts[key] = replace(receipt, source=source)
    return receipt


def glance_of(dataset: Dataset, places: Sequence[int]) -> list[Glance]:
    return [Glance(**dataset.glance[place]) for place in places]


def options_of(dataset: Dataset) -> ReadOptions:
    return _OPTIONS.validate_python(dataset.options)


def fingerprint(dataset: Dataset) -> str:
    """Equal for two datasets that hold the same table."""
    return Session.object_session(dataset).get_one(blobs.Blob, dataset.parquet_id).sha256  # type: ignore[union-attr]


def plain_name(filename: str | None) -> str:
    """Some browsers send the whole path."""
    return " ".join(storable(PureWindowsPath(filename or "").name).split())[-LINE_LIMIT:] or "upload"
