"""Fitting as a job, the stored results, and their reports."""

from dataclasses import asdict, dataclass
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from igate.networks.diagnosis import Diagnosis, diagnose
from igate.networks.fitting import read_model
from igate.networks.penalties import read_penalty
from igate.networks.study import Choices, NetworkFit, study
from igate.progress import part
from igate.reports.network import NetworkReport, Remark, network_pdf
from igate.store import blobs
from igate.store.fits import StoredFit
from igate.store.items import Item
from igate.store.jobs import ACTIVE
from igate.store.people import User
from igate.words.networks import choices_summary
from igate.words.times import when
from igate.workflow import comments, reports
from igate.workflow.access import Access, Conflict
from igate.workflow.jobs import Context, Job, Save, enqueue, latest, task
from igate.workflow.networks import data

FITTING, REPORTING = "fit network", "network report"


@dataclass(frozen=True)
class Result:
    fit: NetworkFit
    diagnosis: Diagnosis
    files: tuple[tuple[str, str | None], ...]


_RESULT, _CHOICES = TypeAdapter(Result), TypeAdapter(Choices)


def start(access: Access, choices: Choices) -> Job:
    """What can be refused without the data is refused at once."""
    read_model(
        choices.model, choices.direction == "directed", bool(choices.same or choices.diff or choices.pair)
    )
    read_penalty(choices.penalty)
    access.lock()
    if (running := latest(access.db, access.item.id, FITTING)) and running.state in ACTIVE:
        raise Conflict("A fit of this network is still running. Wait for it, or cancel it.")
    access.record(f"started a fit: {choices_summary(choices)}")
    return enqueue(access, fit_network, data_id=data.current(access).id, choices=asdict(choices))


@task(FITTING)
def fit_network(context: Context, *, data_id: int, choices: dict[str, Any]) -> Save:
    graph = data.load(context, data_id, part(context.progress, 0, 0.15))
    done = study(graph, read_choices(choices), part(context.progress, 0.15, 0.5))
    result = Result(done.fit, diagnose(done, part(context.progress, 0.5, 1)), graph.files)
    with context.session() as db:
        blob_id = blobs.stage(db, _RESULT.dump_json(result))

    def save(db: Session) -> None:
        blobs.attach(db, blob_id, context.item_id)
        owners = {"item_id": context.item_id, "data_id": data_id, "author_id": context.user_id}
        db.add(
            StoredFit(**owners, choices=choices, bic=done.fit.bic, active=done.fit.active, result_id=blob_id)
        )

    return save


def read_choices(stored: dict[str, Any]) -> Choices:
    return _CHOICES.validate_python(stored)


def listed(item_id: int) -> Select:
    """Newest first."""
    return select(StoredFit).where(StoredFit.item_id == item_id).order_by(StoredFit.id.desc())


def newest(access: Access) -> StoredFit | None:
    return access.db.scalar(listed(access.item.id).limit(1))


def result_of(db: Session, stored: StoredFit) -> Result:
    return _RESULT.validate_json(blobs.read(db, stored.result_id))


def start_report(access: Access, stored: StoredFit) -> Job:
    return enqueue(access, make_report, fit_id=stored.id)


@task(REPORTING)
def make_report(context: Context, *, fit_id: int) -> Save:
    with context.session() as db:
        item, author = db.get_one(Item, context.item_id), db.get_one(User, context.user_id)
        result = result_of(db, db.get_one(StoredFit, fit_id))
        remarks = [
            Remark(said.author.name, said.created_at, said.text) for said in comments.thread(db, item.id)
        ]
        signed = (
            f"Signed off by {item.signed_off_by.name}, {when(item.signed_off_at)}."
            if item.signed_off_by
            else None
        )
        report = NetworkReport(
            item.title, result.fit, result.diagnosis, result.files, author.name, remarks, signed
        )
    context.progress(0.3, "Writing the report")
    content = network_pdf(report)

    def save(db: Session) -> None:
        reports.store(context.access(db), "report", f"{report.title} {report.made:%Y-%m-%d}.pdf", content)

    return save
