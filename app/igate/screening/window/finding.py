"""The operating window: a few joint limits with the best target over a chosen share of the rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from igate.errors import InputError
from igate.screening.rows import Rows
from igate.screening.window.axes import Axis, make_axis, values_to_limit
from igate.screening.window.boxes import BoxSearch
from igate.screening.window.effects import fit_effects
from igate.screening.window.measuring import advantage, centred, grade_codes, inside, inside_all, measure
from igate.screening.window.results import MAX_LIMITS, MIN_COVERAGE, Limit, Option, Window
from igate.screening.window.widening import simplest, widened

MOST_LIMITS = 8
_MODELLED = 30
_SEARCHED = 12
_SAMPLE_ROWS = 12_000
_SAMPLE_BLOCKS = 60
_FEWEST_ROWS = 5
_TRADE_OFF = (0.8, 0.65, 0.5, 0.4, 0.3, 0.2, 0.1)
_SURPRISE = 0.3
"""The weight left to what the smooth model misses: sharp edges and joint effects, but mostly noise."""


@dataclass(frozen=True)
class Candidate:
    """An SSV that may get a limit. Near-duplicates share a `group`, and only one of them gets one."""

    name: str
    lag: int = 0
    group: str | None = None


def find_window(
    rows: Rows,
    candidates: Sequence[Candidate],
    max_limits: int = MAX_LIMITS,
    min_coverage: float = MIN_COVERAGE,
    *,
    draft: bool = False,
) -> Window | None:
    """Search the screening rows. Give the strongest candidates first. None if no limit gains anything."""
    check_settings(max_limits, min_coverage)
    sample = _sample(len(rows))
    groups = {candidate.name: candidate.group or candidate.name for candidate in candidates}
    made = (
        make_axis(c.name, c.lag, values_to_limit(rows, c.name, c.lag)[sample]) for c in _varied(candidates)
    )
    axes = [axis for axis in made if axis]
    if not axes or len(sample) < 2 * _FEWEST_ROWS:
        return None
    axes, value, effects = _smoothed(axes, rows, sample)
    search = BoxSearch(axes, [groups[axis.name] for axis in axes], value, max_limits)
    options = _options(search, effects, rows, min_coverage)
    enough = [option for option in options if option.coverage >= min_coverage]
    if not enough:
        return None
    chosen = simplest(enough, rows, sample, value)
    others = (option for option in options if option.coverage != chosen.coverage)
    trade_off = sorted([chosen, *others], key=lambda option: -option.coverage)
    return replace(measure(chosen.limits, rows, draft=draft), trade_off=tuple(trade_off))


def check_settings(max_limits: int, min_coverage: float) -> None:
    if max_limits not in range(1, MOST_LIMITS + 1):
        raise InputError(f"A window can have 1 to {MOST_LIMITS} limits, not {max_limits}.")
    if not 0.01 <= min_coverage <= 0.95:
        raise InputError("The window's least coverage must be between 1% and 95% (0.01 and 0.95).")


def _sample(rows: int) -> np.ndarray:
    """All rows, or evenly spread blocks of them: neighbours stay together, for the model of the noise."""
    if rows <= _SAMPLE_ROWS:
        return np.arange(rows)
    length = _SAMPLE_ROWS // _SAMPLE_BLOCKS
    return (np.linspace(0, rows - length, _SAMPLE_BLOCKS).astype(int)[:, None] + np.arange(length)).ravel()


def _varied(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The first candidates, with every group's first member ahead of any group's second."""
    firsts = {candidate.group or candidate.name: candidate for candidate in reversed(candidates)}
    return sorted(candidates, key=lambda c: firsts[c.group or c.name] is not c)[:_MODELLED]


