"""Network fits: upload the files, fit, and fetch the result."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, Self

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel, Field

from igate.networks.building import Direction
from igate.networks.building.outline import Outline
from igate.networks.results import Model
from igate.networks.study import Choices
from igate.store.fits import NetworkData, StoredFit
from igate.web import forms
from igate.web.api import jobs
from igate.web.api.items import ItemOut
from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Db, Editing, EditingEvenSignedOff, SignedIn, Viewing
from igate.web.pages.network_results import download_csv
from igate.web.pages.networks import Upload, download_file, uploaded
from igate.workflow.access import Access
from igate.workflow.networks import data, fits
from igate.workflow.networks.data import FileRole

router = APIRouter(prefix="/networks", tags=["Networks"])


class NetworkOut(BaseModel):
    item: ItemOut
    files: dict[str, str] = Field(description="The name of each of edges, nodes and pairs that was given")
    job: jobs.JobOut | None = Field(description="The job that reads the files")
    outline: Outline | None = Field(description="What was read, once the job is done")
    question: dict[str, Any] | None = Field(
        description="If a file is ambiguous: its role, the text, the option and its choices"
    )

    @classmethod
    def of(cls, access: Access, network: NetworkData) -> Self:
        return cls(
            item=ItemOut.of(access),
            files={role: file.name for role, file in data.files_of(network).items()},
            job=jobs.describe(access, network.job) if network.job else None,
            outline=data.outline_of(network),
            question=network.question,
        )


class NetworkReading(Body):
    """The reader's options. Those that are left out stay as they are."""

    sheet: str | None = None
    member: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    dates: str | None = None
    header_row: int | None = None
    keep_codes: bool = False


class FitIn(Body):
    direction: Direction | None = Field(
        None, description="Needed if a good share of links, but not all, are listed both ways"
    )
    node_count: int | None = Field(
        None, description="Without it or a node table, isolated nodes are taken to be none"
    )
    same: tuple[str, ...] = ()
    diff: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    model: Model = "sparse-beta"
    penalty: str | float = Field("bic", description="bic, theory or a number")


class FitOut(Stored):
    id: int
    url: str = Field(description="The path of its page")
    author: PersonOut
    created_at: datetime
    choices: Choices
    bic: float
    active: int


@router.post("", status_code=201)
def create_network(
    db: Db,
    user: SignedIn,
    edges: UploadFile,
    nodes: Upload = None,
    pairs: Upload = None,
    title: forms.Field = "",
) -> NetworkOut:
    """`edges` is an edge list, an adjacency matrix, or a GraphML, GML or Pajek file."""
    access = data.create(db, user, data.stage(db, uploaded(edges=edges, nodes=nodes, pairs=pairs)), title)
    return NetworkOut.of(access, data.current(access))


@router.get("/{item_id}")
def get_network(access: Viewing) -> NetworkOut:
    return NetworkOut.of(access, data.current(access))


@router.put("/{item_id}/files/{role}", status_code=202)
def add_or_replace_a_file(access: Editing, role: FileRole, file: UploadFile) -> NetworkOut:
    return NetworkOut.of(access, data.add_files(access, data.stage(access.db, uploaded(**{role: file}))))


@router.patch("/{item_id}/files/{role}", status_code=202)
def read_a_file_again(access: Editing, role: FileRole, body: NetworkReading) -> NetworkOut:
    """This also answers the reader's question."""
    return NetworkOut.of(access, data.read_again(access, role, body.model_dump(exclude_unset=True)))


@router.delete("/{item_id}/files/{role}", status_code=202)
def remove_a_file(access: Editing, role: FileRole) -> NetworkOut:
    return NetworkOut.of(access, data.remove_file(access, role))


@router.post("/{item_id}/fits", status_code=202)
def start_a_fit(access: Editing, body: FitIn) -> jobs.JobOut:
    """It need not wait for the files to be read. When the job is done, the fit is the first in the list."""
    return jobs.describe(access, fits.start(access, fits.read_choices(body.model_dump())))


@router.get("/{item_id}/fits")
def list_fits(access: Viewing, paging: Paging) -> Paged[FitOut]:
    """Newest first."""
    return paging.query(access.db, fits.listed(access.item.id), FitOut.model_validate)


@router.get("/{item_id}/fits/{fit_id}")
def get_fit(access: Viewing, fit_id: int) -> dict[str, Any]:
    """What `igate network --json` prints, with the fit's `checks` and the `giant` component's fit."""
    result = fits.result_of(access.db, access.child(StoredFit, fit_id))
    checks, giant = result.diagnosis.checks, result.diagnosis.giant
    return result.fit.to_dict() | {"checks": checks and asdict(checks), "giant": asdict(giant)}


@router.post("/{item_id}/fits/{fit_id}/report", status_code=202)
def make_a_report(access: EditingEvenSignedOff, fit_id: int) -> jobs.JobOut:
    """When the job is done, the PDF is among the item's reports."""
    return jobs.describe(access, fits.start_report(access, access.child(StoredFit, fit_id)))


router.add_api_route("/{item_id}/files/{role}", download_file, response_class=Response)
router.add_api_route("/{item_id}/fits/{fit_id}/{table}.csv", download_csv, response_class=Response)
