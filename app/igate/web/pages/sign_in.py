"""Signing in and out, and the one-time links at which people set a password."""

from fastapi import APIRouter, Request, Response

from igate.errors import InputError
from igate.store.people import User
from igate.web import sessions
from igate.web.dependencies import HASHES_A_PASSWORD, Anyone, Db
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.workflow import accounts, inbox, passwords

router = APIRouter()

_DEAD_LINK = "That link has been used, or has expired."


@router.get("/sign-in")
def sign_in_form(request: Request, db: Db, user: Anyone, next: str = "/") -> Response:
    return redirect(next) if user else sign_in_page(request, db, next)


@router.post("/sign-in", dependencies=[HASHES_A_PASSWORD])
def sign_in(
    request: Request, db: Db, _: Anyone, email: Field = "", password: Field = "", next: Field = "/"
) -> Response:
    try:
        user = passwords.check(db, email, password, sessions.client_address(request))
    except InputError as error:
        return sign_in_page(request, db, next, email, error)
    return sessions.sign_in(request, redirect(next), db, user)


@router.post("/sign-out")
def sign_out(request: Request, db: Db, _: Anyone) -> Response:
    return sessions.sign_out(request, redirect("/sign-in", "You have signed out."), db)


@router.get("/welcome/{secret}")
def welcome_form(request: Request, db: Db, visitor: Anyone, secret: str) -> Response:
    try:
        person = accounts.open_link(db, secret).user
    except accounts.DeadLink:
        return _past_dead_link(request, db, visitor)
    name = person.name if person and person.joined_at else ""
    return page(request, "accounts/welcome.html", person=person, name=name, email="", problem=None)


@router.post("/welcome/{secret}", dependencies=[HASHES_A_PASSWORD])
def welcome(
    request: Request,
    db: Db,
    visitor: Anyone,
    secret: str,
    name: Field = "",
    password: Field = "",
    email: Field = "",
) -> Response:
    try:
        user = accounts.use_link(db, secret, name, password, email)
    except accounts.DeadLink:
        return _past_dead_link(request, db, visitor, email)
    except InputError as error:
        person = accounts.open_link(db, secret).user
        return page(
            request, "accounts/welcome.html", 422, person=person, name=name, email=email, problem=error
        )
    return sessions.sign_in(request, redirect(_first_page(db, user)), db, user)


def _first_page(db: Db, user: User) -> str:
    asked = db.scalar(inbox.waiting(user).limit(1))
    return inbox.review_path(asked.item) if asked else "/"


def _past_dead_link(request: Request, db: Db, visitor: User | None, email: str = "") -> Response:
    """The invitation is the only address that an expert has been sent, so they come back to it."""
    if visitor:
        return redirect(_first_page(db, visitor), f"{_DEAD_LINK} You are signed in as {visitor.name}.")
    response = sign_in_page(request, db, "/", email, dead_link=_DEAD_LINK)
    response.status_code = 404
    return response


def sign_in_page(
    request: Request,
    db: Db,
    next: str,
    email: str = "",
    problem: InputError | None = None,
    dead_link: str = "",
) -> Response:
    return page(
        request,
        "accounts/sign_in.html",
        status_of(problem),
        next=next,
        email=email,
        problem=problem,
        dead_link=dead_link,
        is_set_up=accounts.has_administrator(db),
    )
