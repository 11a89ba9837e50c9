"""Running the migrations. Alembic is imported late: only the server's start and a restore need it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine

from igate.errors import InputError
from igate.resources import MIGRATIONS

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
            connection.detach()
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_LOCK})")
        yield connection
        connection.commit()


def run_migrations(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script.revision import ResolutionError
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        if isinstance(error.__cause__, ResolutionError):
            raise InputError("This data was saved by a newer version of iGATE. Upgrade iGATE.") from None
        raise
