"""The Report step."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from igate.web.dependencies import EditingEvenSignedOff, Viewing
from igate.web.rendering import page, redirect
from igate.workflow import analysis_report, questions, reports, runs, validation, windows

router = APIRouter(prefix="/analyses/{item_id}/report")


@router.get("")
def show_reports(request: Request, access: Viewing) -> Response:
    run = runs.current(access.db, access.item.id)
    if run is None:
        return page(request, "analysis/waiting.html", step="Report", job=questions.latest_job(access))
    return page(
        request,
        "analysis/report.html",
        job=analysis_report.latest_job(access),
        stored=reports.of_item(access.db, access.item.id),
        standing=windows.standing(access.db, run),
        looked=validation.looked(access.db, run),
        cautions=list(analysis_report.cautions(access, run)),
    )


@router.post("")
def make_report(
    access: EditingEvenSignedOff, kind: Annotated[analysis_report.Kind, Form()] = "report"
) -> Response:
    analysis_report.start(access, kind)
    return redirect(f"{access.item.url}/report")
