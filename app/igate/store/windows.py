"""An analysis's operating windows and the looks at unseen rows. Rows are added, and never changed."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.analyses import Run
from igate.store.base import Base, Created, Id, ItemId, Json, UserId
from igate.store.datasets import Dataset
from igate.store.people import User


class _Entry(Base):
    __abstract__ = True

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    author_id: Mapped[UserId]
    created_at: Mapped[Created]


class WindowVersion(_Entry):
    """A window as it was found, or as someone then moved it."""

    __tablename__ = "window_versions"

    moved: Mapped[bool]
    # None where no window could be offered.
    window: Mapped[Json] = mapped_column(nullable=True)
    # The settings of the search, and the SSVs that it could choose from.
    search: Mapped[Json] = mapped_column(deferred=True)

    author: Mapped[User] = relationship(lazy="selectin")


class Look(_Entry):
    """A validation on the held-out rows or, with a dataset, on a second file."""

    __tablename__ = "looks"

    dataset_id: Mapped[int | None] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), index=True)
    # Two looks saw some of the same rows if they name the same clock and their spans on it overlap.
    clock: Mapped[str]
    span_start: Mapped[float]
    span_end: Mapped[float]
    # The limits and bands that were checked, and the window's verdict.
    checked: Mapped[Json]
    advice: Mapped[Json] = mapped_column(deferred=True)

    run: Mapped[Run] = relationship(lazy="selectin")
    author: Mapped[User] = relationship(lazy="selectin")
    dataset: Mapped[Dataset | None] = relationship(lazy="selectin")


class FollowUpResult(_Entry):
    __tablename__ = "follow_ups"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), index=True)
    result: Mapped[Json]

    run: Mapped[Run] = relationship(lazy="selectin")
    author: Mapped[User] = relationship(lazy="selectin")
    dataset: Mapped[Dataset] = relationship(lazy="selectin")


class Valuation(_Entry):
    """What a unit of gain is worth. It holds for every run with the same goal."""

    __tablename__ = "valuations"

    # None withdraws it.
    per_unit: Mapped[float | None]
    currency: Mapped[str]
