"""An item is an analysis or a network fit: the unit that is owned, shared, signed off and binned."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.base import Base, BlobId, Created, Id, ItemId, UserId, now
from igate.store.people import User

SECTIONS = {"analysis": "analyses", "fit": "networks"}
"""The first part of the address of each kind of item."""


class Item(Base):
    __tablename__ = "items"

    id: Mapped[Id]
    kind: Mapped[str]
    title: Mapped[str]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    everyone_role: Mapped[int | None]
    created_at: Mapped[Created]
    updated_at: Mapped[datetime] = mapped_column(default=now, index=True)
    signed_off_at: Mapped[datetime | None]
    signed_off_by_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    binned_at: Mapped[datetime | None]

    owner: Mapped[User] = relationship(foreign_keys=owner_id, lazy="joined", innerjoin=True)
    signed_off_by: Mapped[User | None] = relationship(foreign_keys=signed_off_by_id)

    @property
    def url(self) -> str:
        return f"/{SECTIONS[self.kind]}/{self.id}"

    @property
    def signed_off(self) -> bool:
        return self.signed_off_at is not None


class Share(Base):
    __tablename__ = "shares"
    __table_args__ = (UniqueConstraint("user_id", "item_id"),)

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    user_id: Mapped[UserId]
    role: Mapped[int]

    user: Mapped[User] = relationship(lazy="joined")


class Event(Base):
    """A line of an item's history. Nothing changes or removes one, short of purging the item."""

    __tablename__ = "events"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    author_id: Mapped[UserId]
    text: Mapped[str]
    subject: Mapped[str]
    created_at: Mapped[Created]

    author: Mapped[User] = relationship(lazy="joined")


class Comment(Base):
    __tablename__ = "comments"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    # The name of a variable, or "" for the item as a whole.
    subject: Mapped[str]
    author_id: Mapped[UserId]
    text: Mapped[str]
    created_at: Mapped[Created]

    author: Mapped[User] = relationship(lazy="joined")
    item: Mapped[Item] = relationship()


class Report(Base):
    """A stored PDF or workbook. It never changes."""

    __tablename__ = "reports"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    kind: Mapped[str]
    filename: Mapped[str]
    blob_id: Mapped[BlobId]
    size: Mapped[int]
    sha256: Mapped[str]
    author_id: Mapped[UserId]
    created_at: Mapped[Created]

    author: Mapped[User] = relationship(lazy="joined")

    @property
    def url(self) -> str:
        return f"/items/{self.item_id}/reports/{self.id}"


class ReviewRequest(Base):
    __tablename__ = "review_requests"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    expert_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    asker_id: Mapped[UserId]
    message: Mapped[str]
    created_at: Mapped[Created]
    done_at: Mapped[datetime | None]
    answer: Mapped[str] = mapped_column(default="")

    item: Mapped[Item] = relationship()
    expert: Mapped[User] = relationship(foreign_keys="ReviewRequest.expert_id")
    asker: Mapped[User] = relationship(foreign_keys="ReviewRequest.asker_id")
