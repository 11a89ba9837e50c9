"""The administrator's pages about people."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from igate.errors import InputError
from igate.store.people import User
from igate.web.addresses import origin
from igate.web.dependencies import Admin, Db
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.workflow import people
from igate.workflow.access import find

router = APIRouter(prefix="/people")


@router.get("")
def list_people(request: Request, db: Db, _: Admin) -> Response:
    return _people_page(request, db)


@router.post("")
def invite(request: Request, db: Db, admin: Admin, email: Field = "", standing: Field = "member") -> Response:
    try:
        person, path = people.invite(db, admin, email, standing)
    except InputError as error:
        return _people_page(request, db, error, email=email, standing=standing)
    return _people_page(request, db, invited=person, link=origin(request) + path)


@router.get("/{user_id}")
def show_person(request: Request, db: Db, _: Admin, user_id: int) -> Response:
    return _person_page(request, db, find(db, User, user_id))


@router.post("/{user_id}/link")
def new_link(request: Request, db: Db, _: Admin, user_id: int) -> Response:
    person = find(db, User, user_id)
    return _person_page(request, db, person, link=origin(request) + people.new_link(db, person))


@router.post("/{user_id}/standing")
def set_standing(db: Db, admin: Admin, user_id: int, standing: Field = "") -> Response:
    person = find(db, User, user_id)
    lapses = person.guest and not person.joined_at and standing != "guest"
    people.set_standing(db, admin, person, standing)
    return redirect(f"/people/{user_id}", "Saved. They need a new invitation link." if lapses else "Saved.")


@router.post("/{user_id}/active")
def set_active(db: Db, admin: Admin, user_id: int, active: Annotated[bool, Form()]) -> Response:
    people.set_active(db, admin, find(db, User, user_id), active)
    return redirect(f"/people/{user_id}", "Reactivated." if active else "Deactivated, and signed out.")


@router.post("/{user_id}/hand-over")
def hand_over(request: Request, db: Db, admin: Admin, user_id: int, email: Field = "") -> Response:
    person = find(db, User, user_id)
    try:
        people.hand_over_work(db, admin, person, email)
    except InputError as error:
        return _person_page(request, db, person, error, email=email)
    return redirect(f"/people/{user_id}", "Their work has a new owner.")


def _people_page(request: Request, db: Db, problem: InputError | None = None, **shown: Any) -> Response:
    shown |= {"people": people.everyone(db), "standings": people.STANDINGS}
    return page(request, "accounts/people.html", status_of(problem), problem=problem, **shown)


def _person_page(
    request: Request, db: Db, person: User, problem: InputError | None = None, **shown: Any
) -> Response:
    shown |= {"person": person, "owned": people.owned_count(db, person), "standings": people.STANDINGS}
    shown["guests"] = [one for one in people.invited_by(db, person) if one.guest and one.active]
    return page(request, "accounts/person.html", status_of(problem), problem=problem, **shown)
