"""Threads of comments, on an item as a whole or on one of its variables."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from igate.store.items import Comment
from igate.workflow.access import Access
from igate.workflow.text import checked_text, storable

_SUBJECT_LIMIT = 1000


def add(access: Access, subject: str, text: str) -> Comment:
    subject = checked_text(subject, "The variable's name", limit=_SUBJECT_LIMIT, required=False)
    text = checked_text(text, "The comment")
    access.record(f"commented on {subject}" if subject else "commented", subject)
    comment = Comment(item_id=access.item.id, subject=subject, author=access.user, text=text)
    access.db.add(comment)
    access.db.flush()
    return comment


def listed(item_id: int, subject: str | None = None) -> Select:
    """Oldest first. Without a subject, the comments of every thread."""
    query = select(Comment).where(Comment.item_id == item_id).order_by(Comment.id)
    return query if subject is None else query.where(Comment.subject == storable(subject).strip())


def thread(db: Session, item_id: int, subject: str | None = None) -> Sequence[Comment]:
    return db.scalars(listed(item_id, subject)).all()


def counts(db: Session, item_id: int) -> dict[str, int]:
    """How many comments each subject has."""
    query = select(Comment.subject, func.count()).where(Comment.item_id == item_id).group_by(Comment.subject)
    return dict(db.execute(query).all())
