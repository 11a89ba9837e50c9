"""Connections to a site's database."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from sqlalchemy import URL, Engine, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.sqlite import sqlite_engine

_OPTIONS: dict[str, Any] = {
    "pool_size": 30,
    "json_serializer": partial(json.dumps, allow_nan=False, separators=(",", ":")),
    # Errors are logged, and must not carry what people stored.
    "hide_parameters": True,
}


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parse(url)
        self.engine = _postgres_engine(self.url) if is_postgres(url) else sqlite_engine(self.url, **_OPTIONS)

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

    def check_site(self) -> None:
        """A command run without the server's settings finds an empty database, and must say so."""
        from igate.store.schema import revision_of

        self.check()
        with self.engine.connect() as connection:
            if revision_of(connection) is None:
                raise InputError(f"There is no site in {self}. Check IGATE_DATA_DIR and IGATE_DATABASE_URL.")

    def close(self) -> None:
        self.engine.dispose()


def is_postgres(url: str) -> bool:
    return _parse(url).get_backend_name() == "postgresql"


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
        return create_engine(url, max_overflow=20, pool_timeout=300, pool_pre_ping=True, **_OPTIONS)
    except ImportError:
        raise InputError("Postgres needs its driver: install iGATE with the “postgres” extra.") from None
