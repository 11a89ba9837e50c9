"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

Row = TypeVar("Row")


@dataclass(frozen=True)
class Page(Generic[Row]):
    items: Sequence[Row]
    total: int
    limit: int
    offset: int


def page_of(db: Session, query: Select, limit: int, offset: int) -> Page:
    """`query` selects one model, in an order with no ties."""
    total = db.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0
    return Page(db.scalars(query.limit(limit).offset(offset)).all(), total, limit, offset)
