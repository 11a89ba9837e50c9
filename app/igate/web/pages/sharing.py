"""The Share page: who can see an item, and asking an expert to review it."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from igate.errors import InputError
from igate.web.addresses import origin
from igate.web.dependencies import Owning, OwningEvenSignedOff
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.workflow import inbox, people, sharing
from igate.workflow.access import Access

router = APIRouter(prefix="/items/{item_id}")
Ticked = Annotated[bool, Form()]


@router.get("/share")
def share_page(request: Request, access: OwningEvenSignedOff) -> Response:
    return _share_page(request, access)


@router.post("/share")
def share(
    request: Request,
    access: OwningEvenSignedOff,
    email: Field = "",
    role: Field = "",
    confirmed: Ticked = False,
) -> Response:
    try:
        granted, invitation = sharing.share(access, email, sharing.role_named(role), confirmed)
    except InputError as error:
        return _share_page(request, access, error, sharing={"email": email, "role": role})
    if invitation:
        return _share_page(
            request, access, recipient=granted.user, link=origin(request) + invitation, invited=True
        )
    return _back(access, f"Shared with {granted.user.name} as {role}.")


@router.post("/share/everyone")
def share_with_everyone(access: OwningEvenSignedOff, role: Field = "") -> Response:
    sharing.share_with_everyone(access, sharing.role_named(role) if role else None)
    return _back(
        access, f"Shared with everyone as {role}." if role else "Only the people named here can see this."
    )


@router.post("/share/{user_id}/remove")
def unshare(access: OwningEvenSignedOff, user_id: int) -> Response:
    sharing.unshare(access, user_id)
    return _back(access, "Removed.")


@router.post("/review-requests")
def ask_for_review(
    request: Request, access: Owning, email: Field = "", message: Field = "", confirmed: Ticked = False
) -> Response:
    try:
        asked, path = inbox.ask(access, email, message, confirmed)
    except InputError as error:
        return _share_page(request, access, error, asking={"email": email, "message": message})
    invited = path != inbox.review_path(access.item)
    return _share_page(request, access, recipient=asked.expert, link=origin(request) + path, invited=invited)


def _back(access: Access, message: str) -> Response:
    return redirect(f"/items/{access.item.id}/share", message)


def _share_page(
    request: Request, access: Access, problem: InputError | None = None, **shown: Any
) -> Response:
    if problem:
        # The lists below must not show a half-made change.
        access.db.rollback()
    return page(
        request,
        "items/share.html",
        status_of(problem),
        problem=problem,
        needs_confirming=isinstance(problem, sharing.UncheckedGuest),
        shares=sharing.shares(access),
        requests=access.db.scalars(inbox.of_item(access.item.id)).all(),
        colleagues=people.colleagues(access.db, access.user),
        **shown,
    )
