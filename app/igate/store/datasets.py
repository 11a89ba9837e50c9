"""A table that belongs to an item: the file as it came, how it was read, and the typed columns."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.base import Base, Created, Id, ItemId, Json, UserId
from igate.store.jobs import Job


class Dataset(Base):
    """Once it is read it never changes, so results can point at it. A correction or a join is a new row."""

    __tablename__ = "datasets"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    author_id: Mapped[UserId]
    created_at: Mapped[Created]
    # What the table is for: data, lab, validation or follow-up.
    role: Mapped[str]
    filename: Mapped[str]
    sha256: Mapped[str]
    original_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id", ondelete="CASCADE"), index=True)
    options: Mapped[Json] = mapped_column(default=dict)
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id", ondelete="SET NULL"), index=True)
    # The reader's open question: its text, the option that settles it, and the choices.
    question: Mapped[Json] = mapped_column(nullable=True)
    # For a joined table: the two datasets, the settings and what matched.
    join: Mapped[Json] = mapped_column("joined", nullable=True)

    parquet_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id", ondelete="CASCADE"), index=True)
    receipt: Mapped[Json] = mapped_column(nullable=True, deferred=True)
    glance: Mapped[Json] = mapped_column(nullable=True, deferred=True)

    # Loaded in one statement, or a job that ends in between would seem done with nothing to show.
    job: Mapped[Job | None] = relationship(lazy="joined")

    @property
    def ready(self) -> bool:
        return self.parquet_id is not None

    @property
    def state(self) -> str:
        """One of ready, question, reading, failed and cancelled."""
        if self.ready or self.question:
            return "ready" if self.ready else "question"
        if self.job is None or self.job.state == "cancelled":
            return "cancelled"
        return "failed" if self.job.state == "failed" else "reading"

    @property
    def error(self) -> str | None:
        return self.job.message if self.job and self.state == "failed" else None

    @property
    def url(self) -> str:
        return f"/items/{self.item_id}/datasets/{self.id}"
