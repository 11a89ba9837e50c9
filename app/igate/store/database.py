"""Connections to a site's database.

SQLite is set up to behave as Postgres does: each read sees what has been committed, and a transaction
begins at its first write, waiting its turn. One that began with a read could not wait: SQLite answers
"database is locked" at once if another has written since.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from igate.errors import InputError

_LOCK_WAIT_SECONDS = 300
_write_json = partial(json.dumps, allow_nan=False, separators=(",", ":"))


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.engine = _postgres_engine(self.url) if is_postgres(url) else _sqlite_engine(self.url)

    def __str__(self) -> str:
        """Where the database is, without its password."""
        url = self.url
        if url.get_backend_name() == "sqlite":
            return str(url.database)
        return f"the Postgres database {url.database} on {url.host or 'this machine'}"

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A session that commits when the block ends, and rolls back if it raises."""
        with Session(self.engine, expire_on_commit=False) as db:
            yield db
            db.commit()

    def migrate(self) -> None:
        """Bring the tables up to this version, all at once or not at all."""
        from igate.store.schema import upgrade

        self.check()
        upgrade(self.engine)

    def check(self) -> None:
        """Say why the database can't be opened, if it can't."""
        try:
            self.engine.connect().close()
        except DBAPIError as error:
            raise InputError(f"Cannot open {self}: {str(error.orig).splitlines()[0]}") from None

    def close(self) -> None:
        self.engine.dispose()


def is_postgres(url: str) -> bool:
    return _parse(url).get_backend_name() == "postgresql"


def sqlite_driver(connection: Connection) -> sqlite3.Connection | None:
    driver = connection.connection.driver_connection
    return driver if isinstance(driver, sqlite3.Connection) else None


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InputError("The database URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE.")


def _postgres_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            pool_size=30,
            max_overflow=20,
            pool_timeout=_LOCK_WAIT_SECONDS,
            pool_pre_ping=True,
            json_serializer=_write_json,
            hide_parameters=True,
        )
    except ImportError:
        raise InputError("Postgres needs its driver: install iGATE with the “postgres” extra.") from None


def _sqlite_engine(url: URL) -> Engine:
    _create_private(Path(str(url.database)))
    engine = create_engine(
        url,
        connect_args={"isolation_level": "IMMEDIATE", "timeout": _LOCK_WAIT_SECONDS},
        pool_size=30,
        max_overflow=-1,
        json_serializer=_write_json,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "savepoint", _begin_before_savepoint)
    return engine


def _create_private(file: Path) -> None:
    """SQLite gives its log files the permissions of the database file."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise InputError(f"The database cannot be kept in {file.parent}: {error.strerror}.") from None


def _prepare_sqlite(driver: sqlite3.Connection, _record: Any) -> None:
    # FULL: a commit is on the disk before it is acknowledged.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=67108864"):
        driver.execute(f"PRAGMA {pragma}")
    # SQLite's own changes only A to Z, so a search for "öfen" would miss "Öfen".
    driver.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _begin_before_savepoint(connection: Connection, _name: str) -> None:
    """Outside a transaction, releasing a savepoint would commit it."""
    driver = sqlite_driver(connection)
    if driver and not driver.in_transaction:
        driver.execute("BEGIN IMMEDIATE")
