"""A network's files, and the fits that were made from them."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.base import Base, BlobId, Created, Id, ItemId, Json, UserId
from igate.store.jobs import Job
from igate.store.people import User


class NetworkData(Base):
    """The files of a network, which are read together. A change to any of them is a new row."""

    __tablename__ = "network_data"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    created_at: Mapped[Created]
    # For each of edges, nodes and pairs that was given: the file's name, its blob and the reader's options.
    files: Mapped[Json]
    # The choices that an example comes with.
    proposed: Mapped[Json] = mapped_column(nullable=True)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"), index=True)
    # The job leaves one of these: what was read, or the reader's question about one file.
    outline: Mapped[Json] = mapped_column(nullable=True)
    question: Mapped[Json] = mapped_column(nullable=True)

    job: Mapped[Job | None] = relationship()


class StoredFit(Base):
    """It never changes. Fitting again adds a row, so that models can be compared."""

    __tablename__ = "fits"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    data_id: Mapped[int] = mapped_column(ForeignKey("network_data.id", ondelete="CASCADE"), index=True)
    author_id: Mapped[UserId]
    created_at: Mapped[Created]
    choices: Mapped[Json]
    bic: Mapped[float]
    active: Mapped[int]
    # JSON in a blob, since a million nodes may each have a parameter.
    result_id: Mapped[BlobId]

    author: Mapped[User] = relationship(lazy="joined")

    @property
    def url(self) -> str:
        return f"/networks/{self.item_id}/fits/{self.id}"
