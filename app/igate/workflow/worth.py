"""What a unit of gain is worth in money."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.screening.validation import Worth
from igate.store.analyses import Run
from igate.store.windows import Valuation
from igate.words.numbers import quantity
from igate.workflow import runs
from igate.workflow.access import Access, Conflict
from igate.workflow.text import checked_line


def latest(db: Session, run: Run) -> Valuation | None:
    query = select(Valuation).join(Run).where(Valuation.item_id == run.item_id, Run.goal == run.goal)
    return db.scalar(query.order_by(Valuation.id.desc()).limit(1))


def of_run(db: Session, run: Run) -> Worth | None:
    given = latest(db, run)
    return Worth(given.per_unit, given.currency) if given and given.per_unit else None


def give(access: Access, per_unit: float | None, currency: str, seen: int | None = None) -> None:
    """None withdraws the value. `seen` is the id of the valuation that the user saw, or 0."""
    run, currency = runs.require_current(access), checked_line(currency, "The currency", required=False)
    worth = None if per_unit is None else Worth(per_unit, currency)
    access.lock()
    newest = latest(access.db, run)
    if newest and seen not in (None, newest.id):
        theirs = quantity(newest.per_unit, newest.currency, 6) if newest.per_unit else "nothing"
        raise Conflict(f"Someone set the value to {theirs} meanwhile. Save again to replace it.")
    if worth != of_run(access.db, run):
        ids = {"item_id": run.item_id, "run_id": run.id, "author_id": access.user.id}
        access.db.add(Valuation(per_unit=per_unit, currency=currency, **ids))
        access.record(
            f"valued a unit of gain at {quantity(per_unit, currency, 6)}"
            if worth
            else "withdrew the value per unit"
        )
