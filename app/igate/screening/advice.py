"""From suspects to action: the window, its validation and the trial that would confirm it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from igate.screening.results import Suspect
from igate.screening.rows import Rows
from igate.screening.study import Study
from igate.screening.validation import Bands, Check, Trial, Validation, validate
from igate.screening.validation.trial import plan_trial, rows_per_day
from igate.screening.window import MAX_LIMITS, MIN_COVERAGE, Candidate, Limit, Window, find_window


@dataclass(frozen=True)
class Advice:
    """`window` is None where none can be offered, and `validation` where no unseen rows were looked at."""

    window: Window | None
    validation: Validation | None
    trial: Trial | None = None
    rows_per_day: float | None = None

    @property
    def check(self) -> Check | None:
        """The window on the unseen rows. None if it has changed since they were looked at."""
        if self.window and self.validation and set(self.validation.limits) == set(self.window.limits):
            return self.validation.window
        return None

    def window_dict(self) -> dict[str, Any] | None:
        """The `window` of the JSON output. Its coverage and gain are from the unseen rows only."""
        if self.window is None:
            return None
        check, trial = self.check, self.trial
        fields = {"coverage": "coverage", "gain": "gain", "gain_low": "low", "gain_high": "high"}
        fields |= {"rows": "rows", "verdict": "verdict"}
        return {
            "limits": [limit.to_dict() for limit in self.window.limits],
            **{key: getattr(check, field) if check else None for key, field in fields.items()},
            "draft": self.window.draft,
            "screening": {"coverage": self.window.coverage, "gain": self.window.gain},
            "trade_off": [
                {"coverage": option.coverage, "gain": option.gain} for option in self.window.trade_off
            ],
            "trial": trial and {"rows": trial.rows, "block_rows": trial.block_rows, "days": trial.days},
        }


def advise(
    study: Study,
    suspects: Sequence[Suspect],
    *,
    max_limits: int = MAX_LIMITS,
    min_coverage: float = MIN_COVERAGE,
    draft: bool = True,
    unseen: Rows | None = None,
) -> Advice:
    """A window from `suspects`, validated with their bands on `unseen`, or else on the held-out rows."""
    window = find_window(study.screening, candidates(suspects), max_limits, min_coverage, draft=draft)
    rows = study.held_out if unseen is None else unseen
    validation = None
    if len(rows) and suspects:
        limits = window.limits if window else ()
        validation = validate(rows, study.screening, [bands_of(suspect) for suspect in suspects], limits)
    return conclude(study.screening, window, validation)


def conclude(screening: Rows, window: Window | None, validation: Validation | None) -> Advice:
    """Add the trial. It is sized for the smaller of the gains seen, and none is offered for a loss."""
    check = Advice(window, validation).check
    trial = None
    if window and window.gain:
        gain = (
            min(window.gain, check.gain)
            if check and check.low is not None and check.gain is not None
            else window.gain / 2
        )
        if gain > 0:
            trial = plan_trial(screening, gain, max(limit.lag for limit in window.limits))
    return Advice(window, validation, trial, rows_per_day(screening))


def unreviewed(suspects: Iterable[Suspect]) -> list[Suspect]:
    """What a draft is made from before any review: the confirmed SSVs that aren't probably outcomes."""
    return [s for s in suspects if s.label == "confirmed" and not s.probable_outcome]


def candidates(suspects: Iterable[Suspect]) -> list[Candidate]:
    return [Candidate(suspect.name, suspect.lag or 0, suspect.group) for suspect in suspects]


def bands_of(suspect: Suspect) -> Bands:
    def side(levels: tuple[str, ...], band: tuple[float, float] | None) -> Limit | None:
        if levels:
            return Limit(suspect.name, levels=levels, lag=suspect.lag or 0)
        return Limit(suspect.name, *band, lag=suspect.lag or 0) if band else None

    good, bad = side(suspect.good_levels, suspect.good_band), side(suspect.bad_levels, suspect.bad_band)
    return Bands(suspect.name, good, bad)