def _smoothed(
    axes: list[Axis], rows: Rows, sample: np.ndarray
) -> tuple[list[Axis], np.ndarray, list[np.ndarray]]:
    """The axes that matter most, the score without its drift and most noise, and each axis' part in it."""
    grades, score = grade_codes(rows)[sample], _tamed(rows.score[sample])
    expected, sizes = np.zeros(len(sample)), np.zeros(len(axes))
    if rows.question.aim is not None:
        # Effects add up in the target itself, and not in its distance from the aim.
        target = _tamed(rows.target[sample])
        raw = fit_effects(axes, target, grades, rows.ordered)
        noise = centred(target, grades) - raw.fitted
        expected = -_mean_distance(target - noise - rows.question.aim, noise)
        sizes += _sizes(axes, raw.by_code)
    effects = fit_effects(axes, score - expected, grades, rows.ordered)
    sizes += _sizes(axes, effects.by_code)
    value = centred(expected + effects.fitted + _SURPRISE * effects.surprise, grades)
    strongest, scale = np.argsort(-sizes, kind="stable")[:_SEARCHED], value.std() or 1
    parts = [effects.by_code[place][axes[place].codes] / scale for place in strongest]
    return [_in_order(axes[place], value) for place in strongest], value / scale, parts


def _tamed(values: np.ndarray) -> np.ndarray:
    """Far outliers pulled in, so that no limit is drawn around a typing error."""
    lowest, lower, upper, highest = np.quantile(values, [0.002, 0.05, 0.95, 0.998])
    reach = upper - lower
    if reach:
        return np.clip(values, lower - reach, upper + reach)
    return np.clip(values, lowest, highest) if lowest < highest else values


def _mean_distance(offsets: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """The mean of |offset + e| over the noise e."""
    return np.abs(offsets[:, None] + np.quantile(noise, np.arange(0.02, 1, 0.04))).mean(axis=1)


def _sizes(axes: list[Axis], by_code: list[np.ndarray]) -> np.ndarray:
    return np.array([effect[axis.codes].std() for axis, effect in zip(axes, by_code, strict=True)])


def _in_order(axis: Axis, value: np.ndarray) -> Axis:
    if not axis.levels:
        return axis
    sums, counts = (np.bincount(axis.codes + 1, weights, axis.top + 2)[1:] for weights in (value, None))
    return axis.best_levels_first(sums / np.maximum(counts, 1))


def _options(search: BoxSearch, effects: list[np.ndarray], rows: Rows, min_coverage: float) -> list[Option]:
    """Windows of falling coverage. The last with enough coverage is the best for `min_coverage`."""
    better = advantage(rows)
    options: list[Option] = []
    boxes = search.path(max(math.ceil(min_coverage * len(search.value)), _FEWEST_ROWS))
    for share in sorted({*_TRADE_OFF, min_coverage}, reverse=True):
        needed = max(math.ceil(share * len(better)), _FEWEST_ROWS)
        least = math.ceil(needed * len(search.value) / len(better))
        while True:
            box = search.best(least, boxes, thorough=share == min_coverage)
            if share == min_coverage and rows.question.aim is None:
                box = widened(search, box, effects)
            limits = [search.axes[place].limit(*ends) for place, ends in box.items()]
            mask = inside_all(limits, rows)
            if mask.sum() >= needed:
                break
            # The sample overstated the coverage.
            least = math.ceil(max(least, search.mask(box).sum()) * 1.02)
        boxes.append(box)
        gain = float(better[mask].mean())
        wider = max((option.gain for option in options), default=0) if share != min_coverage else 0
        if share < min_coverage and mask.mean() >= min_coverage:
            continue
        if limits and gain > wider:
            options = [o for o in options if o.coverage > mask.mean()]
            options.append(Option(_most_useful_first(limits, rows, better), float(mask.mean()), gain))
    return options


def _most_useful_first(limits: list[Limit], rows: Rows, better: np.ndarray) -> tuple[Limit, ...]:
    left = {limit: inside(limit, rows) for limit in limits}
    mask = np.ones(len(better), dtype=bool)
    ordered = []
    while left:
        gains = {limit: better[mask & alone].mean() for limit, alone in left.items()}
        ordered.append(max(gains, key=gains.__getitem__))
        mask &= left.pop(ordered[-1])
    return tuple(ordered)
