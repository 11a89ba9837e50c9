"""Alembic's entry. The server passes its connection; the `alembic` command uses the site in the settings."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from igate.settings import load_settings
from igate.store.base import Base
from igate.store.database import Database
from igate.store.schema import changing_schema


def _plain_type(kind: str, item: Any, _context: Any) -> str | Literal[False]:
    """A migration names only SQLAlchemy's own types, so that it still runs when ours have changed."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def _run(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=Base.metadata, render_as_batch=True, render_item=_plain_type
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    _run(given)
else:
    with changing_schema(Database(load_settings().database).engine) as opened:
        _run(opened)
