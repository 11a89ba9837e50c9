"""Uploading tables, reading their receipts, correcting them and joining them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel, Field, ValidationError

from igate.errors import InputError
from igate.store.datasets import Dataset
from igate.tables import ReadOptions
from igate.tables.joining import JoinOptions, Matching
from igate.tables.options import Kind
from igate.web.api import jobs
from igate.web.api.items import ItemOut
from igate.web.api.models import Body
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Db, Editing, EditingEvenSignedOff, SignedIn, Viewing
from igate.web.downloads import download
from igate.workflow import corrections, datasets, joins, new_analyses
from igate.workflow.access import Access, NotFound

router = APIRouter(tags=["Data"])

OptionsField = Annotated[str, Form(description="The reader's settings as JSON, as for a correction.")]
_DATASET = "/items/{item_id}/datasets/{dataset_id}"


class Reading(Body):
    """The reader's settings. It works out from the file whatever is left out."""

    member: str | None = Field(None, description="The file in a zip archive")
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = Field(None, description="comma, semicolon, tab, pipe, space or one character")
    decimal: str | None = Field(None, description="point or comma")
    dates: str | None = Field(None, description="day-first, month-first or year-first")
    header_row: int | None = Field(None, description="Counted from 1; 0 for none")
    layout: str | None = Field(None, description="wide or long")
    kinds: dict[str, Kind] = Field({}, description="Column name to type")
    missing: tuple[str, ...] = Field((), description="More numbers or words that mean missing")
    keep_codes: bool = Field(False, description="Keep numbers such as -9999")


class Answer(Body):
    choice: str = Field(description="A key of the question's choices")


class Joining(Body):
    samples: Literal["lab", "data"] = Field("lab", description="The table whose rows stay rows")
    key: str | None = None
    readings_key: str | None = None
    time: str | None = None
    readings_time: str | None = None
    delay: str | None = Field(None, description="Such as 45 min")
    window: str | None = Field(None, description="By default, the usual time between samples")
    statistics: tuple[str, ...] = Field(("mean",), description="Any of mean, min, max and spread")


class QuestionOut(BaseModel):
    text: str
    option: str
    choices: dict[str, str]


class DatasetOut(BaseModel):
    id: int
    item_id: int
    role: str
    filename: str
    sha256: str
    created_at: datetime
    state: str = Field(description="reading, ready, question, failed or cancelled")
    question: QuestionOut | None
    error: str | None
    options: dict[str, Any]
    job: jobs.JobOut | None
    matching: Matching | None = Field(description="For a joined table")
    receipt: dict[str, Any] | None = Field(
        description="As `igate inspect --json` gives it; left out of lists"
    )


class NewAnalysisOut(ItemOut):
    dataset: DatasetOut


def describe(access: Access, dataset: Dataset, receipt: bool = True) -> DatasetOut:
    made: dict[str, Any] = {
        "job": dataset.job and jobs.describe(access, dataset.job),
        "matching": joins.matching_of(dataset),
        "options": {name: value for name, value in dataset.options.items() if name in Reading.model_fields},
        "receipt": datasets.receipt_of(dataset).to_dict() if receipt and dataset.ready else None,
    }
    return DatasetOut(
        **{name: made[name] if name in made else getattr(dataset, name) for name in DatasetOut.model_fields}
    )


def read_options(text: str) -> ReadOptions:
    try:
        return ReadOptions(**vars(Reading.model_validate_json(text)))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"The options are wrong: {' '.join(map(str, first['loc']))} {first['msg']}."
        ) from None


@router.post("/analyses", status_code=201)
def create_analysis(
    db: Db, user: SignedIn, file: UploadFile, title: Annotated[str, Form()] = "", options: OptionsField = "{}"
) -> NewAnalysisOut:
    """Start an analysis from a file. Follow `dataset.job` until the file is read."""
    return _created(*new_analyses.from_file(db, user, title, file.filename, file.file, read_options(options)))


@router.post("/analyses/examples/{key}", status_code=201)
def open_example(db: Db, user: SignedIn, key: str) -> NewAnalysisOut:
    """Start an analysis from simulated data: `furnace` or `moulding`."""
    return _created(*new_analyses.from_example(db, user, key))


@router.get("/analyses/{item_id}/data")
def get_data(access: Viewing) -> DatasetOut:
    """The newest data. While its state isn't ready, the analysis goes on with the one before."""
    if (dataset := datasets.latest(access.db, access.item.id, "data")) is None:
        raise NotFound("This analysis has no data yet.")
    return describe(access, dataset)


@router.post("/analyses/{item_id}/data", status_code=202)
def replace_data(access: Editing, file: UploadFile, options: OptionsField = "{}") -> DatasetOut:
    return describe(access, datasets.upload(access, "data", file.filename, file.file, read_options(options)))


@router.post("/analyses/{item_id}/lab", status_code=202)
def upload_second_table(access: Editing, file: UploadFile, options: OptionsField = "{}") -> DatasetOut:
    """The table to join to the data."""
    return describe(
        access, datasets.upload(access, joins.SECOND, file.filename, file.file, read_options(options))
    )


@router.post("/analyses/{item_id}/join", status_code=202)
def join(access: Editing, body: Joining) -> jobs.JobOut:
    """When the job is done, the joined table is the analysis's data."""
    options = JoinOptions(**body.model_dump(exclude={"samples"}))
    return jobs.describe(access, joins.start(access, options, second_has_samples=body.samples == "lab"))


@router.post("/analyses/{item_id}/join/{dataset_id}/undo")
def undo_join(access: Editing, dataset_id: int) -> DatasetOut:
    return describe(access, joins.undo(access, access.child(Dataset, dataset_id)))


@router.get("/items/{item_id}/datasets")
def list_datasets(access: Viewing, paging: Paging) -> Paged[DatasetOut]:
    """Every table of an analysis or a fit, newest first."""
    return paging.query(
        access.db, datasets.of_item(access.item.id), lambda row: describe(access, row, receipt=False)
    )


@router.get(_DATASET)
def get_dataset(access: Viewing, dataset_id: int) -> DatasetOut:
    return describe(access, access.child(Dataset, dataset_id))


@router.get(f"{_DATASET}/original")
def download_original(access: Viewing, dataset_id: int) -> Response:
    """The bytes that were uploaded."""
    return download(*datasets.original(access.db, access.child(Dataset, dataset_id)))


@router.get(f"{_DATASET}/table.parquet")
def download_table(access: Viewing, dataset_id: int) -> Response:
    """The table as it was read."""
    return download(*datasets.typed_file(access.db, access.child(Dataset, dataset_id)))


@router.post(f"{_DATASET}/answer", status_code=202)
def answer_question(access: EditingEvenSignedOff, dataset_id: int, body: Answer) -> DatasetOut:
    """Read the file again, as a new dataset, with its question settled."""
    return describe(access, corrections.answer(access, access.child(Dataset, dataset_id), body.choice))


@router.post(f"{_DATASET}/corrections", status_code=202)
def correct(access: EditingEvenSignedOff, dataset_id: int, body: Reading) -> DatasetOut:
    """Read the file again, as a new dataset, with these settings in place of the old ones."""
    return describe(
        access, corrections.correct(access, access.child(Dataset, dataset_id), ReadOptions(**vars(body)))
    )


def _created(access: Access, dataset: Dataset) -> NewAnalysisOut:
    return NewAnalysisOut(**vars(ItemOut.of(access)), dataset=describe(access, dataset))
