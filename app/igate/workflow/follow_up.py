"""Checking a later period against an analysis's window. It changes nothing of a signed-off result."""

from typing import BinaryIO

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.screening.follow_up import FollowUp, follow_up
from igate.screening.window import Window
from igate.store.analyses import Run
from igate.store.datasets import Dataset
from igate.store.windows import FollowUpResult
from igate.tables import ReadOptions
from igate.workflow import datasets, runs, validation, windows
from igate.workflow.access import Access
from igate.workflow.jobs import Context, Job, Save, enqueue, latest, task

ROLE = "follow-up"
_FOLLOW_UP = TypeAdapter(FollowUp)


def of_item(item_id: int) -> Select:
    """Newest first."""
    return select(FollowUpResult).filter_by(item_id=item_id).order_by(FollowUpResult.id.desc())


def result_of(stored: FollowUpResult) -> FollowUp:
    return _FOLLOW_UP.validate_python(stored.result)


def latest_job(access: Access) -> Job | None:
    return latest(access.db, access.item.id, "follow-up")


def require_window(db: Session, run: Run) -> Window:
    window = windows.standing(db, run).window
    if window is None:
        raise InputError("A follow-up needs an operating window. Find one in the Validate step first.")
    return window


def upload(access: Access, filename: str | None, stream: BinaryIO, options: ReadOptions) -> Dataset:
    """The comparison starts by itself, unless the file raises a question."""
    require_window(access.db, runs.require_current(access))
    return datasets.upload(access, ROLE, filename, stream, options, reading=read_and_start)


@task("read-follow-up")
def read_and_start(context: Context, *, dataset_id: int) -> Save:
    save_table = datasets.read(context, dataset_id=dataset_id)

    def save(db: Session) -> None:
        save_table(db)
        if db.get_one(Dataset, dataset_id).ready:
            access = context.access(db)
            enqueue(access, follow, run_id=runs.require_current(access).id, dataset_id=dataset_id)

    return save


def start(access: Access, dataset: Dataset) -> Job:
    run = runs.require_current(access)
    require_window(access.db, run)
    datasets.receipt_of(dataset)
    access.lock()
    windows.require_idle(latest_job(access))
    return enqueue(access, follow, run_id=run.id, dataset_id=dataset.id)


@task("follow-up")
def follow(context: Context, *, run_id: int, dataset_id: int) -> Save:
    context.progress(0.1, "Comparing with the analysis")
    with context.session() as db:
        run, dataset = db.get_one(Run, run_id), db.get_one(Dataset, dataset_id)
        limits = require_window(db, run).limits
        sensors = [suspect.name for suspect in runs.screening_of(run).ssvs if suspect.label != "untested"]
        study, frame = validation.study_beside(db, run, dataset, sensors), datasets.load(db, dataset).frame
    result = _FOLLOW_UP.dump_python(follow_up(study, frame, limits, sensors), mode="json")

    def save(db: Session) -> None:
        access = context.access(db)
        ids = {"item_id": access.item.id, "run_id": run_id, "author_id": access.user.id}
        db.add(FollowUpResult(dataset_id=dataset_id, result=result, **ids))
        access.record(f"followed up with “{dataset.filename}”")

    return save
