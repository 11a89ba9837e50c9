"""The whole screening: the evidence of all rows, then the best-and-worst comparison at the lags it found."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from igate.names import quoted
from igate.progress import Progress, part, silent
from igate.screening.evidence import Evidence, looks_like_grade, weigh
from igate.screening.extremes.comparing import HOLM_LEVEL, compare
from igate.screening.extremes.count import chance_of_count
from igate.screening.extremes.results import Band, Comparison
from igate.screening.extremes.significance import least_wilcoxon_p
from igate.screening.question import Question
from igate.screening.results import LABELS, Label, Screening, Suspect
from igate.screening.rows import Rows
from igate.screening.study import Study
from igate.screening.telling import telling_rows
from igate.screening.window.measuring import advantage

_EXTREMES_ONLY = "The best and the worst rows differ in it, but the other rows give that no support."
_NOT_WEIGHED = "The best and the worst rows differ in it, but the test on all rows could not be made."
_MASKED = (
    "The plots don't show this, because drift or other variables outweigh it: "
    "it appears only once those are allowed for."
)


def run(study: Study, progress: Progress = silent) -> Screening:
    question, rows = study.question, study.screening.compared()
    names = [name for name in study.ssvs if name not in study.untested]
    telling, left_out = telling_rows(rows, names)
    evidence = weigh(telling, names, question.max_lag, part(progress, 0, 0.9))
    lags = {name: evidence[name].lag or 0 for name in names if rows.kind(name) == "number"}
    comparisons = compare(rows, lags, part(progress, 0.9, 1)).comparisons()
    evidence |= {name: Evidence("untested", reason) for name, reason in study.untested.items()}
    suspects = [_suspect(rows, name, evidence[name], comparisons.get(name)) for name in study.ssvs]
    chance = chance_of_count(question.min_count, question.group_size) if question.test == "count" else None
    grade_like = _grade_like(rows, names)
    notes = (*study.notes, *left_out, *_notes(question, len(comparisons), grade_like))
    ranked = tuple(sorted(suspects, key=_rank))
    progress(1, "Screened")
    return Screening(question, ranked, study.split, study.left_out, study.target, chance, notes, grade_like)


def single_runs(study: Study, suspects: Iterable[Suspect]) -> pd.DataFrame:
    """The runs behind a screening's medians, a row for each SSV and run. Holm's p needs all SSVs."""
    lags = {suspect.name: suspect.lag or 0 for suspect in suspects if suspect.comparison}
    return compare(study.screening.compared(), lags).frame()


def _suspect(rows: Rows, name: str, evidence: Evidence, comparison: Comparison | None) -> Suspect:
    label: Label = evidence.label
    reason = evidence.reason
    if comparison and comparison.retained and label in ("none", "untested"):
        label, reason = "extremes-only", _EXTREMES_ONLY if label == "none" else f"{_NOT_WEIGHED} {reason}"
    if label == "confirmed" and _masked(rows, name, evidence):
        reason = f"{reason} {_MASKED}"
    suspect = partial(Suspect, name, rows.kind(name), label, reason, evidence, comparison)
    if comparison and comparison.good_band and comparison.bad_band:
        good, bad = comparison.good_band, comparison.bad_band
        thin = comparison.share is None and sum(good[0] <= value <= good[1] for value in comparison.bob) <= 2
        doubtful = label == "confirmed" and (thin or _contradicted(rows, name, evidence, good, bad))
        return suspect(good, bad, "end-runs", doubtful and evidence.good_band is not None)
    if label == "confirmed" and evidence.good_band:
        return suspect(evidence.good_band, evidence.bad_band, "all-rows")
    return suspect()


def _contradicted(rows: Rows, name: str, evidence: Evidence, good: Band, bad: Band) -> bool:
    """Whether the end runs' good band misses the range that all rows find good, and is a poor one."""
    if evidence.good_band is None or evidence.bands_grade or _overlap(good, evidence.good_band):
        return False
    if evidence.shape in ("peak", "dip") or rows.aim is not None or rows.grades is not None:
        poor = filter(None, [evidence.bad_band, evidence.other_bad_band])
        return any(_overlap(good, band) for band in poor)
    in_good, in_bad = _advantages(rows, name, evidence, good, bad)
    return bool(in_good <= np.maximum(in_bad, 0))


def _masked(rows: Rows, name: str, evidence: Evidence) -> bool:
    """Whether the rows in the good band from all rows did no better, as they stand, than those in the bad."""
    if not (evidence.good_band and evidence.bad_band) or evidence.bands_grade:
        return False
    in_good, in_bad = _advantages(rows, name, evidence, evidence.good_band, evidence.bad_band)
    return in_good <= in_bad


def _advantages(rows: Rows, name: str, evidence: Evidence, *bands: Band) -> list[float]:
    """How much better than their grade the rows in each band are. NaN where it has none."""
    values, better = rows.values(name, evidence.lag or 0), advantage(rows)
    inside = ((values >= low) & (values <= high) for low, high in bands)
    return [float(better @ mask / mask.sum()) if mask.any() else np.nan for mask in inside]


def _overlap(first: Band, second: Band) -> bool:
    return first[0] <= second[1] and second[0] <= first[1]


def _rank(suspect: Suspect) -> tuple[int, float, float, str]:
    # Rounded, so that the last bits of a sum can't reorder two copies of one sensor.
    strength = round(suspect.evidence.strength, 6)
    return LABELS.index(suspect.label), -strength, -(suspect.count or 0), suspect.name


def _grade_like(rows: Rows, names: list[str]) -> tuple[str, ...]:
    return () if rows.question.by else tuple(looks_like_grade(rows, names))


def _notes(question: Question, tested: int, grade_like: tuple[str, ...]) -> Iterator[str]:
    if grade_like:
        yield (
            f"{quoted(grade_like, 'or')} looks like a grade or an operating mode. If it is one, screen "
            "within it (--by): otherwise whatever differs between grades can pass for a cause."
        )
    least = least_wilcoxon_p(question.group_size) * (1 if question.aim is None else 2)
    if question.test == "wilcoxon" and tested * least > HOLM_LEVEL:
        yield (
            f"With groups of {question.group_size} and {tested:,} SSVs, not even a complete separation "
            "passes the exact Wilcoxon test after Holm's adjustment. Use larger groups, or the count."
        )
