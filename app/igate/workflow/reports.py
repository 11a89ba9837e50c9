"""Reports as they were made: stored once, with their author and time, and never changed."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from igate.store import blobs
from igate.store.items import Report
from igate.workflow.access import Access


def store(access: Access, kind: str, filename: str, content: bytes) -> Report:
    """`kind` names it to users: "report", "operator sheet", "workbook"."""
    blob = blobs.write(access.db, access.item.id, content)
    report = Report(
        item_id=access.item.id,
        kind=kind,
        filename=filename,
        blob_id=blob.id,
        size=blob.size,
        sha256=blob.sha256,
        author=access.user,
    )
    access.db.add(report)
    access.record(f"made the {kind} “{filename}”")
    return report


def listed(item_id: int, kind: str | None = None) -> Select:
    """Newest first."""
    query = select(Report).where(Report.item_id == item_id).order_by(Report.id.desc())
    return query.where(Report.kind == kind) if kind else query


def of_item(db: Session, item_id: int, kind: str | None = None) -> Sequence[Report]:
    return db.scalars(listed(item_id, kind)).all()


def of_items(db: Session, item_ids: Iterable[int]) -> dict[int, list[Report]]:
    """Each item's reports, newest first."""
    found: dict[int, list[Report]] = {item_id: [] for item_id in item_ids}
    for report in db.scalars(select(Report).where(Report.item_id.in_(found)).order_by(Report.id.desc())):
        found[report.item_id].append(report)
    return found
