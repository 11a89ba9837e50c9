"""Checking the window and the bands on unseen rows. Each look is recorded: it uses the rows up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.reports.handover import HELD_OUT, Handover, LookNote
from igate.screening.advice import Advice, bands_of, candidates, conclude
from igate.screening.follow_up import repeated
from igate.screening.overlap import telling_columns
from igate.screening.rows import Rows
from igate.screening.study import Study
from igate.screening.validation import Bands, Verdict, validate
from igate.screening.window import Limit, find_window
from igate.store.analyses import Run
from igate.store.datasets import Dataset
from igate.store.windows import Look
from igate.workflow import datasets, runs, windows, worth
from igate.workflow.access import Access
from igate.workflow.jobs import Context, Job, Save, enqueue, task
from igate.workflow.windows import Standing, names_of

ROLE = "validation"


@dataclass(frozen=True)
class Checked:
    limits: tuple[Limit, ...]
    bands: tuple[Bands, ...]
    verdict: Verdict | None = None

    def differs_from(self, other: "Checked") -> bool:
        return (set(self.limits), set(self.bands)) != (set(other.limits), set(other.bands))


ADVICE = TypeAdapter(Advice)
_CHECKED = TypeAdapter(Checked)


def looked(db: Session, run: Run) -> bool:
    return db.scalar(select(Look.id).filter_by(run_id=run.id).limit(1)) is not None


def last_look(db: Session, run: Run) -> Look | None:
    return db.scalar(select(Look).filter_by(run_id=run.id).order_by(Look.id.desc()).limit(1))


def looks_of(db: Session, run: Run) -> Sequence[Look]:
    """Oldest first. Screening again doesn't make rows unseen, so earlier runs with this goal count too."""
    query = select(Look).join(Run).where(Look.item_id == run.item_id, Run.goal == run.goal)
    return db.scalars(query.order_by(Look.id)).all()


def start_looking(access: Access, dataset: Dataset | None, seen: int | None) -> Job:
    """At the held-out rows, or at those of a second file."""
    now = windows.standing(access.db, runs.require_current(access))
    if not now.versions:
        raise InputError("Find the window first, so that it is settled before unseen rows are looked at.")
    if not now.suspects and not now.window:
        raise InputError("There is nothing to validate: no variable is kept or confirmed.")
    if dataset is None and not runs.screening_of(now.run).split.held_out:
        raise InputError("No rows were held out. Validate on a second file instead.")
    if dataset:
        datasets.receipt_of(dataset)
    seen = windows.require_seen(access, now.run, seen)
    windows.require_idle(windows.latest_job(access))
    return enqueue(access, look, run_id=now.run.id, dataset_id=dataset and dataset.id, seen=seen)


@task("validate")
def look(context: Context, *, run_id: int, dataset_id: int | None, seen: int) -> Save:
    context.progress(0.1, "Checking on unseen rows")
    with context.session() as db:
        now = windows.standing(db, db.get_one(Run, run_id))
        checked, second = to_check(now), db.get_one(Dataset, dataset_id) if dataset_id else None
        study = study_beside(db, now.run, second, names_of(checked.limits) + names_of(now.suspects))
        rows = study.unseen_rows_of(datasets.load(db, second).frame) if second else study.held_out
    validation = validate(rows, study.screening, checked.bands, checked.limits)
    checked = replace(checked, verdict=validation.window.verdict if validation.window else None)
    stored = _span(study, rows, second) | {
        "advice": ADVICE.dump_python(conclude(study.screening, now.window, validation), mode="json"),
        "checked": _CHECKED.dump_python(checked, mode="json"),
    }

    def save(db: Session) -> None:
        access = context.access(db)
        windows.require_seen(access, now.run, seen)
        db.add(
            Look(
                item_id=access.item.id,
                run_id=run_id,
                author_id=access.user.id,
                dataset_id=dataset_id,
                **stored,
            )
        )
        access.record(f"validated on {_source(second)}")

    return save


def study_beside(db: Session, run: Run, second: Dataset | None, names: Iterable[str]) -> Study:
    """The run's study with these SSVs, and with the columns that tell which rows a second file repeats."""
    if second:
        first, other = ([c.name for c in datasets.receipt_of(each).columns] for each in (run.dataset, second))
        names = [*names, *telling_columns(first, other, runs.screening_of(run).question.time)]
    return runs.load_study(db, run, names)


def to_check(now: Standing) -> Checked:
    return Checked(now.window.limits if now.window else (), tuple(map(bands_of, now.suspects)))


def handover(access: Access) -> Handover:
    """For a report, in a job. A window that nobody has searched for is found now, but not validated."""
    now = windows.standing(access.db, runs.require_current(access))
    result = recorded(access.db, now)
    if result.advice.check:
        return result
    rows = runs.load_study(access.db, now.run, () if now.versions else names_of(now.suspects)).screening
    window = now.window if now.versions else find_window(rows, candidates(now.suspects))
    return replace(result, advice=conclude(rows, window and now.marked(window), result.advice.validation))


def recorded(db: Session, now: Standing) -> Handover:
    """The window with the run's latest look, from what is stored."""
    looks, last = looks_of(db, now.run), last_look(db, now.run)
    advice = (
        replace(ADVICE.validate_python(last.advice), window=now.window) if last else Advice(now.window, None)
    )
    same_rows = [checked_by(each) for each in looks if last and _overlap(each, last)]
    checking = to_check(now)
    return Handover(
        advice=advice if advice.check else replace(advice, trial=None),
        question=now.words.question,
        units=now.run.units,
        worth=worth.of_run(db, now.run),
        looks=tuple(map(note_of, looks)),
        changed_after_look=any(map(checking.differs_from, same_rows)),
        source=_source(last.dataset if last else None),
        rescreened=bool(now.run.rescreened) and not (last and last.dataset),
        outdated=now.outdated,
    )


def checked_by(look: Look) -> Checked:
    return _CHECKED.validate_python(look.checked)


def note_of(look: Look) -> LookNote:
    checked = checked_by(look)
    return LookNote(look.author.name, look.created_at, _source(look.dataset), checked.limits, checked.verdict)


def _source(second: Dataset | None) -> str:
    return f"the rows of “{second.filename}”" if second else HELD_OUT


def _span(study: Study, rows: Rows, second: Dataset | None) -> dict[str, object]:
    """Dates mean the same in every file. Row numbers mean something in one file only."""
    if second and rows.times is None and repeated(rows, study.held_out).any():
        return _span(study, study.held_out, None)
    clock = "dates" if rows.times is not None else second.sha256 if second else "data"
    return {"clock": clock, "span_start": float(rows.clock.min()), "span_end": float(rows.clock.max())}


def _overlap(one: Look, other: Look) -> bool:
    if (one.dataset_id, one.run.basis) == (other.dataset_id, other.run.basis):
        return True
    return one.clock == other.clock and one.span_start <= other.span_end and other.span_start <= one.span_end
