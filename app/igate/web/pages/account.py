"""A person's own account: their name, password and personal tokens."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from igate.errors import InputError
from igate.store.people import User
from igate.web import sessions
from igate.web.dependencies import HASHES_A_PASSWORD, Db, SignedIn
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.workflow import accounts, credentials

router = APIRouter(prefix="/account")


@router.get("")
def account(request: Request, db: Db, user: SignedIn) -> Response:
    return _account_page(request, db, user)


@router.post("/name")
def rename(request: Request, db: Db, user: SignedIn, name: Field = "") -> Response:
    try:
        accounts.rename(user, name)
    except InputError as error:
        return _account_page(request, db, user, error, name=name)
    return redirect("/account", "Your name was saved.")


@router.post("/password", dependencies=[HASHES_A_PASSWORD])
def change_password(
    request: Request, db: Db, user: SignedIn, current: Field = "", password: Field = ""
) -> Response:
    try:
        accounts.change_password(db, user, current, password, sessions.client_address(request))
    except InputError as error:
        return _account_page(request, db, user, error)
    done = "Your password was changed. You are signed out everywhere else, and your tokens are revoked."
    return sessions.sign_in(request, redirect("/account", done), db, user)


@router.post("/sign-out-elsewhere")
def sign_out_elsewhere(request: Request, db: Db, user: SignedIn) -> Response:
    credentials.revoke_all(db, user, "session")
    return sessions.sign_in(request, redirect("/account", "You are signed out everywhere else."), db, user)


@router.post("/tokens")
def create_token(
    request: Request,
    db: Db,
    user: SignedIn,
    label: Field = "",
    days: Annotated[int, Form()] = credentials.TOKEN_DAYS,
) -> Response:
    try:
        token = credentials.create_token(db, user, label, days)
    except InputError as error:
        return _account_page(request, db, user, error, label=label)
    return _account_page(request, db, user, token=token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(db: Db, user: SignedIn, token_id: int) -> Response:
    credentials.revoke_token(db, user, token_id)
    return redirect("/account", "The token was revoked.")


def _account_page(
    request: Request, db: Db, user: User, problem: InputError | None = None, **shown: Any
) -> Response:
    tokens = credentials.tokens(db, user)
    return page(request, "accounts/account.html", status_of(problem), problem=problem, tokens=tokens, **shown)
