"""The page that says what was read, and asks for the direction, the covariates and the model."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from igate.errors import InputError
from igate.networks.building import Direction
from igate.networks.results import Model
from igate.networks.study import Choices
from igate.tables.options import SEPARATORS
from igate.web.dependencies import Editing, Viewing
from igate.web.forms import whole
from igate.web.rendering import page, redirect, status_of
from igate.words.networks import MODELS
from igate.workflow.access import Access
from igate.workflow.jobs import latest
from igate.workflow.networks import data, fits

router = APIRouter(prefix="/networks/{item_id}/setup")


class SetupForm(BaseModel):
    """The form as it was typed."""

    direction: Direction | None = None
    node_count: str = ""
    same: list[str] = []
    diff: list[str] = []
    pair: list[str] = []
    model: Model = "sparse-beta"
    penalty: str = "bic"

    def choices(self) -> Choices:
        count = whole(self.node_count, "The number of nodes") if self.node_count.strip() else None
        return fits.read_choices(
            self.model_dump() | {"node_count": count, "penalty": self.penalty.strip() or "bic"}
        )


@router.get("")
def show_setup(request: Request, access: Viewing) -> Response:
    return setup_page(request, access)


@router.post("")
def start_fit(request: Request, access: Editing, form: Annotated[SetupForm, Form()]) -> Response:
    try:
        choices, outline = form.choices(), data.outline_of(data.current(access))
        if outline and not outline.counted and choices.node_count is None:
            raise InputError("Say how many nodes the network has, counting those with no link.")
        fits.start(access, choices)
    except InputError as error:
        return setup_page(request, access, form.model_dump(), error)
    return redirect(access.item.url)


def setup_page(
    request: Request, access: Access, typed: dict[str, Any] | None = None, problem: InputError | None = None
) -> Response:
    network = data.current(access)
    job = latest(access.db, access.item.id, fits.FITTING)
    last = job.params["choices"] if job else network.proposed
    return page(
        request,
        "networks/setup.html",
        status_of(problem),
        network=network,
        files=data.files_of(network),
        roles=data.ROLES,
        separators={name: name.capitalize() for name in SEPARATORS},
        outline=data.outline_of(network),
        job=job if job and job.params["data_id"] == network.id else None,
        fitted=fits.newest(access) is not None,
        form=typed or last or asdict(Choices()),
        models=MODELS,
        problem=problem,
    )
