"""A network fit's result, and its exports."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from igate.reports.network import CsvTable, network_csv, view
from igate.store.fits import StoredFit
from igate.web.dependencies import EditingEvenSignedOff, Viewing
from igate.web.downloads import download
from igate.web.rendering import is_fragment, page, redirect
from igate.words.networks import choices_summary
from igate.workflow.jobs import latest
from igate.workflow.networks import data, fits

router = APIRouter(prefix="/networks/{item_id}")

_FITS_LISTED, _HUBS_LISTED = 20, 100


@router.get("")
def open_network(request: Request, access: Viewing) -> Response:
    """The fit under way, or else the newest result, or else the setup, which also says why a fit failed."""
    job, stored = latest(access.db, access.item.id, fits.FITTING), fits.newest(access)
    if job and job.active:
        return page(request, "networks/fitting.html", job=job, fitted=stored is not None)
    failed = job and job.state != "done" and access.can_edit
    return redirect(stored.url if stored and not failed else f"{access.item.url}/setup")


@router.get("/result")
def newest_result(access: Viewing) -> Response:
    stored = fits.newest(access)
    return redirect(stored.url if stored else access.item.url)


@router.get("/result/export")
def newest_exports(access: Viewing) -> Response:
    stored = fits.newest(access)
    return redirect(f"{stored.url}/export" if stored else access.item.url)


@router.get("/fits/{fit_id}")
def show_fit(
    request: Request, access: Viewing, fit_id: int, colour: Annotated[int, Query(ge=0)] = 0
) -> Response:
    stored = access.child(StoredFit, fit_id)
    result = fits.result_of(access.db, stored)
    others = access.db.scalars(fits.listed(access.item.id).limit(_FITS_LISTED))
    return page(
        request,
        "networks/drawing.html" if is_fragment(request) else "networks/result.html",
        stored=stored,
        colour=colour,
        history=[(other, choices_summary(fits.read_choices(other.choices))) for other in others],
        outdated=stored.data_id != data.current(access).id,
        **view(result.fit, result.diagnosis, _HUBS_LISTED),
    )


@router.get("/fits/{fit_id}/export")
def show_exports(request: Request, access: Viewing, fit_id: int) -> Response:
    stored = access.child(StoredFit, fit_id)
    job = latest(access.db, access.item.id, fits.REPORTING)
    return page(
        request,
        "networks/export.html",
        stored=stored,
        job=job if job and job.params["fit_id"] == fit_id else None,
    )


@router.post("/fits/{fit_id}/export")
def make_report(access: EditingEvenSignedOff, fit_id: int) -> Response:
    stored = access.child(StoredFit, fit_id)
    fits.start_report(access, stored)
    return redirect(f"{stored.url}/export")


@router.get("/fits/{fit_id}/{table}.csv")
def download_csv(access: Viewing, fit_id: int, table: CsvTable) -> Response:
    """The coefficients with their odds ratios, or the nodes whose parameter is not 0."""
    fit = fits.result_of(access.db, access.child(StoredFit, fit_id)).fit
    return download(network_csv(fit, table), f"{access.item.title} {table}.csv")
