"""Where the experts' review of a run stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from igate.screening.results import Band, Screening, Suspect
from igate.store.analyses import BandEdit, Run, Verdict
from igate.workflow import comments, runs

Status = Literal["open", "kept", "discarded", "disputed"]


@dataclass(frozen=True)
class Ranges:
    """The bands of a numeric SSV or the levels of a categorical one, as an expert set them."""

    good_band: Band | None = None
    bad_band: Band | None = None
    good_levels: tuple[str, ...] = ()
    bad_levels: tuple[str, ...] = ()


RANGES = TypeAdapter(Ranges)


@dataclass(frozen=True)
class Case:
    """One SSV and what has been said of it, oldest first."""

    computed: Suspect
    verdicts: list[Verdict] = field(default_factory=list)
    edits: list[BandEdit] = field(default_factory=list)
    # Given for another target, direction or data. They count only once someone reconfirms them.
    earlier_verdicts: list[Verdict] = field(default_factory=list)
    earlier_edits: list[BandEdit] = field(default_factory=list)
    comments: int = 0

    @property
    def name(self) -> str:
        return self.computed.name

    @property
    def voices(self) -> list[Verdict]:
        """Each person's last word, whether or not the owner has overruled it."""
        return _last_words(self.verdicts)

    def voice_of(self, user_id: int) -> Verdict | None:
        return next((voice for voice in self.voices if voice.author_id == user_id), None)

    @property
    def status(self) -> Status:
        return _status(self.verdicts)

    @property
    def deciding(self) -> Verdict | None:
        """The verdict behind a status of kept or discarded."""
        return _deciding(self.verdicts)

    @property
    def to_reconfirm(self) -> Verdict | None:
        """What stood before the target, direction or data changed, if nothing has been said since."""
        if self.verdicts or not self.earlier_verdicts:
            return None
        basis = self.earlier_verdicts[-1].run.basis
        return _deciding([verdict for verdict in self.earlier_verdicts if verdict.run.basis == basis])

    @property
    def last_edit(self) -> int:
        """The id by which a form says which bands its user saw."""
        return self.edits[-1].id if self.edits else 0

    @property
    def moved(self) -> BandEdit | None:
        return self.edits[-1] if self.edits and self.edits[-1].bands else None

    @property
    def suspect(self) -> Suspect:
        """With the bands where the experts put them."""
        return self.as_edited(self.moved) if self.moved else self.computed

    def as_edited(self, edit: BandEdit) -> Suspect:
        return with_ranges(self.computed, RANGES.validate_python(edit.bands)) if edit.bands else self.computed


@dataclass(frozen=True)
class Review:
    run: Run
    screening: Screening
    cases: dict[str, Case]
    """Every SSV, the strongest evidence first."""
    last_verdict: int
    """The id of the newest verdict, by which a page says what its reader has seen."""

    @property
    def started(self) -> bool:
        return any(case.status != "open" for case in self.cases.values())

    def case(self, name: str) -> Case:
        return self.cases.get(name) or self.cases[self.screening.suspect(name).name]

    def having(self, status: Status) -> list[Case]:
        return [case for case in self.cases.values() if case.status == status]

    def kept(self) -> list[Suspect]:
        return [case.suspect for case in self.having("kept")]

    def twins(self, case: Case) -> list[Case]:
        """The other sensors of a group of near-duplicates."""
        group = case.computed.group
        return [
            other
            for other in self.cases.values()
            if group and other.computed.group == group and other is not case
        ]


def verdicts_of(item_id: int) -> Select:
    return select(Verdict).where(Verdict.item_id == item_id).order_by(Verdict.id)


def of_run(db: Session, run: Run) -> Review:
    screening = runs.screening_of(run)
    verdicts = db.scalars(verdicts_of(run.item_id)).all()
    edits = db.scalars(select(BandEdit).where(BandEdit.item_id == run.item_id).order_by(BandEdit.id)).all()
    counts = defaultdict(int, comments.counts(db, run.item_id))
    cases = {suspect.name: Case(suspect, comments=counts[suspect.name]) for suspect in screening.ssvs}
    for verdict in verdicts:
        if case := cases.get(verdict.name):
            (case.verdicts if verdict.run.basis == run.basis else case.earlier_verdicts).append(verdict)
    for edit in edits:
        if case := cases.get(edit.name):
            (case.edits if edit.run.basis == run.basis else case.earlier_edits).append(edit)
    return Review(run, screening, cases, verdicts[-1].id if verdicts else 0)


def begun(db: Session, run: Run) -> bool:
    """Whether any verdict counts for the run, without loading them."""
    given = select(Verdict.id).join(Run).where(Verdict.item_id == run.item_id, Run.basis == run.basis)
    return db.scalar(given.limit(1)) is not None


def with_ranges(suspect: Suspect, ranges: Ranges) -> Suspect:
    evidence = replace(suspect.evidence, good_levels=ranges.good_levels, bad_levels=ranges.bad_levels)
    return replace(
        suspect,
        evidence=evidence,
        good_band=ranges.good_band,
        bad_band=ranges.bad_band,
        bands_from=None,
        bands_doubtful=False,
    )


def _last_words(verdicts: Sequence[Verdict]) -> list[Verdict]:
    last = {verdict.author_id: verdict for verdict in verdicts}
    return [
        verdict
        for verdict in verdicts
        if last[verdict.author_id] is verdict and verdict.decision != "withdraw"
    ]


def _counting(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The owner's decision sets aside what was said before it. What is said after it counts again."""
    voices = _last_words(verdicts)
    return voices[max((place for place, voice in enumerate(voices) if voice.settles), default=0) :]


def _status(verdicts: Sequence[Verdict]) -> Status:
    decisions = {verdict.decision for verdict in _counting(verdicts)}
    if len(decisions) > 1:
        return "disputed"
    return "kept" if "keep" in decisions else "discarded" if decisions else "open"


def _deciding(verdicts: Sequence[Verdict]) -> Verdict | None:
    return _counting(verdicts)[-1] if _status(verdicts) in ("kept", "discarded") else None
