"""Asking an analysis's question, its result, and its documents."""

from datetime import datetime

from fastapi import APIRouter, Response
from pydantic import Field

from igate.screening.question import Question
from igate.screening.results import LABELS
from igate.screening.split import Split
from igate.web.api.jobs import JobOut, describe
from igate.web.api.models import Body, PersonOut, Stored
from igate.web.dependencies import Editing, EditingEvenSignedOff, Viewing
from igate.web.pages.suspects import download_single_runs
from igate.workflow import analysis_report, questions, runs

router = APIRouter(prefix="/analyses/{item_id}", tags=["Screening"])


class ScreeningOut(Stored):
    id: int
    dataset_id: int
    author: PersonOut
    created_at: datetime
    question: Question
    split: Split
    evidence: dict[str, int] = Field(description="How many SSVs have each label")
    notes: list[str]


class Asking(Body):
    question: Question = Field(description="`target`, with `good` (high, low or a number) or `best`")
    seen_job: int | None = Field(
        None, description="If given, the answer is 409 if someone else has asked since that job (0 for none)"
    )


class NewDocument(Body):
    kind: analysis_report.Kind = "report"


@router.post("/screening", status_code=202)
def start_screening(access: Editing, body: Asking) -> JobOut:
    """A run under way is cancelled. Verdicts and comments are kept."""
    return describe(access, questions.ask(access, body.question, body.seen_job))


@router.get("/screening")
def get_screening(access: Viewing) -> ScreeningOut:
    """The latest that finished."""
    run = runs.require_current(access)
    screening = runs.screening_of(run)
    return ScreeningOut(
        id=run.id,
        dataset_id=run.dataset_id,
        author=PersonOut.model_validate(run.author),
        created_at=run.created_at,
        question=screening.question,
        split=screening.split,
        evidence={label: len(screening.labelled(label)) for label in LABELS},
        notes=[*screening.notes, *analysis_report.cautions(access, run)],
    )


@router.post("/reports", status_code=202)
def make_a_document(access: EditingEvenSignedOff, body: NewDocument | None = None) -> JobOut:
    """When the job is done, the document is the first of `/items/{item_id}/reports`."""
    return describe(access, analysis_report.start(access, (body or NewDocument()).kind))


router.add_api_route("/single-runs.csv", download_single_runs, response_class=Response)
