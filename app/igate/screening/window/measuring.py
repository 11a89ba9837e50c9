"""Which rows lie inside limits, and how much better they are."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from igate.screening.rows import Rows
from igate.screening.window.results import Limit, Step, Window


def inside(limit: Limit, rows: Rows) -> np.ndarray:
    values = rows.values(limit.name, limit.lag)
    if limit.levels is not None:
        if isinstance(values, pd.Categorical):
            return np.asarray(values.isin(limit.levels))
        # A second file may have only the levels that read as numbers.
        return np.isin(values, pd.to_numeric(list(limit.levels), errors="coerce"))
    low = -np.inf if limit.low is None else limit.low
    high = np.inf if limit.high is None else limit.high
    return (values >= low) & (values <= high)


def inside_all(limits: Iterable[Limit], rows: Rows) -> np.ndarray:
    mask = np.ones(len(rows), dtype=bool)
    for limit in limits:
        mask &= inside(limit, rows)
    return mask


def grade_codes(rows: Rows) -> np.ndarray:
    return np.zeros(len(rows), dtype=np.intp) if rows.grades is None else rows.grades.codes.astype(np.intp)


def centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each value less the mean of its group."""
    if not groups.any():
        return values - values.mean()
    return values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


def advantage(rows: Rows) -> np.ndarray:
    """How much better each row is than its grade's mean. A gain is the mean of this over some rows.

    Comparing within grades keeps a window from earning its gain by picking the easier grade.
    """
    return centred(rows.score, grade_codes(rows))


def outcome(rows: Rows) -> np.ndarray:
    """What users see averaged: the target, 1 for the best level, or the distance from the aim."""
    return rows.target if rows.question.aim is None else -rows.score


def mean_of(values: np.ndarray, mask: np.ndarray) -> float | None:
    return float(values[mask].mean()) if mask.any() else None


def measure(limits: Sequence[Limit], rows: Rows, *, draft: bool = False) -> Window:
    """The figures of given limits on the screening rows, and what each adds to those before it."""
    better = advantage(rows)
    mask = np.ones(len(better), dtype=bool)
    steps: list[Step] = []
    gain: float | None = 0.0
    for limit in limits:
        alone = inside(limit, rows)
        mask &= alone
        before, gain = gain, mean_of(better, mask)
        added = None if gain is None or before is None else gain - before
        steps.append(Step(limit, float(mask.mean()), gain, added, float(alone.mean())))
    return Window(
        steps=tuple(steps),
        rows=len(mask),
        coverage=float(mask.mean()),
        gain=gain,
        mean=mean_of(outcome(rows), mask),
        overall_mean=float(outcome(rows).mean()),
        draft=draft,
        coverage_by_grade=_coverage_by_grade(mask, rows),
    )


def _coverage_by_grade(mask: np.ndarray, rows: Rows) -> tuple[tuple[str, float], ...]:
    if rows.grades is None:
        return ()
    shares = pd.Series(mask).groupby(rows.grades, observed=True).mean()
    return tuple((str(grade), float(share)) for grade, share in shares.items())
