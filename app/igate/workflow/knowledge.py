"""What earlier teams found: search, and the verdicts on a variable. A query sees only what its user may."""

import unicodedata
from collections.abc import Sequence
from typing import Literal

from sqlalchemy import (
    ColumnElement,
    Function,
    Select,
    SQLColumnExpression,
    Text,
    and_,
    func,
    or_,
    quoted_name,
    select,
)

from igate.store.analyses import Finding, Run, Verdict
from igate.store.items import Comment, Item
from igate.store.people import User
from igate.workflow import items
from igate.workflow.access import Access, visible_items
from igate.workflow.runs import tag_of
from igate.workflow.text import storable

Kind = Literal["items", "variables", "comments", "verdicts"]

_MOST_WORDS = 12


def searches(user: User, text: str) -> dict[Kind, Select]:
    """Items by title or goal, variables by name, comments, and verdicts by their note or reason."""
    by_goal = select(Run.item_id).where(_mentions(text, Run.goal))
    explained = (Verdict.note != "") | (Verdict.reason != "")
    return {
        "items": items.listed(user).where(_mentions(text, Item.title) | Item.id.in_(by_goal)),
        "variables": _variables(user, text),
        "comments": _comments(user).where(_mentions(text, Comment.text, Comment.subject)),
        "verdicts": _verdicts(user).where(
            explained, _mentions(text, Verdict.note, Verdict.reason, Verdict.name)
        ),
    }


def comments_on(user: User, name: str) -> Select:
    spellings = select(Finding.name).where(Finding.tag == tag_of(storable(name)))
    return _comments(user).where(Comment.subject.in_(spellings))


def verdicts_on(user: User, name: str) -> Select:
    return _verdicts(user).where(Verdict.tag == tag_of(storable(name)))


def findings_on(user: User, name: str) -> Select:
    """The variable in the latest run of each analysis that has it."""
    tagged = Finding.tag == tag_of(storable(name))
    latest = select(func.max(Finding.id)).join(Run).where(tagged, Run.item_id.in_(visible_items(user)))
    return (
        select(Finding)
        .where(Finding.id.in_(latest.group_by(Run.item_id).correlate(None)))
        .order_by(Finding.id.desc())
    )


def said_elsewhere(access: Access, name: str, most: int = 5) -> Sequence[Verdict]:
    """The last word on this tag in each other analysis, newest first."""
    return _last_elsewhere(access, Verdict.tag == tag_of(name))[:most]


def last_said_elsewhere(access: Access, run: Run) -> dict[str, Verdict]:
    """For each SSV of the run that another analysis has judged, the newest such verdict."""
    in_run = Verdict.tag.in_(select(Finding.tag).where(Finding.run_id == run.id))
    return {verdict.tag: verdict for verdict in reversed(_last_elsewhere(access, in_run))}


def _last_elsewhere(access: Access, which: ColumnElement[bool]) -> Sequence[Verdict]:
    elsewhere = Verdict.item_id.in_(visible_items(access.user)) & (Verdict.item_id != access.item.id)
    last = select(func.max(Verdict.id)).where(which, elsewhere).group_by(Verdict.item_id, Verdict.tag)
    query = select(Verdict).where(Verdict.id.in_(last.correlate(None)), Verdict.decision != "withdraw")
    return access.db.scalars(query.order_by(Verdict.id.desc())).all()


def _variables(user: User, text: str) -> Select:
    """One spelling of each name, those that experts have judged first."""
    judged = Finding.tag.in_(select(Verdict.tag).where(Verdict.item_id.in_(visible_items(user))))
    found = select(func.min(Finding.name)).join(Run).where(Run.item_id.in_(visible_items(user)))
    return (
        found.where(_mentions(text, Finding.name)).group_by(Finding.tag).order_by(judged.desc(), Finding.tag)
    )


def _comments(user: User) -> Select:
    return select(Comment).where(Comment.item_id.in_(visible_items(user))).order_by(Comment.id.desc())


def _verdicts(user: User) -> Select:
    return select(Verdict).where(Verdict.item_id.in_(visible_items(user))).order_by(Verdict.id.desc())


def _mentions(text: str, *columns: SQLColumnExpression[str]) -> ColumnElement[bool]:
    """Every word of the text stands in one of the columns, in any letter case. "CO2" finds "CO₂"."""
    words = unicodedata.normalize("NFKC", storable(text)).split()[:_MOST_WORDS] or [""]
    # Quoted, it is a plain function in Postgres, which SQLite can be given too.
    plain = [Function(quoted_name("normalize", True), column, "NFKC", type_=Text) for column in columns]
    return and_(*(or_(*(column.icontains(word, autoescape=True) for column in plain)) for word in words))
