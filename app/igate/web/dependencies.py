"""What views are given: a database session, and the user or their access to an item.

Every route takes exactly one rule. A test reads it, and tries the route as every kind of visitor.
"""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from igate.store.items import SECTIONS
from igate.store.people import User
from igate.web.addresses import API
from igate.web.sessions import NotSignedIn, identify
from igate.workflow.access import Access, Forbidden, NotFound, Role, open_item

READING_METHODS = ("GET", "HEAD", "OPTIONS")


def _session(request: Request) -> Iterator[Session]:
    with request.app.state.database.session() as db:
        yield db
        # A view that shows its form again with an error must keep nothing of the half-made change.
        if getattr(request.state, "refused", False):
            db.rollback()


# "function" commits before the response is sent, so what is acknowledged is stored. The limit is below the
# number of threads and of connections: a request that holds a connection or a lock can always finish.
Db = Annotated[Session, Depends(_session, scope="function", max_concurrency=24)]


async def _turn() -> AsyncIterator[None]:
    yield


HASHES_A_PASSWORD = Depends(_turn, scope="function", max_concurrency=2)
"""A hash takes 64 MB and is slow on purpose. A burst of them waits here, and not among the other pages."""


class InBin(Exception):
    """Only an item's owner is told this."""

    def __init__(self, item_id: int) -> None:
        super().__init__("Restore it from your bin to use it again.")
        self.item_id = item_id


@dataclass(frozen=True)
class UserRule:
    who: Literal["anyone", "signed in", "admin"]

    def __call__(self, request: Request, db: Db) -> User | None:
        user = request.state.user = identify(request, db)
        if self.who == "anyone":
            return user
        if user is None:
            raise NotSignedIn
        if self.who == "admin" and not user.admin:
            raise Forbidden("Only an administrator can do that.")
        return user


@dataclass(frozen=True)
class ItemRule:
    role: Role
    after_sign_off: bool = False
    in_bin: bool = False

    def __call__(self, request: Request, db: Db, item_id: int) -> Access:
        user = request.state.user = identify(request, db)
        if user is None:
            raise NotSignedIn
        access = open_item(db, user, item_id)
        section = request.scope["path"].removeprefix(API).split("/")[1]
        if section in SECTIONS.values() and section != SECTIONS[access.item.kind]:
            raise NotFound
        if access.item.binned_at and not self.in_bin:
            raise InBin(item_id)
        access.require(self.role)
        if request.method not in READING_METHODS and not self.after_sign_off:
            access.require_open()
        request.state.access = access
        return access


Anyone = Annotated[User | None, Depends(UserRule("anyone"))]
SignedIn = Annotated[User, Depends(UserRule("signed in"))]
Admin = Annotated[User, Depends(UserRule("admin"))]

Viewing = Annotated[Access, Depends(ItemRule(Role.VIEWER))]
Reviewing = Annotated[Access, Depends(ItemRule(Role.REVIEWER))]
Editing = Annotated[Access, Depends(ItemRule(Role.EDITOR))]
Owning = Annotated[Access, Depends(ItemRule(Role.OWNER))]

# For what leaves a signed-off result as it is: new reports, follow-up, sharing, the bin and reopening.
EditingEvenSignedOff = Annotated[Access, Depends(ItemRule(Role.EDITOR, after_sign_off=True))]
OwningEvenSignedOff = Annotated[Access, Depends(ItemRule(Role.OWNER, after_sign_off=True))]
OwningEvenBinned = Annotated[Access, Depends(ItemRule(Role.OWNER, after_sign_off=True, in_bin=True))]
