"""Who an item is shared with. Only its owner changes that."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from igate.errors import InputError
from igate.store.items import ReviewRequest, Share
from igate.store.people import User
from igate.workflow import accounts
from igate.workflow.access import Access, Conflict, NotFound, Role, find

SHARED_ROLES = {role.label: role for role in (Role.VIEWER, Role.REVIEWER, Role.EDITOR)}


class UncheckedGuest(Conflict):
    """The address belongs to a guest on another member's word alone. The owner must confirm the person."""


def role_named(label: str) -> Role:
    if label not in SHARED_ROLES:
        raise InputError("The role must be viewer, reviewer or editor.")
    return SHARED_ROLES[label]


def shares(access: Access) -> Sequence[Share]:
    return access.db.scalars(select(Share).filter_by(item_id=access.item.id).order_by(Share.id)).all()


def share(access: Access, email: str, role: Role, confirmed: bool = False) -> tuple[Share, str | None]:
    """Set a person's role. For someone with no account, also return the path of their invitation."""
    person, invitation = find_or_invite(access, email, confirmed)
    return _grant(access, person, role), invitation


def grant_at_least(access: Access, person: User, role: Role) -> None:
    existing = _share_of(access, person)
    if existing is None or existing.role < role:
        _grant(access, person, role)


def find_or_invite(access: Access, email: str, confirmed: bool) -> tuple[User, str | None]:
    """The person with this address, invited as a guest if they are new, and the path of any invitation."""
    access.lock()
    db = access.db
    person = accounts.by_email(db, email) or accounts.invite(db, access.user, email, guest=True)
    if not person.active:
        raise InputError(f"The account of {person.name} has been deactivated.")
    own_guest = person.guest and person.invited_by_id == access.user.id
    if not (confirmed or own_guest or person.vouched_for or _share_of(access, person)):
        inviter = person.invited_by.name if person.invited_by else "someone else"
        raise UncheckedGuest(
            f"{person.email} is a guest whom {inviter} invited, and iGATE has not checked that the address "
            "is theirs. Confirm that this is the person you mean."
        )
    # Whoever holds an invitation can become that person, so only a guest's own inviter gets one.
    invite = own_guest and person.joined_at is None
    return person, accounts.link_path(db, person, keep_earlier=True) if invite else None


def unshare(access: Access, user_id: int) -> None:
    access.lock()
    existing = _share_of(access, find(access.db, User, user_id))
    if existing is None:
        raise NotFound("This is not shared with that person.")
    access.record(f"stopped sharing with {existing.user.name}")
    _withdraw_request(access, existing.user)
    access.db.delete(existing)
    access.db.flush()


def share_with_everyone(access: Access, role: Role | None) -> None:
    """Everyone means every member who is signed in, and no guest."""
    if role != access.item.everyone_role:
        access.record(f"shared with everyone as {role.label}" if role else "stopped sharing with everyone")
        access.item.everyone_role = role.value if role else None


def hand_over(access: Access, email: str) -> User:
    """Make another member the owner. The former owner stays on as an editor."""
    access.lock()
    person, former = accounts.by_email(access.db, email), access.item.owner
    if person is None or person.guest or not person.active:
        raise InputError("The new owner must be a member with an active account.")
    if person.id == former.id:
        raise Conflict(f"{person.name} is the owner already.")
    access.record(f"made {person.name} the owner, in place of {former.name}")
    access.db.execute(delete(Share).filter_by(item_id=access.item.id, user_id=person.id))
    access.db.add(Share(item_id=access.item.id, user=former, role=Role.EDITOR.value))
    access.item.owner = person
    access.db.flush()
    return person


def _grant(access: Access, person: User, role: Role) -> Share:
    if person.id == access.item.owner_id:
        raise InputError(f"{person.name} is the owner already.")
    granted = _share_of(access, person) or Share(item_id=access.item.id, user=person)
    if granted.role != role:
        access.record(f"shared with {person.name} as {role.label}")
        granted.role = role.value
        access.db.add(granted)
        access.db.flush()
    if role < Role.REVIEWER:
        _withdraw_request(access, person)
    return granted


def _share_of(access: Access, person: User) -> Share | None:
    return access.db.scalar(select(Share).filter_by(item_id=access.item.id, user_id=person.id))


def _withdraw_request(access: Access, person: User) -> None:
    access.db.execute(
        delete(ReviewRequest).filter_by(item_id=access.item.id, expert_id=person.id, done_at=None)
    )
