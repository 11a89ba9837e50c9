"""Starting an analysis, from a file or from a built-in example."""

from functools import cache
from pathlib import PureWindowsPath
from typing import BinaryIO

from sqlalchemy.orm import Session

from igate.examples.plants import EXAMPLES
from igate.reports.tables import table_csv
from igate.store.datasets import Dataset
from igate.store.people import User
from igate.tables import ReadOptions, Table, from_frame
from igate.workflow import datasets, items, questions
from igate.workflow.access import Access, NotFound


def from_file(
    db: Session, user: User, title: str, filename: str | None, stream: BinaryIO, options: ReadOptions
) -> tuple[Access, Dataset]:
    """With no title, the file's name is used."""
    staged = datasets.stage(db, filename, stream)
    access = items.create(db, user, "analysis", title.strip() or PureWindowsPath(filename or "").stem)
    return access, datasets.upload(access, "data", filename, staged, options)


def from_example(db: Session, user: User, key: str) -> tuple[Access, Dataset]:
    """The example's question is filled in, and its data can be downloaded like any upload."""
    if key not in EXAMPLES:
        raise NotFound("There is no such example.")
    example = EXAMPLES[key]
    table, original = _example_file(key)
    access = items.create(db, user, "analysis", example.title)
    dataset = datasets.add_table(access, "data", f"simulated-{key}.csv", table, original)
    questions.save_draft(access, example.question)
    return access, dataset


@cache
def _example_file(key: str) -> tuple[Table, bytes]:
    table = from_frame(EXAMPLES[key].frame(), units=EXAMPLES[key].units)
    return table, table_csv(table)
