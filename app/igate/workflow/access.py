"""Who may do what with an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, or_, select, update
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.items import Event, Item, Share
from igate.store.people import User

Row = TypeVar("Row")

_LARGEST_ID = 2**31 - 1
_FROZEN = "This has been signed off, so it can't be changed. Its owner can reopen it."


class Role(IntEnum):
    """Each role may do all that the roles below it may. The numbers are stored."""

    VIEWER = 1
    REVIEWER = 2
    EDITOR = 3
    OWNER = 4

    @property
    def label(self) -> str:
        return self.name.lower()


class NotFound(Exception):
    """Said alike of what does not exist and of what the user may not know of."""

    def __init__(self, message: str = "It doesn't exist, or it hasn't been shared with you.") -> None:
        super().__init__(message)


class Forbidden(Exception):
    """The user knows of the thing, but may not do this."""


class Conflict(InputError):
    """The thing is no longer in the state that the user saw, or its state rules the change out."""


@dataclass(frozen=True)
class Access:
    """One user's hold on one item. Functions that act on an item take it first."""

    db: Session
    user: User
    item: Item
    role: Role

    @property
    def can_review(self) -> bool:
        return self.role >= Role.REVIEWER and not self.item.signed_off

    @property
    def can_edit(self) -> bool:
        return self.role >= Role.EDITOR and not self.item.signed_off

    @property
    def is_editor(self) -> bool:
        """For what editors may still do after sign-off: reports and follow-up."""
        return self.role >= Role.EDITOR

    @property
    def is_owner(self) -> bool:
        return self.role is Role.OWNER

    def require(self, role: Role) -> None:
        if self.role < role:
            who = "its owner" if role is Role.OWNER else f"{role.label}s"
            raise Forbidden(f"Only {who} can do that. Your role here is {self.role.label}.")

    def require_open(self) -> None:
        if self.item.signed_off:
            raise Conflict(_FROZEN)

    def child(self, model: type[Row], row_id: int) -> Row:
        """A row of this item. An id from a request must come through here, or it could be another item's."""
        row = find(self.db, model, row_id)
        if row.item_id != self.item.id:  # type: ignore[attr-defined]
            raise NotFound
        return row

    def lock(self) -> None:
        """Make every other change to this item wait until this transaction ends.

        It fails if the item was signed off after this access was granted, so no change slips in behind.
        """
        touch = update(Item).where(Item.id == self.item.id).values(updated_at=now())
        if not self.item.signed_off:
            touch = touch.where(Item.signed_off_at.is_(None))
        if self.db.scalar(touch.returning(Item.id)) is None:
            raise Conflict(_FROZEN)

    def record(self, text: str, subject: str = "") -> None:
        """Add to the history. `text` follows the user's name: "discarded Blast temp as leakage"."""
        self.lock()
        self.db.add(Event(item_id=self.item.id, author_id=self.user.id, text=text, subject=subject))
        self.db.flush()


def find(db: Session, model: type[Row], row_id: int) -> Row:
    """The row with an id that a user gave, which may be too large for the database to look up."""
    row = db.get(model, row_id) if 0 < row_id <= _LARGEST_ID else None
    if row is None:
        raise NotFound
    return row


def open_item(db: Session, user: User, item_id: int) -> Access:
    return open_items(db, user, [find(db, Item, item_id)])[0]


def open_items(db: Session, user: User, items: Sequence[Item]) -> list[Access]:
    """The user's access to each item. Once one is in the bin, it exists for its owner alone."""
    others = [item.id for item in items if item.owner_id != user.id]
    shares = select(Share.item_id, Share.role).where(Share.user_id == user.id, Share.item_id.in_(others))
    named = dict(db.execute(shares).all()) if others else {}
    return [Access(db, user, item, _role(user, item, named.get(item.id, 0))) for item in items]


def _role(user: User, item: Item, named: int) -> Role:
    if item.owner_id == user.id:
        return Role.OWNER
    best = max(named, 0 if user.guest else item.everyone_role or 0)
    if not best or item.binned_at:
        raise NotFound
    return Role(best)


def visible_to(user: User) -> ColumnElement[bool]:
    """The condition on `Item` that every list and search applies."""
    ways = [Item.owner_id == user.id, Item.id.in_(select(Share.item_id).where(Share.user_id == user.id))]
    if not user.guest:
        ways.append(Item.everyone_role.is_not(None))
    return Item.binned_at.is_(None) & or_(*ways)


def visible_items(user: User) -> Select:
    """The ids of the items that the user may see, for `Row.item_id.in_(visible_items(user))`."""
    return select(Item.id).where(visible_to(user)).correlate(None)
