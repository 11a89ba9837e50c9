"""Every change of a job's state.

Each is one UPDATE that names the state it expects, so of two rivals only one succeeds. A start is known by
its number: a worker that was given up for dead can neither report nor finish.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from igate.store.base import now
from igate.store.items import Item
from igate.store.jobs import ACTIVE, CANCELLED, DONE, FAILED, QUEUED, RUNNING, Job

LEASE = timedelta(seconds=10)
# Without a limit, a job that brings down its worker would do so for ever. One that is killed from outside,
# or loses its server, is probably not to blame.
MAX_CRASHES, MAX_CUTS = 3, 100
_CRASHED = (
    "This job was cut off {} times. The machine may have run out of memory or disk space. "
    "Try again with fewer rows or columns, or ask your administrator."
)


@dataclass(frozen=True)
class Attempt:
    job_id: int
    number: int


def waiting(db: Session) -> list[int]:
    return list(db.scalars(select(Job.id).where(Job.state == QUEUED).order_by(Job.id)))


def claim(db: Session, job_id: int) -> Attempt | None:
    started = {"state": RUNNING, "attempt": Job.attempt + 1, "leased_until": now() + LEASE}
    return _change(db, Job.id == job_id, Job.state == QUEUED, share=0.0, message="Starting", **started)


def renew(db: Session, attempt: Attempt, share: float, message: str) -> bool:
    """Report progress. False if the attempt is no longer running."""
    return bool(_change(db, *_current(attempt), share=share, message=message, leased_until=now() + LEASE))


def has_finished(db: Session, attempt: Attempt) -> bool:
    same = (Job.id == attempt.job_id, Job.attempt == attempt.number)
    return db.scalar(select(Job.state).where(*same)) in (DONE, FAILED)


def finish(db: Session, attempt: Attempt, item_id: int) -> bool:
    """True if this attempt is the one to save its result, which it must do in the same transaction."""
    _lock_item(db, item_id)
    return bool(_change(db, *_current(attempt), state=DONE, share=1.0, message="", finished_at=now()))


def fail(db: Session, attempt: Attempt, message: str) -> None:
    _change(db, *_current(attempt), state=FAILED, message=message, finished_at=now())


def cancel(db: Session, job: Job) -> None:
    _lock_item(db, job.item_id)
    _change(db, Job.id == job.id, Job.state.in_(ACTIVE), state=CANCELLED, message="", finished_at=now())


def release(db: Session, attempt: Attempt) -> None:
    """Put a job back in the queue."""
    _change(db, *_current(attempt), state=QUEUED, share=0.0, message="")


def crash(db: Session, attempt: Attempt, by_itself: bool = False) -> None:
    """Start again a job whose worker died, unless that keeps happening."""
    if _change(db, *_current(attempt), crashes=Job.crashes + 1):
        crashes = db.scalars(select(Job.crashes).where(Job.id == attempt.job_id)).one()
        if crashes >= (MAX_CRASHES if by_itself else MAX_CUTS):
            fail(db, attempt, _CRASHED.format(crashes))
        else:
            release(db, attempt)


def recover(db: Session, watched: Collection[int]) -> None:
    """Take back the running jobs that nobody has reported on for too long, other than those `watched`."""
    lapsed = select(Job.id, Job.attempt).where(Job.state == RUNNING, Job.leased_until < now())
    for job_id, number in db.execute(lapsed.order_by(Job.id)).all():
        if job_id not in watched:
            crash(db, Attempt(job_id, number))


def _current(attempt: Attempt) -> tuple[ColumnElement[bool], ...]:
    return Job.id == attempt.job_id, Job.attempt == attempt.number, Job.state == RUNNING


def _change(db: Session, *where: ColumnElement[bool], **values: Any) -> Attempt | None:
    changed = db.execute(update(Job).where(*where).values(**values).returning(Job.id, Job.attempt)).first()
    return Attempt(*changed) if changed else None


def _lock_item(db: Session, item_id: int) -> None:
    """Whoever changes both an item and its job locks the item first, or Postgres could deadlock."""
    db.execute(select(Item.id).where(Item.id == item_id).with_for_update(key_share=True))
