"""An item's life: created, renamed, signed off, reopened, binned, restored and purged."""

from typing import Literal

from sqlalchemy import Select, delete, select, true
from sqlalchemy.orm import Session

from igate.store.base import now
from igate.store.items import Event, Item
from igate.store.jobs import ACTIVE, Job
from igate.store.people import User
from igate.workflow.access import Access, Conflict, Forbidden, Role, visible_to
from igate.workflow.text import LINE_LIMIT, checked_line, checked_text, storable

Selection = Literal["all", "mine", "shared", "signed-off"]


def require_member(user: User) -> None:
    if user.guest:
        raise Forbidden("Guests can't start their own work here. An administrator can make you a member.")


def create(db: Session, user: User, kind: str, title: str) -> Access:
    """A new private item. Its title often comes from a file's name, so a long one is cut, not refused."""
    require_member(user)
    item = Item(kind=kind, title=" ".join(storable(title).split())[:LINE_LIMIT] or "Untitled", owner=user)
    db.add(item)
    db.flush()
    access = Access(db, user, item, Role.OWNER)
    access.record(f"created “{item.title}”")
    return access


def listed(user: User, kind: str | None = None) -> Select:
    """What the user may see, last changed first."""
    query = select(Item).where(visible_to(user)).order_by(Item.updated_at.desc(), Item.id.desc())
    return query.where(Item.kind == kind) if kind else query


def selected(user: User, selection: Selection) -> Select:
    return listed(user).where(
        {
            "all": true(),
            "mine": Item.owner_id == user.id,
            "shared": Item.owner_id != user.id,
            "signed-off": Item.signed_off_at.is_not(None),
        }[selection]
    )


def binned(user: User) -> Select:
    mine = select(Item).where(Item.owner_id == user.id, Item.binned_at.is_not(None))
    return mine.order_by(Item.binned_at.desc(), Item.id.desc())


def history(access: Access) -> Select:
    """Who changed what, newest first."""
    return select(Event).where(Event.item_id == access.item.id).order_by(Event.id.desc())


def rename(access: Access, title: str, seen_title: str | None = None) -> None:
    title = checked_line(title, "The title")
    current = _locked(access).title
    if title == current:
        return
    if seen_title not in (None, current):
        raise Conflict(f"Someone has just renamed this to “{current}”. Save again to use your title instead.")
    access.record(f"renamed “{current}” to “{title}”")
    access.item.title = title


def sign_off(access: Access, note: str = "") -> None:
    """Freeze the item. Reading, sharing, new reports and follow-up stay possible."""
    note = checked_text(note, "The note", required=False)
    item = _locked(access)
    access.require_open()
    if access.db.scalar(select(Job.id).where(Job.item_id == item.id, Job.state.in_(ACTIVE)).limit(1)):
        raise Conflict("Work on this is still running. Sign off when it has finished, or cancel it.")
    access.record(f"signed off: {note}" if note else "signed off")
    item.signed_off_at, item.signed_off_by = now(), access.user


def reopen(access: Access, reason: str) -> None:
    reason = checked_text(reason, "The reason for reopening")
    item = _locked(access)
    if not item.signed_off:
        raise Conflict("This is not signed off, so there is nothing to reopen.")
    access.record(f"reopened after sign-off: {reason}")
    item.signed_off_at, item.signed_off_by = None, None


def move_to_bin(access: Access) -> None:
    access.record("moved this to the bin")
    access.item.binned_at = now()


def restore(access: Access) -> None:
    if _locked(access).binned_at:
        access.record("restored this from the bin")
        access.item.binned_at = None


def purge(access: Access) -> None:
    """Remove the item for good, with its data, results, comments, history and reports."""
    if not _locked(access).binned_at:
        raise Conflict("Only what is in the bin can be deleted for good.")
    access.db.execute(delete(Item).where(Item.id == access.item.id))


def _locked(access: Access) -> Item:
    """The item as it is now, and as it will stay until this transaction ends."""
    access.lock()
    access.db.refresh(access.item)
    return access.item
