"""What a suspect's charts show, from the screening rows: a few kilobytes, however many rows there are."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from igate.screening.course import Series, Stretches, plotted
from igate.screening.grades import level_grades
from igate.screening.question import Moment, Question
from igate.screening.results import Suspect
from igate.screening.rows import Rows
from igate.screening.study import Study

_POINTS = 300
_TIME_POINTS = 100
_RANGES = 10
_LEVELS = 20
_POLYGON_BINS = 16
_POLYGONS = 6
_BLOCKS = 20


@dataclass(frozen=True)
class Mean:
    """The mean target in one range of the SSV, or at one of its levels, with a 95% interval."""

    at: float | str
    rows: int
    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Polygon:
    """How one category of the target is spread over the SSV's range."""

    level: str
    shares: Series


@dataclass(frozen=True)
class Profile:
    """The SSV is taken at its lag."""

    question: Question
    rows: int
    means: tuple[Mean, ...] = ()
    x: Series = ()
    """A sample of the rows for a numeric target, and the polygons' positions for a categorical one."""
    y: Series = ()
    line: tuple[float, float] | None = None
    """The intercept and slope of the least-squares line through all the rows."""
    polygons: tuple[Polygon, ...] = ()
    times: tuple[Moment | None, ...] = ()
    ssv_course: Series = ()
    target_course: Series = ()
    grade: str | None = None
    """With grades, all but the time plot shows the SSV moved to the level that it has in this one."""


def profile(study: Study, suspect: Suspect) -> Profile:
    # Without its long lists of names, since a profile is stored for each suspect.
    question = replace(study.question, exclude=(), outcomes=(), tie_breakers=())
    rows = study.screening.compared()
    if suspect.kind == "time" or suspect.name not in study.ssvs:
        return Profile(question, 0)
    recorded = rows.values(suspect.name, suspect.lag or 0)
    known = ~pd.isna(recorded)
    if not known.any():
        return Profile(question, 0)
    target = _levelled_target(rows)[known]
    if suspect.kind != "number":
        return Profile(question, len(target), _level_means(recorded[known], target))
    values, grade = _at_the_bands_level(rows, recorded, suspect)
    found = Profile(question, len(target), _range_means(values[known], target), grade=grade)
    if question.categorical:
        found = _with_polygons(found, values[known], rows.levels[known])
    else:
        found = _with_scatter(
            found, values[known], target, _landmarks(values[known], rows.score[known], suspect)
        )
    return _with_courses(found, rows, recorded) if rows.ordered else found


def _at_the_bands_level(rows: Rows, values: np.ndarray, suspect: Suspect) -> tuple[np.ndarray, str | None]:
    values, shifts = level_grades(rows, values)
    if len(shifts) < 2:
        return values, None
    grade = (suspect.bands_from == "all-rows" and suspect.evidence.bands_grade) or shifts[0][0]
    return values + dict(shifts).get(grade, 0), grade


def _levelled_target(rows: Rows) -> np.ndarray:
    target = rows.target.astype(np.float64)
    if rows.grades is not None:
        means = np.array([target[members].mean() for members in rows.grade_members])
        usual = np.argmax([len(members) for members in rows.grade_members])
        target += means[usual] - means[rows.grades.codes]
    return target


def _landmarks(values: np.ndarray, score: np.ndarray, suspect: Suspect) -> list[int]:
    """The rows that a sample mustn't miss: the best and worst that were compared, and the bands' ends."""
    bob, wow = (suspect.comparison.bob, suspect.comparison.wow) if suspect.comparison else ((), ())
    found = []
    for sign, wanted in ((1, {*bob, *(suspect.good_band or ())}), (-1, {*wow, *(suspect.bad_band or ())})):
        for value in sorted(wanted):
            if len(matches := np.flatnonzero(values == value)):
                found.append(int(matches[np.argmax(sign * score[matches])]))
    return found


