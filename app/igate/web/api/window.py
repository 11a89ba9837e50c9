"""The operating window, its validation and its follow-up."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter, UploadFile
from pydantic import BaseModel, Field

from igate.screening.advice import Advice
from igate.screening.follow_up import FollowUp
from igate.screening.validation import Worth
from igate.screening.window import MAX_LIMITS, MIN_COVERAGE, Limit, Window
from igate.store.datasets import Dataset
from igate.web.api import datasets as dataset_api
from igate.web.api import jobs as job_api
from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Editing, EditingEvenSignedOff, Reviewing, Viewing
from igate.workflow import datasets, follow_up, runs, validation, windows, worth
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses/{item_id}", tags=["Window"])

_SEEN = "If given, the answer is 409 unless it is still the window's `version`"


class NewSearch(Body):
    max_limits: int = MAX_LIMITS
    min_coverage: float = MIN_COVERAGE
    seen_version: int | None = Field(default=None, description=_SEEN)


class NewLimit(Body):
    name: str
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] | None = None
    lag: int = Field(default=0, description="Ignored: a limit has the lag that screening found")


class NewLimits(Body):
    limits: list[NewLimit] = Field(max_length=100)
    seen_version: int | None = Field(default=None, description=_SEEN)

    def given(self) -> list[Limit]:
        return [Limit(**dict(limit)) for limit in self.limits]


class NewLook(Body):
    dataset_id: int | None = Field(default=None, description="A second file; null for the held-out rows")
    seen_version: int | None = Field(default=None, description=_SEEN)


class NewWorth(Body):
    per_unit: float | None = Field(description="What a unit of gain earns on one row; null withdraws it")
    currency: str = ""


class NewFollowUp(Body):
    dataset_id: int


class WindowOut(BaseModel):
    version: int = Field(description="0 until the window has been searched for")
    window: dict[str, Any] | None = Field(description="As in `igate screen --json`, from the latest look")
    outdated: bool = Field(description="The kept SSVs have changed since the search")
    changed_after_look: bool
    worth: Worth | None


class _EntryOut(Stored):
    id: int
    run_id: int
    author: PersonOut
    created_at: datetime


class VersionOut(_EntryOut):
    moved: bool
    window: Window | None


class LookOut(_EntryOut):
    dataset_id: int | None
    advice: Advice


class FollowUpOut(_EntryOut):
    dataset_id: int
    result: FollowUp


@router.get("/window")
def get_window(access: Viewing) -> WindowOut:
    return _described(access)


@router.post("/window", status_code=202)
def find_window(access: Editing, body: NewSearch | None = None) -> job_api.JobOut:
    """Search the screening rows, among the kept SSVs or, until one is kept, the confirmed ones."""
    body = body or NewSearch()
    job = windows.start_finding(access, body.max_limits, body.min_coverage, body.seen_version)
    return job_api.describe(access, job)


@router.post("/window/preview")
def preview_limits(access: Reviewing, body: NewLimits) -> Window:
    """The figures of these limits on the screening rows. Nothing is saved."""
    return windows.preview(access.db, _standing(access), body.given())


@router.put("/window/limits")
def move_limits(access: Reviewing, body: NewLimits) -> WindowOut:
    windows.move(access, body.given(), body.seen_version)
    return _described(access)


@router.get("/window/versions")
def list_versions(access: Viewing, paging: Paging) -> Paged[VersionOut]:
    """Each search and each move since the latest screening, newest first."""
    return paging.sequence(_standing(access).versions, VersionOut.model_validate)


@router.put("/window/worth")
def give_worth(access: Editing, body: NewWorth) -> WindowOut:
    worth.give(access, body.per_unit, body.currency)
    return _described(access)


@router.post("/validation-files", status_code=202)
def upload_second_file(
    access: Editing, file: UploadFile, options: dataset_api.OptionsField = "{}"
) -> dataset_api.DatasetOut:
    """Once it is read, give its id to a look."""
    return dataset_api.describe(
        access,
        datasets.upload(access, validation.ROLE, file.filename, file.file, dataset_api.read_options(options)),
    )


@router.post("/looks", status_code=202)
def look(access: Editing, body: NewLook | None = None) -> job_api.JobOut:
    """Check the window and the bands on unseen rows. Every look is recorded, and listed in the report."""
    body = body or NewLook()
    second = None if body.dataset_id is None else access.child(Dataset, body.dataset_id)
    return job_api.describe(access, validation.start_looking(access, second, body.seen_version))


@router.get("/looks")
def list_looks(access: Viewing, paging: Paging) -> Paged[LookOut]:
    """Oldest first."""
    return paging.sequence(
        validation.looks_of(access.db, runs.require_current(access)), LookOut.model_validate
    )


@router.post("/follow-up-files", status_code=202)
def upload_later_file(
    access: EditingEvenSignedOff, file: UploadFile, options: dataset_api.OptionsField = "{}"
) -> dataset_api.DatasetOut:
    """The comparison starts once the file is read. If reading raises a question, answer it and start one."""
    return dataset_api.describe(
        access, follow_up.upload(access, file.filename, file.file, dataset_api.read_options(options))
    )


@router.post("/follow-ups", status_code=202)
def start_follow_up(access: EditingEvenSignedOff, body: NewFollowUp) -> job_api.JobOut:
    return job_api.describe(access, follow_up.start(access, access.child(Dataset, body.dataset_id)))


@router.get("/follow-ups")
def list_follow_ups(access: Viewing, paging: Paging) -> Paged[FollowUpOut]:
    """Newest first."""
    return paging.query(access.db, follow_up.of_item(access.item.id), FollowUpOut.model_validate)


def _standing(access: Access) -> windows.Standing:
    return windows.standing(access.db, runs.require_current(access))


def _described(access: Access) -> WindowOut:
    now = _standing(access)
    recorded = validation.recorded(access.db, now)
    return WindowOut(
        version=now.version,
        window=recorded.advice.window_dict(),
        outdated=now.outdated,
        changed_after_look=recorded.changed_after_look,
        worth=recorded.worth,
    )
