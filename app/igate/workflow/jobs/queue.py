"""Asking for long work, and calling it off."""

import threading
from typing import Any

from sqlalchemy import event

from igate.store.jobs import Job
from igate.workflow.access import Access, Role
from igate.workflow.jobs import states
from igate.workflow.jobs.tasks import Task, kind_of

# Set when there may be work, so that this process's dispatcher need not wait for its next look.
doorbell = threading.Event()


def enqueue(access: Access, task: Task, **params: Any) -> Job:
    """Add a job, which starts when the session commits. `params` must be plain JSON."""
    job = Job(item_id=access.item.id, user_id=access.user.id, kind=kind_of(task), params=params)
    access.db.add(job)
    access.db.flush()
    event.listen(access.db, "after_commit", lambda _db: doorbell.set())
    return job


def cancel(access: Access, job: Job) -> None:
    """Stop a job so that it saves nothing. One that has finished stays as it is."""
    access.require(Role.EDITOR)
    states.cancel(access.db, job)
    access.db.refresh(job)
