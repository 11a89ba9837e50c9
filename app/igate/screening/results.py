"""The result of a screening."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from igate.names import match_name
from igate.screening.evidence import Evidence
from igate.screening.extremes.results import Band, Comparison
from igate.screening.question import Moment, Question
from igate.screening.selection import LeftOut
from igate.screening.split import Split
from igate.screening.target import TargetSummary

Label = Literal["confirmed", "trend-only", "extremes-only", "none", "untested"]
LABELS: tuple[Label, ...] = ("confirmed", "trend-only", "extremes-only", "none", "untested")
"""From the strongest evidence to the weakest."""


@dataclass(frozen=True)
class Suspect:
    """One SSV, with what the extreme rows and all the rows say about it."""

    name: str
    kind: Literal["number", "category", "time", "text"]
    label: Label
    reason: str
    evidence: Evidence
    comparison: Comparison | None = None
    """None for a categorical SSV, and for one with too few values."""
    good_band: Band | None = None
    bad_band: Band | None = None
    bands_from: Literal["end-runs", "all-rows"] | None = None
    bands_doubtful: bool = False
    """Confirmed, but the good end run is a row or two, or all rows contradict it. `evidence` does better."""

    @property
    def stepped(self) -> Moment | None:
        """When it and the target took a one-off step together."""
        return self.evidence.change.at if self.evidence.change else None

    @property
    def count(self) -> float | None:
        return self.comparison.count if self.comparison else None

    @property
    def wilcoxon_p(self) -> float | None:
        return self.comparison.wilcoxon_p if self.comparison else None

    @property
    def holm_p(self) -> float | None:
        return self.comparison.holm_p if self.comparison else None

    @property
    def share(self) -> float | None:
        return self.comparison.share if self.comparison else None

    @property
    def retained(self) -> bool:
        return self.comparison is not None and self.comparison.retained

    @property
    def flagged(self) -> bool:
        """Whether it is worth an expert's look."""
        return self.label not in ("none", "untested")

    @property
    def p(self) -> float | None:
        return self.evidence.p

    @property
    def q(self) -> float | None:
        return self.evidence.q

    @property
    def lag(self) -> int | None:
        return self.evidence.lag

    @property
    def group(self) -> str | None:
        return self.evidence.group

    @property
    def probable_outcome(self) -> bool:
        return self.evidence.probable_outcome

    @property
    def good_levels(self) -> tuple[str, ...]:
        return self.evidence.good_levels

    @property
    def bad_levels(self) -> tuple[str, ...]:
        return self.evidence.bad_levels

    def to_dict(self) -> dict[str, Any]:
        evidence = self.evidence
        return {
            "name": self.name,
            "evidence": self.label,
            "q": self.q,
            "count": self.count,
            "wilcoxon_p": self.wilcoxon_p,
            "holm_p": self.holm_p,
            "retained": self.retained,
            "good_band": _listed(self.good_band),
            "bad_band": _listed(self.bad_band),
            "good_levels": _listed(self.good_levels),
            "bad_levels": _listed(self.bad_levels),
            "lag": self.lag,
            "group": self.group,
            "reason": self.reason,
            "kind": self.kind,
            "p": self.p,
            "shape": evidence.shape,
            "share": self.share,
            "welch_p": self.comparison and self.comparison.welch_p,
            "bands_from": self.bands_from,
            "bands_doubtful": self.bands_doubtful,
            "all_rows_good_band": _listed(evidence.good_band),
            "all_rows_bad_band": _listed(evidence.bad_band),
            "probable_outcome": self.probable_outcome,
            "change": self.stepped.isoformat() if isinstance(self.stepped, datetime) else self.stepped,
            "grades_disagree": evidence.grades_disagree if evidence.grades else None,
        }


@dataclass(frozen=True)
class Screening:
    question: Question
    ssvs: tuple[Suspect, ...]
    """Every SSV, the strongest evidence first."""
    split: Split
    left_out: LeftOut
    target: TargetSummary
    chance: float | None
    """How often one comparison reaches the count that retains by chance. None if another test retains."""
    notes: tuple[str, ...]
    grade_like: tuple[str, ...] = ()
    """Columns that look like grades or operating modes, if the question names none."""

    @property
    def flagged(self) -> tuple[Suspect, ...]:
        return tuple(suspect for suspect in self.ssvs if suspect.flagged)

    def labelled(self, label: Label) -> tuple[Suspect, ...]:
        return tuple(suspect for suspect in self.ssvs if suspect.label == label)

    def suspect(self, name: str) -> Suspect:
        by_name = {suspect.name: suspect for suspect in self.ssvs}
        return by_name[match_name(name, by_name, "SSV")]


def _listed(values: tuple[Any, ...] | None) -> list[Any] | None:
    return list(values) if values else None
