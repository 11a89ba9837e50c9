"""The Suspects step: the run's progress, then its table."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from igate.reports.runs import runs_csv
from igate.web.dependencies import Viewing
from igate.web.downloads import download
from igate.web.pages.paging import Offset
from igate.web.rendering import page
from igate.workflow import listing, questions, review, runs
from igate.workflow.paging import Page

router = APIRouter(prefix="/analyses/{item_id}")

_PAGE = 100


@router.get("/suspects")
def show_suspects(
    request: Request,
    access: Viewing,
    q: str = "",
    show: Literal["suspects", "all"] = "suspects",
    sort: listing.Sort = "evidence",
    descending: bool = False,
    offset: Offset = 0,
) -> Response:
    job, run = questions.latest_job(access), runs.current(access.db, access.item.id)
    if run is None or (job and job.active):
        return page(request, "analysis/waiting.html", step="Suspects", job=job)
    state = review.of_run(access.db, run)
    cases = listing.listed(state, q, sort, descending)
    if show == "suspects" and not q.strip() and state.screening.flagged:
        cases = [case for case in cases if case.computed.flagged]
    shown = Page(cases[offset : offset + _PAGE], len(cases), _PAGE, offset)
    view = {"q": q, "show": show, "sort": sort, "descending": descending}
    outdated = runs.outdated(access.db, run)
    return page(
        request, "analysis/suspects.html", job=job, review=state, shown=shown, view=view, outdated=outdated
    )


@router.get("/single-runs.csv")
def download_single_runs(access: Viewing) -> Response:
    frame = runs.single_runs_of(access.db, runs.require_current(access))
    return download(runs_csv(frame), f"{access.item.title} single runs.csv")
