"""Running the migrations. Alembic is imported late: workers have no use for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine

from igate.errors import InputError
from igate.resources import MIGRATIONS

if TYPE_CHECKING:
    from alembic.script import ScriptDirectory

_POSTGRES_LOCK = 0x1_6A7E


def upgrade(engine: Engine) -> None:
    with changing_schema(engine) as connection:
        run_migrations(connection)


@contextmanager
def changing_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction that may change tables, and that a second server starting now waits for."""
    with engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            # SQLite alters a table by copying and dropping it, and the drop must not cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})")
        try:
            yield connection
            connection.commit()
        finally:
            # It must not go back to the pool with its foreign keys off.
            connection.invalidate()


def run_migrations(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    known = {None, "head", *(script.revision for script in _scripts().walk_revisions())}
    if not {revision, revision_of(connection)} <= known:
        raise InputError("This data was saved by a newer version of iGATE. Upgrade iGATE to open it.")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def revision_of(connection: Connection) -> str | None:
    from alembic.migration import MigrationContext

    return MigrationContext.configure(connection).get_current_revision()


def latest_revision() -> str | None:
    return _scripts().get_current_head()


def _scripts() -> "ScriptDirectory":
    from alembic.script import ScriptDirectory

    return ScriptDirectory(MIGRATIONS)
