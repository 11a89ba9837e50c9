"""Columns that look like a grade or an operating mode, within which the screening should be done."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from igate.screening.evidence.scores import normal_scores
from igate.screening.rows import Rows

_NAMED = re.compile(
    r"grade|product|recipe|(?<![a-z])mode(?![a-z])|variant|sku|alloy|campaign|regime", re.IGNORECASE
)
_MAX_GRADES = 30
_ROWS, _SENSORS, _CANDIDATES = 2000, 300, 200


def looks_like_grade(rows: Rows, names: Sequence[str]) -> list[str]:
    """Columns of few values that are named like a grade, or set the level of others. Likeliest first."""
    sample = rows.take(np.sort(np.random.default_rng(0).permutation(len(rows))[:_ROWS]))
    glance = rows.positions[:3]
    candidates, measured = {}, []
    for name in sorted(names):
        number = rows.kind(name) == "number"
        labels = not number or not any(value % 1 > 0 for value in rows.columns[name][glance].tolist())
        if labels and (codes := _grade_codes(sample.values(name))) is not None:
            candidates[name] = codes
        elif number:
            measured.append(name)
    if not candidates:
        return []
    measured = measured[:: len(measured) // _SENSORS + 1]
    scores, target = normal_scores(sample.matrix(measured)), normal_scores(1.0 * sample.target[None])
    likely = {}
    for name in sorted(candidates, key=lambda name: not _NAMED.search(name))[:_CANDIDATES]:
        named, codes = bool(_NAMED.search(name)), candidates[name]
        set_by_it = int(np.count_nonzero(_explained_shares(codes, scores) > 0.5))
        # A column that changes only once or twice seems to set every sensor that drifts.
        recurs = np.count_nonzero(np.diff(codes)) >= codes.max() + 3
        sets_target = _explained_shares(codes, target)[0] > 0.25
        if named or (recurs and set_by_it >= (2 if sets_target else max(2, 0.15 * len(measured)))):
            likely[name] = set_by_it + named * (len(measured) + 1) / 2
    return sorted(likely, key=lambda name: likely[name], reverse=True)


def _grade_codes(values: np.ndarray | pd.Categorical) -> np.ndarray | None:
    """Codes from 0, if the column has a few values, few gaps and no value that fills nearly every row."""
    if len(pd.unique(values[: 4 * _MAX_GRADES])) > _MAX_GRADES + 1:
        return None
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    few = 2 <= len(levels) <= min(_MAX_GRADES, len(codes) / 12)
    return (
        codes
        if few and pd.isna(values).mean() < 0.2 and np.bincount(codes).max() < 0.95 * len(codes)
        else None
    )


def _explained_shares(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The share of each line's variance that lies between the levels."""
    members = np.eye(codes.max() + 1, dtype=np.float32)[codes]
    filled = np.nan_to_num(scores)
    sums, counts = filled @ members, ~np.isnan(scores) @ members
    overall = sums.sum(axis=1) ** 2 / np.maximum(counts.sum(axis=1), 1)
    between = np.sum(sums**2 / np.maximum(counts, 1), axis=1) - overall
    return between / np.maximum(np.vecdot(filled, filled) - overall, 1e-6)
