"""Uploading a network's files, and the job that says what they hold."""

import io
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import PurePath
from typing import Any, BinaryIO, Literal

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.examples.networks import EXAMPLES
from igate.networks.building import Graph, list_links
from igate.networks.building.outline import Outline, outline
from igate.progress import Progress, part
from igate.store import blobs
from igate.store.fits import NetworkData
from igate.store.people import User
from igate.tables import AmbiguousFile, ReadOptions
from igate.tables.graphs import as_graph, read_graph, read_side_table
from igate.workflow import datasets, items
from igate.workflow.access import Access, Conflict, NotFound
from igate.workflow.jobs import Context, Save, enqueue, task

FileRole = Literal["edges", "nodes", "pairs"]
ROLES: dict[FileRole, str] = {"edges": "links", "nodes": "node table", "pairs": "pair table"}


@dataclass(frozen=True)
class NetworkFile:
    name: str
    blob_id: int
    options: ReadOptions = field(default_factory=ReadOptions)


Uploads = Mapping[FileRole, tuple[str | None, BinaryIO]]
Files = dict[FileRole, NetworkFile]
_FILES, _OUTLINE = TypeAdapter(Files), TypeAdapter(Outline)


class FileQuestion(InputError):
    """The reader's question, and which of the files it is about."""

    def __init__(self, role: FileRole, name: str, doubt: AmbiguousFile) -> None:
        super().__init__(f"{name}: {doubt}")
        self.stored = {"role": role, "text": doubt.question, "option": doubt.option, "choices": doubt.choices}


def stage(db: Session, uploads: Uploads) -> Files:
    """Store uploads, before the request's first change. A form's unused fields come with no file name."""
    return {
        role: NetworkFile(datasets.plain_name(name), datasets.stage(db, name, stream))
        for role, (name, stream) in uploads.items()
        if name
    }


def create(db: Session, user: User, files: Files, title: str = "") -> Access:
    if "edges" not in files:
        raise InputError("Choose the file with the network's links first.")
    access = items.create(db, user, "fit", title.strip() or PurePath(files["edges"].name).stem)
    add_files(access, files)
    return access


def create_example(db: Session, user: User, key: str) -> Access:
    if key not in EXAMPLES:
        raise NotFound("There is no such example.")
    example = EXAMPLES[key]
    files = example.files(key)
    uploads = {role: (files[role][0], io.BytesIO(files[role][1])) for role in ROLES if role in files}
    access = create(db, user, stage(db, uploads), example.title)
    current(access).proposed = asdict(example.choices)
    return access


def current(access: Access) -> NetworkData:
    newest = select(NetworkData).where(NetworkData.item_id == access.item.id).order_by(NetworkData.id.desc())
    if (found := access.db.scalar(newest.limit(1))) is None:
        raise NotFound("This fit has no files.")
    return found


def files_of(data: NetworkData) -> Files:
    return _FILES.validate_python(data.files)


def file_of(data: NetworkData, role: FileRole) -> NetworkFile:
    if role not in data.files:
        raise NotFound(f"This network has no {ROLES[role]}.")
    return files_of(data)[role]


def outline_of(data: NetworkData) -> Outline | None:
    return _OUTLINE.validate_python(data.outline) if data.outline else None


def add_files(access: Access, files: Files) -> NetworkData:
    """Each takes the place of any earlier file of its role. Fits keep the files that they were made from."""
    if not files:
        raise InputError("Choose a file first.")
    for role, file in files.items():
        blobs.attach(access.db, file.blob_id, access.item.id)
        access.record(f"uploaded “{file.name}” as the {ROLES[role]}")
    earlier = access.db.scalar(select(NetworkData.id).where(NetworkData.item_id == access.item.id).limit(1))
    return _read(access, (files_of(current(access)) if earlier else {}) | files)


def remove_file(access: Access, role: FileRole) -> NetworkData:
    if role == "edges":
        raise InputError("A network needs its links. Upload another file to replace them.")
    access.lock()
    data = current(access)
    access.record(f"removed the {ROLES[role]} “{file_of(data, role).name}”")
    return _read(access, {other: file for other, file in files_of(data).items() if other != role})


def read_again(access: Access, role: FileRole, changes: Mapping[str, Any]) -> NetworkData:
    """`changes` are fields of ReadOptions, such as the answer to the reader's question."""
    access.lock()
    data = current(access)
    file = file_of(data, role)
    changed = replace(file, options=replace(file.options, **changes))
    access.record(f"changed how “{file.name}” is read")
    return _read(access, files_of(data) | {role: changed})


def answer(access: Access, role: FileRole, value: str) -> NetworkData:
    """Settle the reader's open question about a file."""
    question = current(access).question
    if not question or question["role"] != role or value not in question["choices"]:
        raise Conflict("That is not an answer to the open question. Someone may have answered it already.")
    return read_again(access, role, {question["option"]: value})


def _read(access: Access, files: Files) -> NetworkData:
    data = NetworkData(item_id=access.item.id, files=_FILES.dump_python(files, mode="json"))
    access.db.add(data)
    access.db.flush()
    data.job = enqueue(access, read_network, data_id=data.id)
    return data


@task("read network")
def read_network(context: Context, *, data_id: int) -> Save:
    try:
        graph = load(context, data_id, part(context.progress, 0, 0.8))
    except FileQuestion as asked:
        question = asked.stored
        return lambda db: setattr(db.get_one(NetworkData, data_id), "question", question)
    context.progress(0.8, "Matching links and nodes")
    found = _OUTLINE.dump_python(outline(list_links(graph)), mode="json")
    return lambda db: setattr(db.get_one(NetworkData, data_id), "outline", found)


def load(context: Context, data_id: int, progress: Progress) -> Graph:
    """Read the files as they came, just as the command line would."""
    with context.session() as db:
        files = files_of(db.get_one(NetworkData, data_id))
        streams = {role: blobs.open_file(db, file.blob_id) for role, file in files.items()}
    read: dict[str, Any] = {}
    for done, (role, file) in enumerate(files.items()):
        step = part(progress, done / len(files), (done + 1) / len(files))
        try:
            if role == "edges":
                read[role] = read_graph(streams[role], file.options, name=file.name, progress=step)
            else:
                ids = 1 if role == "nodes" else 2
                read[role] = read_side_table(streams[role], ids, file.options, name=file.name, progress=step)
        except AmbiguousFile as doubt:
            raise FileQuestion(role, file.name, doubt) from None
    return as_graph(**read)
