"""How every list of the API is paged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import Session

from igate.workflow.paging import page_of

Entry = TypeVar("Entry")


class Paged(BaseModel, Generic[Entry]):
    items: list[Entry]
    total: int
    next: str | None = Field(description="The path of the next page, or null on the last.")


@dataclass
class _Paging:
    request: Request
    limit: Annotated[int, Query(ge=1, le=1000)] = 100
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0

    def query(self, db: Session, query: Select, describe: Callable[[Any], Entry]) -> Paged[Entry]:
        found = page_of(db, query, self.limit, self.offset)
        return self.paged([describe(row) for row in found.items], found.total)

    def sequence(self, rows: Sequence[Any], describe: Callable[[Any], Entry]) -> Paged[Entry]:
        return self.paged([describe(row) for row in rows[self.offset : self.offset + self.limit]], len(rows))

    def paged(self, entries: list[Entry], total: int) -> Paged[Entry]:
        url = self.request.url.include_query_params(offset=self.offset + self.limit)
        more = self.offset + self.limit < total
        return Paged(items=entries, total=total, next=f"{url.path}?{url.query}" if more else None)


Paging = Annotated[_Paging, Depends()]
