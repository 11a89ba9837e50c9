"""A backup is one SQLite file, whichever database the site runs on."""

import hashlib
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store import blobs, schema
from igate.store.base import Base, now
from igate.store.copying import replace_rows, snapshot, tables_of
from igate.store.database import Database
from igate.store.jobs import QUEUED, RUNNING, Job


def back_up(database: Database, file: Path) -> None:
    """Save the site as it is at one moment. The file appears only when it is whole."""
    if file.exists():
        raise InputError(f"{file} already exists. Give the backup a new name.")
    database.check_site()
    with snapshot(database.engine) as source, _scratch_file(file.parent) as partial:
        with schema.changing_schema(_file_engine(partial, "rw")) as target:
            schema.run_migrations(target, str(schema.revision_of(source)))
            replace_rows(source, target, tables_of(target))
        partial.rename(file)


def restore(database: Database, file: Path, *, replace: bool, folder: Path) -> Path | None:
    """Make the site what the backup holds, in one transaction.

    A site that is in use is refused unless `replace` is set. It is then first saved to a new file in
    `folder`, which is returned.
    """
    with _opened(file) as source:
        database.migrate()
        with schema.changing_schema(database.engine) as target:
            _keep_out_writers(target)
            kept = _set_aside(database, replace, folder) if _in_use(target) else None
            replace_rows(source, target, tables_of(source))
            target.execute(
                update(Job).where(Job.state == RUNNING).values(state=QUEUED, share=0.0, message="")
            )
    return kept


def _set_aside(database: Database, replace: bool, folder: Path) -> Path:
    if not replace:
        raise InputError(
            f"There is already a site in {database}. Add --replace to put the backup in its place."
        )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    kept = folder / f"replaced-{now():%Y%m%d-%H%M%S-%f}.igate"
    back_up(database, kept)
    return kept


def _in_use(connection: Connection) -> bool:
    return any(
        connection.execute(select(Base.metadata.tables[name]).limit(1)).first() for name in ("users", "items")
    )


def _keep_out_writers(connection: Connection) -> None:
    """Readers carry on. SQLite's transaction already does the same."""
    if connection.dialect.name == "postgresql":
        names = ", ".join(
            map(connection.dialect.identifier_preparer.format_table, Base.metadata.sorted_tables)
        )
        connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")


@contextmanager
def _opened(file: Path) -> Iterator[Connection]:
    """A checked backup with today's tables. An older one is upgraded in a copy."""
    engine = _file_engine(file, "ro")
    if _checked_revision(engine, file) == schema.latest_revision():
        with snapshot(engine) as source:
            _check_files(source, file)
            yield source
    else:
        with _scratch_file(None) as copy:
            shutil.copyfile(file, copy)
            schema.upgrade(engine := _file_engine(copy, "rw"))
            with snapshot(engine) as source:
                _check_files(source, file)
                yield source


def _checked_revision(engine: Engine, file: Path) -> str:
    try:
        with engine.connect() as connection:
            revision = schema.revision_of(connection)
            sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
    except DBAPIError as error:
        raise InputError(f"{file} cannot be read as a backup of iGATE: {error.orig}.") from None
    if revision is None:
        raise InputError(f"{file} is not a backup of iGATE.")
    if not sound:
        raise InputError(f"{file} is damaged. Nothing was restored.")
    return revision


def _check_files(source: Connection, file: Path) -> None:
    with Session(source) as db:
        for blob in db.scalars(select(blobs.Blob).where(blobs.Blob.item_id.is_not(None))).all():
            digest = hashlib.sha256()
            for chunk in blobs.chunks(db, blob.id):
                digest.update(chunk)
            if digest.hexdigest() != blob.sha256:
                raise InputError(f"{file} is damaged: a stored file has changed. Nothing was restored.")


def _file_engine(file: Path, mode: str) -> Engine:
    address = f"{file.absolute().as_uri()}?mode={mode}"
    return create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)


@contextmanager
def _scratch_file(beside: Path | None) -> Iterator[Path]:
    """An empty file that only this user can read."""
    try:
        folder = tempfile.TemporaryDirectory(prefix=".igate-", dir=beside)
    except OSError as error:
        raise InputError(f"Cannot write to {beside or 'the temporary folder'}: {error.strerror}.") from None
    with folder:
        file = Path(folder.name) / "partial"
        file.touch(mode=0o600)
        yield file
