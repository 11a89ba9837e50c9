"""Asking an analysis's question: a draft for each person, a preview of its rows, and the run."""

from collections.abc import Iterable
from dataclasses import replace

from igate.errors import InputError
from igate.names import match_name
from igate.screening.candidates import MAX_LEVELS
from igate.screening.columns import Columns
from igate.screening.question import Question
from igate.screening.resolve import propose_time, resolve
from igate.screening.study import Study, rebuild
from igate.store.analyses import Draft
from igate.store.base import now
from igate.store.datasets import Dataset
from igate.words.question import goal
from igate.workflow import datasets, jobs, runs
from igate.workflow.access import Access, Conflict
from igate.workflow.screening import KIND, QUESTION, screen

_MOST_CODES = 10


def latest_job(access: Access) -> jobs.Job | None:
    return jobs.latest(access.db, access.item.id, KIND)


def require_data(access: Access) -> Dataset:
    dataset = datasets.current(access.db, access.item.id, "data")
    if dataset is None:
        raise InputError("This analysis has no data that could be read yet.")
    return dataset


def standing(access: Access) -> Question:
    """What the user was last working on, unless a run has been made since. At first, only the time column."""
    run = runs.current(access.db, access.item.id)
    draft = access.db.get(Draft, (access.item.id, access.user.id)) if access.can_edit else None
    if draft and (run is None or draft.saved_at > run.created_at):
        return QUESTION.validate_python(draft.question)
    if run:
        return runs.screening_of(run).question
    dataset = require_data(access)
    times = datasets.load(access.db, dataset, _time_columns(dataset)).frame
    return Question("", time=propose_time(Columns(times)))


def save_draft(access: Access, question: Question) -> None:
    access.lock()
    stored = QUESTION.dump_python(question, mode="json")
    access.db.merge(Draft(item_id=access.item.id, author_id=access.user.id, question=stored, saved_at=now()))
    access.db.flush()


def preview(access: Access, question: Question) -> Study:
    """The rows that the question covers, with no SSV loaded. Raises InputError if it can't be asked."""
    dataset = require_data(access)
    names = [column.name for column in datasets.receipt_of(dataset).columns]
    known = set(names)
    left_out = {
        name if name in known else match_name(name, names) for name in (*question.exclude, *question.outcomes)
    }
    question = replace(question, tie_breakers=())
    needed = {*(match_name(name, names) for name in question.columns), *_time_columns(dataset)}
    frame = datasets.load(access.db, dataset, sorted(needed)).frame
    question = replace(question, exclude=tuple(left_out & needed), outcomes=())
    return rebuild(frame, resolve(Columns(frame), question))


def levels(access: Access, dataset: Dataset, names: Iterable[str]) -> dict[str, list[str]]:
    """The categories of those columns that have few enough to choose from. Numbers can stand for a few."""
    columns = Columns(datasets.load(access.db, dataset, sorted(names)).frame)
    most = {"number": _MOST_CODES, "time": 0, "category": MAX_LEVELS, "text": MAX_LEVELS}
    few = [name for name, kind in columns.kinds.items() if columns.frame[name].nunique() <= most[kind]]
    return {name: list(columns.levels(name).categories) for name in few}


def ask(access: Access, question: Question, seen_job: int | None = None) -> jobs.Job:
    """Start screening, in place of any run under way. `seen_job` is the latest the user knew of, or 0."""
    asked = preview(access, question).question
    save_draft(access, question)
    before = latest_job(access)
    if before and seen_job not in (None, before.id) and before.user_id != access.user.id:
        raise Conflict(
            "Someone else has asked a question of this data since you opened the page. "
            "See it under Suspects in another tab, or send yours again to replace it."
        )
    if before and before.active:
        jobs.cancel(access, before)
    access.record(f"started a screening: {goal(asked, {})}")
    stored = QUESTION.dump_python(question, mode="json")
    return jobs.enqueue(access, screen, dataset_id=require_data(access).id, question=stored)


def _time_columns(dataset: Dataset) -> list[str]:
    return [column.name for column in datasets.receipt_of(dataset).columns if column.kind == "time"]
