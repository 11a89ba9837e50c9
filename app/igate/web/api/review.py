"""A screening's SSVs, and the experts' verdicts and bands."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from igate.web.api.models import Body, PersonOut, Stored
from igate.web.api.paging import Paged, Paging
from igate.web.dependencies import Reviewing, Viewing
from igate.words.verdicts import REASONS
from igate.workflow import judging, listing, review, runs
from igate.workflow.review import Case, Ranges

router = APIRouter(prefix="/analyses/{item_id}", tags=["Review"])

_SEEN_RUN = (
    "If given, the answer is 409 if the target, its direction or the data has changed since that screening"
)


class NewVerdicts(Body):
    names: list[str]
    decision: judging.Decision
    reason: str = Field("", description=f"For a discard: {', '.join(REASONS)}")
    note: str = ""
    seen_run: int | None = Field(None, description=_SEEN_RUN)
    seen_verdict: int | None = Field(None, description="The owner's verdict overrules none with a higher id")


class NewBands(Body):
    name: str
    bands: Ranges | None = Field(description="null puts the computed bands back")
    seen_run: int | None = Field(None, description=_SEEN_RUN)
    seen_edit: int | None = Field(
        None, description="If given, the answer is 409 unless it is still `last_edit`"
    )


class VerdictOut(Stored):
    id: int
    item_id: int
    run_id: int
    name: str
    decision: str
    reason: str
    note: str
    author: PersonOut
    created_at: datetime


@router.get("/ssvs")
def list_ssvs(
    access: Viewing, paging: Paging, q: str = "", sort: listing.Sort = "evidence", descending: bool = False
) -> Paged[dict[str, Any]]:
    """Each has the keys of `igate screen --json`, with the bands as moved, and `status` and `last_edit`."""
    state = review.of_run(access.db, runs.require_current(access))
    return paging.sequence(listing.listed(state, q, sort, descending), _described)


@router.get("/verdicts")
def list_verdicts(access: Viewing, paging: Paging) -> Paged[VerdictOut]:
    """Every verdict ever given in this analysis, oldest first."""
    return paging.query(access.db, review.verdicts_of(access.item.id), VerdictOut.model_validate)


@router.post("/verdicts", status_code=201)
def give_verdicts(access: Reviewing, body: NewVerdicts) -> list[VerdictOut]:
    return [VerdictOut.model_validate(verdict) for verdict in judging.judge(access, **dict(body))]


@router.put("/bands")
def move_bands(access: Reviewing, body: NewBands) -> dict[str, Any]:
    edit = judging.move_bands(access, body.name, body.bands, seen_run=body.seen_run, seen_edit=body.seen_edit)
    return _described(review.of_run(access.db, edit.run).case(edit.name))


def _described(case: Case) -> dict[str, Any]:
    return case.suspect.to_dict() | {"status": case.status, "last_edit": case.last_edit}
