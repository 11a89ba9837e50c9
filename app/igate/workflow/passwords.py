"""Passwords: the rule for new ones, argon2 hashes, and throttled checks."""

import secrets
import unicodedata
from datetime import timedelta
from functools import cache

from pwdlib import PasswordHash
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.people import Attempt, User
from igate.workflow import credentials
from igate.workflow.text import storable

SHORTEST, LONGEST = 12, 200
THROTTLE_MINUTES = 15
# The limit per client is high because a whole site may sit behind one address.
_TRIES_PER_ACCOUNT_AND_CLIENT, _TRIES_PER_ACCOUNT, _TRIES_PER_CLIENT = 5, 50, 200

_WRONG = "The email address or the password is wrong."

_HASHER = PasswordHash.recommended()


class Throttled(InputError):
    """Too many wrong passwords, too quickly."""


def hashed(password: str) -> str:
    """The hash of a new password, if it is acceptable."""
    if not SHORTEST <= len(password) <= LONGEST:
        raise InputError(
            f"A password needs {SHORTEST} to {LONGEST} characters. A few unrelated words work well."
        )
    if len(set(password)) < 5:
        raise InputError("That password is too easy to guess. A few unrelated words work well.")
    return _HASHER.hash(_as_bytes(password))


def check(db: Session, email: str, password: str, client: str, refusal: str = _WRONG) -> User:
    """The person with this address and password. A refusal doesn't tell whether the address is known."""
    email = storable(email).strip().lower()
    attempt = _count_attempt(db, email, client)
    user = db.scalar(select(User).filter_by(email=email, active=True))
    stored = user.password_hash if user else None
    right = _HASHER.verify(_as_bytes(password), stored or _decoy())
    if not (right and user):
        raise InputError(refusal)
    db.execute(delete(Attempt).filter_by(email_hash=attempt.email_hash, client=client))
    return user


def replace(db: Session, user: User, password_hash: str | None) -> None:
    """Set the password, and shut out whoever got in with the old one."""
    user.password_hash = password_hash
    credentials.revoke_all(db, user, "session", "token", "link")
    db.execute(delete(Attempt).filter_by(email_hash=credentials.digest(user.email)))


def _count_attempt(db: Session, email: str, client: str) -> Attempt:
    """Commit the attempt before the password is tried, so that guesses sent at once all count."""
    db.execute(delete(Attempt).where(Attempt.at < now() - timedelta(minutes=THROTTLE_MINUTES)))
    # People type passwords into the address field by mistake, so it is not kept as typed.
    attempt = Attempt(email_hash=credentials.digest(email), client=client)
    db.add(attempt)
    db.commit()
    same_account, same_client = Attempt.email_hash == attempt.email_hash, Attempt.client == client
    if (
        _tries(db, same_account & same_client) > _TRIES_PER_ACCOUNT_AND_CLIENT
        or _tries(db, same_account) > _TRIES_PER_ACCOUNT
        or _tries(db, same_client) > _TRIES_PER_CLIENT
    ):
        # A refused attempt is not counted, or one client could keep an account locked for everyone.
        db.delete(attempt)
        db.commit()
        raise Throttled(f"Too many wrong passwords. Try again in {THROTTLE_MINUTES} minutes.")
    return attempt


def _tries(db: Session, which: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).where(which)) or 0


def _as_bytes(password: str) -> bytes:
    # A tablet and a PC may encode the same accented letter differently.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy() -> str:
    """Checked in place of an unknown person's hash, so that both refusals take as long."""
    return _HASHER.hash(secrets.token_bytes(32))
