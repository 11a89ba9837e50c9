"""The base of every model, and column types that behave the same on SQLite and Postgres."""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Double, ForeignKey, MetaData, Table, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, mapped_column


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """Aware times in and out. SQLite keeps no zone, so both databases hold plain UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise TypeError("A stored time needs a time zone.")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class PortableText(TypeDecorator[str]):
    """Text of any length. Postgres refuses the NUL character, so neither database is given one."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


Id = Annotated[int, mapped_column(primary_key=True)]
ItemId = Annotated[int, mapped_column(ForeignKey("items.id", ondelete="CASCADE"), index=True)]
UserId = Annotated[int, mapped_column(ForeignKey("users.id"))]
BlobId = Annotated[int, mapped_column(ForeignKey("blobs.id", ondelete="CASCADE"), index=True)]
Created = Annotated[datetime, mapped_column(default=now)]
# A change inside the value is not noticed: assign a new value.
Json = Annotated[Any, mapped_column(JSON(none_as_null=True))]


class Base(DeclarativeBase):
    # Constraints need names for a later migration to change them.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar = {datetime: UtcDateTime, str: PortableText, float: Double}

    @classmethod
    def __table_cls__(cls, *args: Any, **options: Any) -> Table:
        # SQLite would otherwise use a deleted row's id again, and an old link would lead to something else.
        return Table(*args, **options, sqlite_autoincrement=True)
