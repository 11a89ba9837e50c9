"""Random secrets that stand for a person: browser sessions, personal tokens and one-time links."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.people import Credential, User
from igate.workflow.access import NotFound, find
from igate.workflow.text import checked_line

Kind = Literal["session", "token", "link"]

SESSION_LIFE = timedelta(days=14)
TOKEN_DAYS = 365


def digest(secret: str) -> str:
    # The secrets hold 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(db: Session, kind: Kind, user: User | None, life: timedelta, label: str = "") -> str:
    """Return a new secret. This is the only time that it is known."""
    db.execute(delete(Credential).where(Credential.expires_at < now()))
    # The prefix lets people and secret scanners tell what a stray token is.
    secret = ("igate_" if kind == "token" else "") + secrets.token_urlsafe(32)
    db.add(Credential(kind=kind, secret_hash=digest(secret), user=user, label=label, expires_at=now() + life))
    db.flush()
    return secret


def look_up(db: Session, kind: Kind, secret: str) -> Credential | None:
    """The credential, if it is in date and its holder has not been deactivated."""
    found = db.scalar(select(Credential).filter_by(secret_hash=digest(secret), kind=kind))
    if found is None or found.expires_at <= now() or (found.user and not found.user.active):
        return None
    return found


def holder(db: Session, kind: Kind, secret: str) -> User | None:
    found = look_up(db, kind, secret)
    return found.user if found else None


def revoke(db: Session, secret: str) -> bool:
    """Whether there was one to revoke. Of two requests that race to use a link, only one is told so."""
    gone = delete(Credential).where(Credential.secret_hash == digest(secret)).returning(Credential.id)
    return db.scalar(gone) is not None


def revoke_all(db: Session, user: User | None, *kinds: Kind) -> None:
    db.execute(
        delete(Credential).filter_by(user_id=user.id if user else None).where(Credential.kind.in_(kinds))
    )


def start_session(db: Session, user: User) -> str:
    return issue(db, "session", user, SESSION_LIFE)


def create_token(db: Session, user: User, label: str, days: int = TOKEN_DAYS) -> str:
    if not 1 <= days <= TOKEN_DAYS:
        raise InputError(f"A token lasts from 1 to {TOKEN_DAYS} days.")
    return issue(db, "token", user, timedelta(days=days), checked_line(label, "The token's name"))


def tokens(db: Session, user: User) -> Sequence[Credential]:
    query = select(Credential).filter_by(user_id=user.id, kind="token").where(Credential.expires_at > now())
    return db.scalars(query.order_by(Credential.id)).all()


def revoke_token(db: Session, user: User, token_id: int) -> None:
    token = find(db, Credential, token_id)
    if (token.user_id, token.kind) != (user.id, "token"):
        raise NotFound
    db.delete(token)
