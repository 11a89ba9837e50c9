"""How long lists are paged. `items/paging.html` draws the links."""

from typing import Annotated

from fastapi import Query

PAGE_SIZE = 30

Offset = Annotated[int, Query(ge=0, le=10**9)]
