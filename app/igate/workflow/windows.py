"""Finding an analysis's operating window and moving its limits. Only the screening rows are read here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.screening.advice import candidates, unreviewed
from igate.screening.results import Suspect
from igate.screening.window import (
    MAX_LIMITS,
    MIN_COVERAGE,
    Limit,
    Window,
    check_settings,
    find_window,
    measure,
)
from igate.screening.window.gauges import Gauge, checked_limits, gauge
from igate.store.analyses import Run
from igate.store.windows import WindowVersion
from igate.words.window import Wording
from igate.workflow import review, runs
from igate.workflow.access import Access, Conflict
from igate.workflow.jobs import Context, Job, Save, enqueue, latest, task


@dataclass(frozen=True)
class Search:
    max_limits: int
    min_coverage: float
    gauges: tuple[Gauge, ...]


WINDOW: TypeAdapter[Window | None] = TypeAdapter(Window | None)
_SEARCH = TypeAdapter(Search)


@dataclass(frozen=True)
class Standing:
    """Where a run's window stands, in the light of the review as it is now."""

    run: Run
    suspects: Sequence[Suspect]
    """The kept ones. Until one is kept: the confirmed ones that nobody has objected to."""
    reviewed: bool
    versions: Sequence[WindowVersion]
    """Newest first."""

    @property
    def version(self) -> int:
        """The id by which a form says which window its user saw."""
        return self.versions[0].id if self.versions else 0

    @cached_property
    def search(self) -> Search:
        if not self.versions:
            return Search(MAX_LIMITS, MIN_COVERAGE, ())
        return _SEARCH.validate_python(self.versions[0].search)

    @cached_property
    def window(self) -> Window | None:
        window = window_of(self.versions[0]) if self.versions else None
        return window and self.marked(window)

    @property
    def outdated(self) -> bool:
        searched = {each.name for each in self.search.gauges}
        return bool(self.versions) and searched != {suspect.name for suspect in self.suspects}

    @property
    def words(self) -> Wording:
        return wording(self.run)

    def marked(self, window: Window) -> Window:
        """A window is a draft for as long as any of its variables is not kept."""
        kept = {suspect.name for suspect in self.suspects if self.reviewed}
        return replace(window, draft=any(limit.name not in kept for limit in window.limits))


def standing(db: Session, run: Run) -> Standing:
    state = review.of_run(db, run)
    kept = [suspect for suspect in state.kept() if suspect.label != "untested"]
    suspects = kept or unreviewed(case.suspect for case in state.having("open"))
    return Standing(run, suspects, bool(kept), _versions(db, run))


def wording(run: Run) -> Wording:
    return Wording(runs.screening_of(run).question, run.units)


def window_of(version: WindowVersion) -> Window | None:
    return WINDOW.validate_python(version.window)


def latest_job(access: Access) -> Job | None:
    return latest(access.db, access.item.id, "window", "validate")


def start_finding(access: Access, max_limits: int, min_coverage: float, seen: int | None) -> Job:
    check_settings(max_limits, min_coverage)
    run = runs.require_current(access)
    seen = require_seen(access, run, seen)
    require_idle(latest_job(access))
    return enqueue(access, find, run_id=run.id, max_limits=max_limits, min_coverage=min_coverage, seen=seen)


@task("window")
def find(context: Context, *, run_id: int, max_limits: int, min_coverage: float, seen: int) -> Save:
    context.progress(0.1, "Searching for the best limits")
    with context.session() as db:
        now = standing(db, db.get_one(Run, run_id))
        rows = runs.load_study(db, now.run, names_of(now.suspects)).screening
    window = find_window(rows, candidates(now.suspects), max_limits, min_coverage)
    search = Search(max_limits, min_coverage, tuple(gauge(rows, each) for each in candidates(now.suspects)))

    def save(db: Session) -> None:
        access = context.access(db)
        require_seen(access, now.run, seen)
        _add(access, now.run, window, search, moved=False)
        access.record("found the operating window" if window else "searched for a window, and found none")

    return save


def preview(db: Session, now: Standing, limits: Iterable[Limit]) -> Window:
    """The figures of other limits, with nothing saved."""
    limits = checked_limits(limits, now.search.gauges)
    window = measure(limits, runs.load_study(db, now.run, names_of(limits)).screening)
    return now.marked(replace(window, trade_off=now.window.trade_off if now.window else ()))


def move(access: Access, limits: Iterable[Limit], seen: int | None) -> None:
    now = standing(access.db, runs.require_current(access))
    if not now.versions:
        raise InputError("Find the window first. Its limits can then be moved.")
    window = preview(access.db, now, limits)
    if not window.coverage:
        raise InputError("No screening row meets all of these limits. Widen one of them.")
    require_seen(access, now.run, now.version if seen is None else seen)
    if now.window is None or set(window.limits) != set(now.window.limits):
        _add(access, now.run, window, now.search, moved=True)
        access.record(f"set the window to {now.words.rules(window.limits)}")


def require_seen(access: Access, run: Run, seen: int | None) -> int:
    """Hold the item, and make sure that its window is still the one that the user saw."""
    access.lock()
    newest = next(iter(_versions(access.db, run)), None)
    if newest and seen not in (None, newest.id):
        raise Conflict(
            f"{newest.author.name} changed the window meanwhile. Check their change, then try again."
        )
    if seen and not newest:
        raise Conflict("The data was screened again meanwhile, so this window is out of date.")
    return newest.id if newest else 0


def require_idle(job: Job | None) -> None:
    if job and job.active:
        raise Conflict("The last request is still being worked on. Wait for it, or cancel it.")


def names_of(things: Iterable[Suspect | Limit]) -> list[str]:
    return [thing.name for thing in things]


def _versions(db: Session, run: Run) -> Sequence[WindowVersion]:
    return db.scalars(select(WindowVersion).filter_by(run_id=run.id).order_by(WindowVersion.id.desc())).all()


def _add(access: Access, run: Run, window: Window | None, search: Search, *, moved: bool) -> None:
    stored = {
        "window": WINDOW.dump_python(window, mode="json"),
        "search": _SEARCH.dump_python(search, mode="json"),
    }
    access.db.add(
        WindowVersion(item_id=run.item_id, run_id=run.id, author_id=access.user.id, moved=moved, **stored)
    )