def _with_scatter(found: Profile, values: np.ndarray, target: np.ndarray, first: list[int]) -> Profile:
    # Drawn at random, since every n-th row could fall in step with a cycle.
    drawn = np.random.default_rng(0).choice(len(values), min(len(values), _POINTS), replace=False)
    shown = pd.unique(np.concatenate([np.array(first, int), drawn]))
    centred = values - values.mean()
    slope = float(centred @ target / (centred @ centred)) if np.ptp(values) > 0 else None
    line = None if slope is None else (float(target.mean() - slope * values.mean()), slope)
    return replace(found, x=plotted(values[shown]), y=plotted(target[shown]), line=line)


def _with_polygons(found: Profile, values: np.ndarray, levels: pd.Categorical) -> Profile:
    positions, edges = _polygon_bins(values)
    counts = levels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    names = sorted(counts.index[counts > 0], key=lambda level: level != found.question.best)[:_POLYGONS]
    polygons = tuple(
        Polygon(name, plotted(np.histogram(values[levels == name], edges)[0] / counts[name]))
        for name in names
    )
    return replace(found, x=plotted(positions), polygons=polygons)


def _polygon_bins(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bins' positions and edges. The outer ones take in far values, which would squeeze the rest."""
    low, high = np.quantile(values, [0.01, 0.99], method="nearest")
    positions = np.unique(np.clip(values, low, high) if low < high else values)
    if len(positions) > _POLYGON_BINS:
        positions = np.linspace(positions[0], positions[-1], _POLYGON_BINS)
    return positions, np.concatenate([[-np.inf], (positions[:-1] + positions[1:]) / 2, [np.inf]])


def _with_courses(found: Profile, rows: Rows, values: np.ndarray) -> Profile:
    stretches = Stretches(rows, _TIME_POINTS)
    ssv, target = stretches.mean(values), stretches.mean(rows.target)
    return replace(found, times=stretches.times, ssv_course=ssv, target_course=target)


def _range_means(values: np.ndarray, target: np.ndarray) -> tuple[Mean, ...]:
    """Ranges with equally many rows. A value that fills a range by itself gets one of its own."""
    count = min(_RANGES, max(2, len(values) // 15))
    cuts = np.quantile(values, np.linspace(0, 1, count + 1), method="inverted_cdf")
    common = cuts[1:][np.diff(cuts) == 0]
    edges = np.unique(np.concatenate([cuts[1:-1], common, np.nextafter(common, np.inf)]))
    bins = np.searchsorted(edges, values, side="right")
    used = np.flatnonzero(np.bincount(bins))
    return tuple(_mean(float(np.median(values[bins == code])), target, bins == code) for code in used)


def _level_means(values: pd.Categorical, target: np.ndarray) -> tuple[Mean, ...]:
    counts = np.bincount(values.codes)
    commonest = np.argsort(-counts, kind="stable")[: min(_LEVELS, np.count_nonzero(counts))]
    means = (_mean(str(values.categories[code]), target, values.codes == code) for code in commonest)
    return tuple(sorted(means, key=lambda mean: str(mean.at)))


def _mean(at: float | str, target: np.ndarray, chosen: np.ndarray) -> Mean:
    """Neighbours in time are alike, so the interval is the wider of the plain one and one over blocks."""
    members = np.flatnonzero(chosen)
    count, mean = len(members), float(target[members].mean())
    blocks = members * _BLOCKS // len(target)
    used = len(np.unique(blocks))
    if used < 3:
        return Mean(at, count, mean, None, None)
    misses = target[members] - mean
    by_block = (np.bincount(blocks, misses) ** 2).sum() * used / (used - 1)
    # Rows that all passed are still uncertain: one more row with the usual spread is counted in.
    by_row = (misses @ misses + target.var()) * count / (count - 1)
    margin = float(special.stdtrit(used - 1, 0.975) * np.sqrt(max(by_block, by_row)) / count)
    return Mean(at, count, mean, mean - margin, mean + margin)
