"""Downloading a stored report."""

from fastapi import APIRouter, Response

from igate.store import blobs
from igate.store.items import Report
from igate.web.dependencies import Viewing
from igate.web.downloads import download

router = APIRouter()


@router.get("/items/{item_id}/reports/{report_id}")
def download_report(access: Viewing, report_id: int) -> Response:
    report = access.child(Report, report_id)
    return download(blobs.chunks(access.db, report.blob_id), report.filename, report.size)
