"""The stored reports of an item."""

from datetime import datetime

from fastapi import APIRouter, Response

from igate.web.api.models import PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Viewing
from igate.web.pages.reports import download_report
from igate.workflow import reports

router = APIRouter(prefix="/items/{item_id}/reports", tags=["Reports"])


class ReportOut(Stored):
    id: int
    kind: str
    filename: str
    size: int
    sha256: str
    author: PersonOut
    created_at: datetime


@router.get("")
def list_reports(access: Viewing, paging: Paging) -> Paged[ReportOut]:
    """Newest first. A stored report never changes."""
    return paging.query(access.db, reports.listed(access.item.id), ReportOut.model_validate)


router.add_api_route("/{report_id}", download_report, response_class=Response)
