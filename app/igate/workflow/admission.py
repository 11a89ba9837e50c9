"""Whom single sign-on lets in: people who were invited, and verified addresses of the allowed domains."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.people import Identity, User
from igate.workflow import accounts, credentials, passwords
from igate.workflow.text import LINE_LIMIT, storable


def admit(db: Session, claims: Mapping[str, Any], domains: Collection[str]) -> User:
    """The account of the person whom the provider vouches for, created on their first visit."""
    issuer, subject = claims["iss"], str(claims["sub"])
    known = db.get(Identity, (issuer, subject))
    user = known.user if known else _first_visit(db, claims, domains)
    if not user.active:
        raise InputError("Your account has been deactivated. Ask your iGATE administrator.")
    # Someone who came in by their domain alone stays in only while it is allowed.
    if not (user.invited_by_id or user.admin or _is_allowed(user.email, domains)):
        raise _not_invited(user.email)
    if known is None:
        _link(db, user, Identity(issuer=issuer, subject=subject), str(claims.get("name") or ""))
        user.guest = user.guest and not _is_allowed(user.email, domains)
    return user


def _first_visit(db: Session, claims: Mapping[str, Any], domains: Collection[str]) -> User:
    # Microsoft Entra ID says the same with xms_edov, and some providers send the flag as text.
    verified = claims.get("email_verified", claims.get("xms_edov")) in (True, "true")
    if not (verified and claims.get("email")):
        raise InputError(
            "Your company's sign-in service did not confirm your email address, so iGATE can't admit you."
        )
    email = accounts.checked_email(str(claims["email"]))
    if user := accounts.by_email(db, email):
        return user
    if not (_is_allowed(email, domains) and accounts.has_administrator(db)):
        raise _not_invited(email)
    return accounts.invite(db, None, email)


def _link(db: Session, user: User, identity: Identity, name: str) -> None:
    if any(other.issuer == identity.issuer for other in user.identities):
        raise InputError(
            f"{user.email} belongs to another company account here. Ask your iGATE administrator."
        )
    if not user.vouched_for:
        # Whoever invited this guest may have used the link. The address's true holder shuts them out.
        passwords.replace(db, user, None)
    credentials.revoke_all(db, user, "link")
    if user.joined_at is None:
        user.name, user.joined_at = storable(name).strip()[:LINE_LIMIT] or user.email, now()
    user.identities.append(identity)
    db.flush()


def _is_allowed(email: str, domains: Collection[str]) -> bool:
    return email.rpartition("@")[2] in domains


def _not_invited(email: str) -> InputError:
    return InputError(f"{email} has not been invited. Ask your iGATE administrator for an invitation.")
