"""Where an analysis stands on its way from data to report."""

from typing import NamedTuple

from igate.workflow import datasets, questions, reports, review, runs, validation
from igate.workflow.access import Access


class Step(NamedTuple):
    label: str
    address: str
    done: bool


def steps(access: Access) -> list[Step]:
    db, item = access.db, access.item
    run = runs.current(db, item.id)
    reported = run and any(
        report.created_at > run.created_at for report in reports.of_item(db, item.id, "report")
    )
    done = {
        "Data": datasets.current(db, item.id, "data") is not None,
        "Question": run is not None,
        "Suspects": run is not None,
        "Review": run is not None and review.begun(db, run),
        "Validate": run is not None and validation.looked(db, run),
        "Report": bool(reported),
    }
    return [Step(label, f"{item.url}/{label.lower()}", finished) for label, finished in done.items()]


def landing(access: Access) -> str:
    """The step at which someone who opens the analysis has most to do or see."""
    data, question, suspects, reviewing, validating, report = steps(access)
    job = questions.latest_job(access)
    if job and job.active:
        return suspects.address
    if not suspects.done:
        return (question if job else data).address
    if access.can_review and not access.can_edit:
        return reviewing.address
    return next((step for step in (report, validating, reviewing) if step.done), suspects).address
