"""The job table: long work that is waiting, running or finished."""

from datetime import datetime

from sqlalchemy import Select, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from igate.store.base import Base, Created, Id, ItemId, Json, UserId

QUEUED, RUNNING, DONE, FAILED, CANCELLED = "queued", "running", "done", "failed", "cancelled"
ACTIVE = (QUEUED, RUNNING)


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    user_id: Mapped[UserId]
    kind: Mapped[str]
    params: Mapped[Json]
    state: Mapped[str] = mapped_column(default=QUEUED, index=True)
    share: Mapped[float] = mapped_column(default=0.0)
    # What is happening, or why the job failed.
    message: Mapped[str] = mapped_column(default="")
    # Counts the starts. Only the latest start may report or finish.
    attempt: Mapped[int] = mapped_column(default=0)
    # Counts the starts that ended in a worker's death.
    crashes: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[Created]
    # The job's supervisor renews this. If it lapses, the job is started again.
    leased_until: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    @property
    def active(self) -> bool:
        return self.state in ACTIVE


def of_item(item_id: int) -> Select:
    """Newest first."""
    return select(Job).where(Job.item_id == item_id).order_by(Job.id.desc())


def latest(db: Session, item_id: int, *kinds: str) -> Job | None:
    """The item's newest job of one of these kinds, or of any kind if none is given."""
    query = of_item(item_id).limit(1)
    return db.scalar(query.where(Job.kind.in_(kinds)) if kinds else query)
