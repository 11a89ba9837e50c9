"""Copying every row from one site's database to another's, whichever kind each is."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import (
    JSON,
    Connection,
    Engine,
    MetaData,
    Table,
    column,
    delete,
    func,
    insert,
    select,
    table,
    text,
)

_ROWS_AT_ONCE = 100
_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


@contextmanager
def snapshot(engine: Engine) -> Iterator[Connection]:
    """A connection that sees one moment, and holds up no writer."""
    with engine.connect() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def tables_of(file: Connection) -> list[Table]:
    """The tables as a SQLite file has them, parents first. They may be an older version's."""
    metadata = MetaData()
    metadata.reflect(file)
    tables = [found for found in metadata.sorted_tables if found.name != "alembic_version"]
    for field in (field for found in tables for field in found.columns):
        if isinstance(field.type, JSON):
            field.type = JSON(none_as_null=True)
    return tables


def replace_rows(source: Connection, target: Connection, tables: list[Table]) -> None:
    for found in reversed(tables):
        target.execute(delete(found))
    for found in tables:
        rows = select(found).order_by(*found.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
        for batch in source.execute(rows).mappings().partitions():
            target.execute(insert(found), [dict(row) for row in batch])
        # An id that either site has ever used must not be given out again.
        if found.autoincrement_column is not None and (
            last := max(_last_id(source, found), _last_id(target, found))
        ):
            _set_last_id(target, found, last)


def _last_id(connection: Connection, found: Table) -> int:
    if connection.dialect.name == "sqlite":
        return (
            connection.scalar(select(_SQLITE_COUNTERS.c.seq).where(_SQLITE_COUNTERS.c.name == found.name))
            or 0
        )
    query = text("SELECT pg_sequence_last_value(CAST(:sequence AS regclass))")
    return connection.scalar(query, {"sequence": _sequence(connection, found)}) or 0


def _set_last_id(connection: Connection, found: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(delete(_SQLITE_COUNTERS).where(_SQLITE_COUNTERS.c.name == found.name))
        connection.execute(insert(_SQLITE_COUNTERS).values(name=found.name, seq=last))
    else:
        query = text("SELECT setval(CAST(:sequence AS regclass), :last)")
        connection.execute(query, {"sequence": _sequence(connection, found), "last": last})


def _sequence(connection: Connection, found: Table) -> str:
    (key,) = found.primary_key
    return connection.execute(select(func.pg_get_serial_sequence(found.name, key.name))).scalar_one()
