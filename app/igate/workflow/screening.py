"""The job that screens an analysis's data."""

import hashlib
import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from pydantic import TypeAdapter
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from igate import __version__
from igate.progress import Progress, part
from igate.screening import overlap
from igate.screening.profile import profile
from igate.screening.question import Question
from igate.screening.results import Screening
from igate.screening.run import run
from igate.screening.study import Study, prepare
from igate.store.analyses import Finding, Run
from igate.store.datasets import Dataset
from igate.words.question import goal
from igate.workflow import datasets, runs
from igate.workflow.jobs import Context, Save, task

KIND = "screen"
QUESTION = TypeAdapter(Question)
_ROWS_DRAWN_IN_TIME = 200_000


@task(KIND)
def screen(context: Context, *, dataset_id: int, question: dict[str, Any]) -> Save:
    context.progress(0, "Loading the data")
    with context.session() as db:
        dataset = db.get_one(Dataset, dataset_id)
        table, fingerprint = datasets.load(db, dataset), datasets.fingerprint(dataset)
        study = prepare(table.frame, QUESTION.validate_python(question))
        rescreened = _seen_before(db, dataset, table.frame, study.question.time)[study.held_out.positions]
    screening = run(study, part(context.progress, 0.05, 0.9))
    findings = _findings(study, screening, part(context.progress, 0.9, 1))
    result = Run(
        item_id=context.item_id,
        dataset_id=dataset_id,
        author_id=context.user_id,
        version=__version__,
        basis=_basis(screening.question, fingerprint),
        goal=goal(screening.question, table.units),
        screening=runs.SCREENING.dump_json(screening).decode(),
        units=table.units,
        screened=runs.pack_rows(study.screening.positions, len(table.frame)),
        rescreened=int(rescreened.sum()),
    )

    def save(db: Session) -> None:
        db.add(result)
        db.flush()
        db.execute(insert(Finding).values(run_id=result.id), findings)

    return save


def _findings(study: Study, screening: Screening, progress: Progress) -> list[dict[str, str]]:
    """Charts' data is made here where it will surely be wanted, or where a page would have to wait for it."""
    long = study.screening.columns.length > _ROWS_DRAWN_IN_TIME
    wanted = screening.flagged if long else screening.labelled("confirmed")
    findings = []
    for done, suspect in enumerate(screening.ssvs):
        drawn = ""
        if done < len(wanted):
            progress(done / len(wanted), "Preparing the charts")
            drawn = runs.PROFILE.dump_json(profile(study, suspect)).decode()
        findings.append(
            {"name": suspect.name, "tag": runs.tag_of(suspect.name), "label": suspect.label, "profile": drawn}
        )
    return findings


def _basis(question: Question, data: str) -> str:
    parts = [data, question.target, question.good, question.best, question.worst]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _seen_before(db: Session, dataset: Dataset, frame: pd.DataFrame, time: str | None) -> np.ndarray:
    """A mask of the rows that an earlier run screened, in this version of the data or another."""
    by_dataset = defaultdict(list)
    for earlier in db.scalars(select(Run).where(Run.item_id == dataset.item_id)):
        by_dataset[earlier.dataset].append(earlier)
    seen = np.zeros(len(frame), bool)
    for version, earlier_runs in by_dataset.items():
        receipt = datasets.receipt_of(version)
        mask = np.any([runs.screened_rows(earlier, receipt.rows) for earlier in earlier_runs], axis=0)
        if version.id != dataset.id:
            names = overlap.telling_columns([column.name for column in receipt.columns], frame.columns, time)
            mask = (
                overlap.recurring(datasets.load(db, version, names).frame[mask], frame, time)
                if names
                else False
            )
        seen |= mask
    return seen
