"""What administrators do: invite people, set their standing, and deactivate them."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session, selectinload

from igate.errors import InputError
from igate.store.items import Item
from igate.store.people import User
from igate.workflow import accounts, credentials, passwords, sharing
from igate.workflow.access import Access, Conflict, Role

STANDINGS = ("member", "administrator", "guest")


def everyone(db: Session) -> Sequence[User]:
    query = select(User).options(selectinload(User.identities))
    return db.scalars(query.order_by(User.active.desc(), func.lower(User.name), User.id)).all()


def colleagues(db: Session, user: User) -> Sequence[User]:
    """Whom to suggest when this user shares something: the other members, and their own guests."""
    known = ~User.guest | (User.invited_by_id == user.id)
    return db.scalars(select(User).where(User.active, User.id != user.id, known).order_by(User.email)).all()


def invited_by(db: Session, person: User) -> Sequence[User]:
    return db.scalars(select(User).filter_by(invited_by_id=person.id).order_by(User.email)).all()


def invite(db: Session, admin: User, email: str, standing: str) -> tuple[User, str]:
    """The new person, and the path of their invitation."""
    person = accounts.invite(db, admin, email)
    set_standing(db, admin, person, standing)
    return person, accounts.link_path(db, person)


def new_link(db: Session, person: User) -> str:
    """A new invitation, or a password reset for someone who has joined."""
    if not person.active:
        raise Conflict(f"Reactivate {person.name} first.")
    return accounts.link_path(db, person)


def set_standing(db: Session, admin: User, person: User, standing: str) -> None:
    if standing not in STANDINGS:
        raise InputError("A person is a member, an administrator or a guest.")
    if standing == person.standing:
        return
    _refuse_own(admin, person)
    if standing == "guest" and owned_count(db, person):
        raise Conflict(f"A guest owns nothing. Hand over the work of {person.name} first.")
    if person.guest:
        # A link that a member made for their guest must not open an account with more rights.
        credentials.revoke_all(db, person, "link")
    person.admin, person.guest = standing == "administrator", standing == "guest"


def set_active(db: Session, admin: User, person: User, active: bool) -> None:
    """Deactivating signs the person out at once. What they wrote stays, under their name."""
    _refuse_own(admin, person)
    if not active:
        credentials.revoke_all(db, person, "session", "token", "link")
        # They may still hold the invitations that they made.
        for invitee in invited_by(db, person):
            credentials.revoke_all(db, invitee, "link")
    person.active = active


def owned_count(db: Session, person: User) -> int:
    return db.scalar(select(func.count()).where(Item.owner_id == person.id)) or 0


def hand_over_work(db: Session, admin: User, person: User, email: str) -> None:
    """Give a leaver's items a new owner. Each item's history shows that the administrator did it."""
    if person.active:
        raise Conflict(f"{person.name} is active, and decides who gets their work.")
    for item in db.scalars(select(Item).filter_by(owner_id=person.id).order_by(Item.id)).all():
        sharing.hand_over(Access(db, admin, item, Role.OWNER), email)


def rescue(db: Session, email: str, make_admin: bool) -> str:
    """A reset link for whoever can run commands on the server, where no administrator can sign in."""
    person = accounts.by_email(db, email)
    if make_admin:
        person = person or accounts.invite(db, None, email)
        if person.guest:
            # The member who invited this guest may know the password.
            passwords.replace(db, person, None)
        person.admin, person.guest, person.active = True, False, True
    if person is None:
        raise InputError(f"Nobody has the address {email}. Add --admin to create an administrator with it.")
    return new_link(db, person)


def _refuse_own(admin: User, person: User) -> None:
    # This also keeps the site from losing its last administrator.
    if admin.id == person.id:
        raise Conflict("Only another administrator can change that for your own account.")
