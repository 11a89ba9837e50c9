"""Asking an expert to review, and the inbox in which they find the request."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.store.base import now
from igate.store.items import Item, ReviewRequest
from igate.store.people import User
from igate.workflow import sharing
from igate.workflow.access import Access, Conflict, Role, visible_to
from igate.workflow.text import checked_text


def ask(access: Access, email: str, message: str = "", confirmed: bool = False) -> tuple[ReviewRequest, str]:
    """Let the expert review, and return the request and the path to send them.

    For someone with no account, the path is their invitation as a guest.
    """
    message = checked_text(message, "The message", required=False)
    expert, invitation = sharing.find_or_invite(access, email, confirmed)
    if expert.id == access.user.id:
        raise InputError("That is your own address. Give the address of the expert.")
    sharing.grant_at_least(access, expert, Role.REVIEWER)
    access.record(f"asked {expert.name} to review")
    request = access.db.scalar(_open(access, expert)) or ReviewRequest(item=access.item, expert=expert)
    request.asker, request.message, request.created_at = access.user, message, now()
    access.db.add(request)
    access.db.flush()
    return request, invitation or review_path(access.item)


def review_path(item: Item) -> str:
    return f"{item.url}/review" if item.kind == "analysis" else item.url


def finish(access: Access, answer: str = "") -> ReviewRequest:
    """The expert says that they are done."""
    answer = checked_text(answer, "The note", required=False)
    access.lock()
    request = open_request(access)
    if request is None:
        raise Conflict("You have no open request to review this.")
    access.record(f"finished reviewing: {answer}" if answer else "finished reviewing")
    request.done_at, request.answer = now(), answer
    return request


def open_request(access: Access) -> ReviewRequest | None:
    """What this user has been asked about this item, and has yet to finish."""
    return access.db.scalar(_open(access, access.user)) if access.can_review else None


def of_item(item_id: int) -> Select:
    return select(ReviewRequest).filter_by(item_id=item_id).order_by(ReviewRequest.id.desc())


def waiting(user: User) -> Select:
    """The inbox, oldest first. A request lapses while its item is signed off or in the bin."""
    still_open = ReviewRequest.done_at.is_(None) & Item.signed_off_at.is_(None)
    return _visible(user).where(ReviewRequest.expert_id == user.id, still_open).order_by(ReviewRequest.id)


def count_waiting(db: Session, user: User) -> int:
    return db.scalar(waiting(user).with_only_columns(func.count(ReviewRequest.id)).order_by(None)) or 0


def lately_finished(db: Session, user: User) -> Sequence[ReviewRequest]:
    mine = _visible(user).where(ReviewRequest.expert_id == user.id, ReviewRequest.done_at.is_not(None))
    return db.scalars(mine.order_by(ReviewRequest.done_at.desc()).limit(20)).all()


def lately_asked(db: Session, user: User) -> Sequence[ReviewRequest]:
    mine = _visible(user).where(ReviewRequest.asker_id == user.id)
    latest = func.coalesce(ReviewRequest.done_at, ReviewRequest.created_at)
    return db.scalars(mine.order_by(latest.desc()).limit(20)).all()


def _visible(user: User) -> Select:
    return select(ReviewRequest).join(ReviewRequest.item).where(visible_to(user))


def _open(access: Access, expert: User) -> Select:
    return of_item(access.item.id).filter_by(expert_id=expert.id, done_at=None)
