"""Joining a second table to an analysis's data."""

from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.progress import part
from igate.store.datasets import Dataset
from igate.tables import Table, joining
from igate.tables.joining import JoinOptions, Matching
from igate.tables.joining.windows import pair_columns
from igate.workflow import datasets
from igate.workflow.access import Access, Conflict
from igate.workflow.jobs import Context, Job, Save, enqueue, latest, task

SECOND = "lab"
"""The role of the second table, whether it holds the samples or the readings."""

_OPTIONS = TypeAdapter(JoinOptions)
_MATCHING = TypeAdapter(Matching)


def sides(access: Access) -> tuple[Dataset | None, Dataset | None]:
    """The two tables to join. Joining the same file again starts from the data as it was before."""
    first, second = (datasets.current(access.db, access.item.id, role) for role in ("data", SECOND))
    if first and second and first.join:
        earlier = access.child(Dataset, first.join["second"])
        if earlier.sha256 == second.sha256 and earlier.options.get("sheet") == second.options.get("sheet"):
            first = access.child(Dataset, first.join["first"])
    return first, second


def start(access: Access, options: JoinOptions, second_has_samples: bool) -> Job:
    first, second = sides(access)
    if first is None or second is None:
        raise InputError("A join needs two tables. Upload the second one first.")
    samples, readings = (second, first) if second_has_samples else (first, second)
    pair_columns(datasets.receipt_of(samples), datasets.receipt_of(readings), options)
    recipe = {"first": first.id, "second": second.id, "samples": samples.id, "readings": readings.id}
    seen = datasets.current(access.db, access.item.id, "data")
    access.lock()
    return enqueue(access, join, recipe=recipe, options=asdict(options), seen_id=seen and seen.id)


def last_try(access: Access, first: Dataset, second: Dataset) -> Job | None:
    """The latest join, if it was of these two tables."""
    job = latest(access.db, access.item.id, "join")
    tried = job and (job.params["recipe"]["first"], job.params["recipe"]["second"])
    return job if tried == (first.id, second.id) else None


@task("join")
def join(context: Context, *, recipe: dict[str, int], options: dict[str, object], seen_id: int) -> Save:
    context.progress(0, "Loading the two tables")
    samples, readings = (_load(context, recipe[side]) for side in ("samples", "readings"))
    joined = joining.join(
        samples, readings, _OPTIONS.validate_python(options), part(context.progress, 0.2, 0.9)
    )
    sha256 = joined.sha256
    with context.session() as db:
        fill = datasets.staged(db, joined)

    def save(db: Session) -> None:
        access = context.access(db)
        access.record(f"joined “{readings.receipt.source.name}” to “{samples.receipt.source.name}”")
        _require_current(access, seen_id)
        made = recipe | {"options": options, "matching": asdict(joined.matching)}
        fill(db, datasets.add(access, "data", joined.receipt.source.name or "", sha256, join=made))

    return save


def undo(access: Access, dataset: Dataset) -> Dataset:
    """Go back to the data as it was before this join."""
    if not dataset.join:
        raise InputError("This table isn't the result of a join.")
    access.record("undid the join")
    _require_current(access, dataset.id)
    first = access.child(Dataset, dataset.join["first"])
    kept = ("original_id", "options", "join", "parquet_id", "receipt", "glance")
    return datasets.add(
        access, "data", first.filename, first.sha256, **{name: getattr(first, name) for name in kept}
    )


def matching_of(dataset: Dataset) -> Matching | None:
    return _MATCHING.validate_python(dataset.join["matching"]) if dataset.join else None


def _load(context: Context, dataset_id: int) -> Table:
    with context.session() as db:
        return datasets.load(db, db.get_one(Dataset, dataset_id))


def _require_current(access: Access, dataset_id: int) -> None:
    found = datasets.current(access.db, access.item.id, "data")
    if found is None or found.id != dataset_id:
        raise Conflict("The data has changed in the meantime. Look at it, then try again.")
