"""Running one claimed job in this process."""

import logging

from igate.errors import InputError
from igate.progress import Progress, silent
from igate.store.database import Database
from igate.store.jobs import Job
from igate.workflow.jobs import states
from igate.workflow.jobs.states import Attempt
from igate.workflow.jobs.tasks import Context, task_named

_log = logging.getLogger(__name__)

OUT_OF_MEMORY = (
    "This job ran out of memory and was stopped. Try again with fewer rows or columns, "
    "or ask your administrator to allow jobs more memory."
)
_FAULT = "This job failed because of a fault in iGATE. The server's log has the details, under job {}."


def run(database: Database, attempt: Attempt, progress: Progress) -> None:
    """Compute and save. What the task raises is the caller's to record, with `record_failure`."""
    with database.session() as db:
        job = db.get(Job, attempt.job_id)
    if job is None:
        return
    context = Context(job.id, job.item_id, job.user_id, database.session, progress)
    save = task_named(job.kind)(context, **job.params)
    with database.session() as db:
        if states.finish(db, attempt, job.item_id):
            save(db)


def record_failure(database: Database, attempt: Attempt, error: BaseException) -> None:
    if isinstance(error, InputError):
        message = str(error)
    elif isinstance(error, MemoryError):
        message = OUT_OF_MEMORY
    else:
        _log.error("Job %d failed.", attempt.job_id, exc_info=error)
        message = _FAULT.format(attempt.job_id)
    with database.session() as db:
        states.fail(db, attempt, message)


def run_pending(database: Database) -> None:
    """Run the waiting jobs here and now, for scripts and tests. A fault in a task is raised."""
    while True:
        with database.session() as db:
            attempt = next(filter(None, (states.claim(db, job_id) for job_id in states.waiting(db))), None)
        if attempt is None:
            return
        try:
            run(database, attempt, silent)
        except InputError as error:
            record_failure(database, attempt, error)
