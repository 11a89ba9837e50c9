"""Reading a stored file again: with the answer to the reader's question, or with the user's corrections."""

from dataclasses import replace
from typing import Any

from igate.errors import InputError
from igate.names import quoted
from igate.store import blobs
from igate.store.datasets import Dataset
from igate.tables import ReadOptions
from igate.tables.preview import Preview, preview
from igate.workflow import datasets
from igate.workflow.access import Access, Conflict
from igate.workflow.jobs.tasks import task_named


def may_change(access: Access, dataset: Dataset) -> bool:
    """Follow-up goes on after sign-off."""
    return access.is_editor if dataset.role == "follow-up" else access.can_edit


def answer(access: Access, dataset: Dataset, choice: str) -> Dataset:
    if not dataset.question:
        raise Conflict("This file has no open question. Someone may have just answered it.")
    if choice not in dataset.question["choices"]:
        raise InputError(f"Choose one of {quoted(dataset.question['choices'], 'or')}.")
    settled: dict[str, Any] = {dataset.question["option"]: choice}
    return correct(access, dataset, replace(datasets.options_of(dataset), **settled))


def correct(access: Access, dataset: Dataset, options: ReadOptions) -> Dataset:
    """Read the same bytes into a new dataset. Results that rest on the old one keep it."""
    original_id = _original(dataset)
    if not may_change(access, dataset):
        access.require_open()
    access.record(f"changed how “{dataset.filename}” is read")
    newer = access.db.scalars(datasets.of_item(dataset.item_id, dataset.role).where(Dataset.id > dataset.id))
    if any(other.state in ("ready", "reading") for other in newer):
        raise Conflict("This file has been corrected or replaced in the meantime. Look at the new one first.")
    again = datasets.add(access, dataset.role, dataset.filename, dataset.sha256, original_id=original_id)
    reading = task_named(dataset.job.kind) if dataset.job else datasets.read
    return datasets.start_reading(access, again, options, reading)


def try_out(access: Access, dataset: Dataset, options: ReadOptions) -> Preview:
    """What the options would make of the file's first rows."""
    if dataset.ready:
        # The whole file settled what its first rows may leave open.
        source = datasets.receipt_of(dataset).source
        if options.sheet in (None, source.sheet):
            options = replace(
                options, dates=options.dates or source.dates, decimal=options.decimal or source.decimal
            )
    return preview(blobs.open_file(access.db, _original(dataset)), options)


def _original(dataset: Dataset) -> int:
    if dataset.original_id is None:
        raise InputError("This table was put together here. Undo the join to correct either of its files.")
    return dataset.original_id
