"""Following and cancelling long work."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import EditingEvenSignedOff, Viewing
from igate.workflow.access import Access
from igate.workflow.jobs import Job, cancel, of_item

router = APIRouter(prefix="/items/{item_id}/jobs", tags=["Jobs"])


class JobOut(BaseModel):
    id: int
    item_id: int
    kind: str
    state: str = Field(description="queued, running, done, failed or cancelled")
    share: float = Field(description="How much is done, from 0 to 1")
    message: str = Field(description="What is happening, or why the job failed")
    cancellable: bool
    created_at: datetime
    finished_at: datetime | None


def describe(access: Access, job: Job) -> JobOut:
    stored = {name: getattr(job, name) for name in JobOut.model_fields if name != "cancellable"}
    return JobOut(**stored, cancellable=job.active and access.is_editor)


@router.get("")
def list_jobs(access: Viewing, paging: Paging) -> Paged[JobOut]:
    """Newest first, including those that another job started."""
    return paging.query(access.db, of_item(access.item.id), lambda job: describe(access, job))


@router.get("/{job_id}")
def get_job(access: Viewing, job_id: int) -> JobOut:
    return describe(access, access.child(Job, job_id))


@router.post("/{job_id}/cancel")
def cancel_job(access: EditingEvenSignedOff, job_id: int) -> JobOut:
    """A cancelled job saves nothing. One that has already finished stays as it is."""
    job = access.child(Job, job_id)
    cancel(access, job)
    return describe(access, job)
