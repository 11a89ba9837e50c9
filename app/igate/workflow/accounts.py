"""How people get an account, and get back into it: one-time links, which need no mail server."""

import re
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.people import Credential, User
from igate.workflow import credentials, passwords
from igate.workflow.access import Conflict
from igate.workflow.text import checked_line

INVITATION_LIFE = timedelta(days=14)
RESET_LIFE = timedelta(days=1)

# Mail programs copy an address as "Name <address>".
_ADDRESS = re.compile(r"(?:[^<>@]*<)?([^\s<>@,;]+@[^\s<>@,;]+)>?")


class DeadLink(Exception):
    """A one-time link that has been used, has expired or never was one."""


def checked_email(text: str) -> str:
    text = checked_line(text, "The email address")
    found = _ADDRESS.fullmatch(text)
    # An invisible character would let an address pass for someone else's.
    if not (found and found[1].isprintable()):
        raise InputError(f"“{text}” is not an email address. Give one address, such as name@example.com.")
    return found[1].lower()


def by_email(db: Session, email: str) -> User | None:
    return db.scalar(select(User).filter_by(email=checked_email(email)))


def has_administrator(db: Session) -> bool:
    return db.scalar(select(User.id).filter_by(admin=True).limit(1)) is not None


def setup_link(db: Session) -> str | None:
    """The link that creates the administrator, until there is one. Each start replaces the last start's."""
    return None if has_administrator(db) else link_path(db, None)


def link_path(db: Session, user: User | None, *, keep_earlier: bool = False) -> str:
    """A one-time link at which the person sets a password. Using it ends all their other links."""
    if not keep_earlier:
        credentials.revoke_all(db, user, "link")
    life = RESET_LIFE if user and user.joined_at else INVITATION_LIFE
    return f"/welcome/{credentials.issue(db, 'link', user, life)}"


def invite(db: Session, inviter: User | None, email: str, *, guest: bool = False) -> User:
    """Add someone who has yet to sign in. Things can be shared with them at once."""
    email = checked_email(email)
    if by_email(db, email):
        raise Conflict(f"{email} already has an account or an invitation.")
    user = User(email=email, name=email, guest=guest, invited_by=inviter)
    db.add(user)
    db.flush()
    return user


def open_link(db: Session, secret: str) -> Credential:
    """Looking doesn't use a link up: mail and chat programs fetch links to preview them."""
    link = credentials.look_up(db, "link", secret)
    if link is None or (link.user is None and has_administrator(db)):
        raise DeadLink
    return link


def use_link(db: Session, secret: str, name: str, password: str, email: str = "") -> User:
    """Set the name and password. Only the first administrator chooses an address."""
    user = open_link(db, secret).user or User(email=checked_email(email), admin=True)
    name, password_hash = checked_line(name, "Your name"), passwords.hashed(password)
    if not credentials.revoke(db, secret):
        raise DeadLink
    user.name, user.joined_at = name, user.joined_at or now()
    db.add(user)
    db.flush()
    passwords.replace(db, user, password_hash)
    return user


def rename(user: User, name: str) -> None:
    user.name = checked_line(name, "Your name")


def change_password(db: Session, user: User, current: str, new: str, client: str) -> None:
    password_hash = passwords.hashed(new)
    passwords.check(db, user.email, current, client, refusal="Your current password is wrong.")
    passwords.replace(db, user, password_hash)
