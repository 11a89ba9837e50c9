"""SQLite, set up to behave as Postgres does.

Each read sees what has been committed, and a transaction begins at its first write, waiting its turn.
One that began with a read could not wait: SQLite answers "database is locked" if another has written since.
"""

import sqlite3
import threading
import unicodedata
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from igate.errors import InputError

_LOCK_WAIT_SECONDS = 300
_WRITES = ("INSERT", "UPDATE", "DELETE", "SAVEPOINT")


class Driver(sqlite3.Connection):
    """A connection that queues for the write lock behind the others of this process.

    SQLite's own waiting is to sleep ever longer and try again, so under load the oldest is served last.
    """

    queue: threading.Lock
    _has_turn = False

    def begin_writing(self) -> None:
        self._has_turn = self._has_turn or self.queue.acquire(timeout=_LOCK_WAIT_SECONDS)

    def commit(self) -> None:
        super().commit()
        self._end_turn()

    def rollback(self) -> None:
        super().rollback()
        self._end_turn()

    def close(self) -> None:
        super().close()
        self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            self.queue.release()


def sqlite_engine(url: URL, **options: Any) -> Engine:
    _create_private(Path(str(url.database)))
    arguments = {"factory": Driver, "isolation_level": "IMMEDIATE", "timeout": _LOCK_WAIT_SECONDS}
    engine = create_engine(url, connect_args=arguments, max_overflow=-1, **options)
    queue = threading.Lock()
    event.listen(engine, "connect", lambda driver, _record: _prepare(driver, queue))
    event.listen(engine, "before_cursor_execute", _before_statement)
    return engine


def sqlite_driver(connection: Connection) -> Driver | None:
    driver = connection.connection.driver_connection
    return driver if isinstance(driver, Driver) else None


def _create_private(file: Path) -> None:
    """SQLite gives its log files the permissions of the database file."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise InputError(f"The database cannot be kept in {file.parent}: {error.strerror}.") from None


def _prepare(driver: Driver, queue: threading.Lock) -> None:
    driver.queue = queue
    # Large pages store files faster. It takes effect only in a new database.
    driver.execute("PRAGMA page_size=16384")
    # FULL: a commit is on the disk before it is acknowledged.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=67108864"):
        driver.execute(f"PRAGMA {pragma}")
    # SQLite's own changes only A to Z, so a search for "öfen" would miss "Öfen".
    driver.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)
    driver.create_function(
        "normalize", 2, lambda text, form: text and unicodedata.normalize(form, text), deterministic=True
    )


def _before_statement(_connection: Connection, cursor: Any, statement: str, *_: Any) -> None:
    driver = cursor.connection
    if not driver.in_transaction and statement.startswith(_WRITES):
        driver.begin_writing()
        # The driver begins a transaction before the others. Without one, releasing a savepoint would commit.
        if statement.startswith("SAVEPOINT"):
            driver.execute("BEGIN IMMEDIATE")
