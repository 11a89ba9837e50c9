"""A later period against a finished analysis: was the window kept, did it pay, and what has shifted?"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from igate.errors import InputError
from igate.screening.overlap import recurring, telling_columns
from igate.screening.rows import Rows
from igate.screening.study import Study
from igate.screening.validation import Validation, validate
from igate.screening.validation.gain import FEWEST_ROWS, Gain
from igate.screening.window import Limit
from igate.screening.window.measuring import advantage, inside_all, outcome


@dataclass(frozen=True)
class FollowUp:
    """`validation` compares the new rows inside the window with all new rows.

    A plant that keeps to the window leaves no rows outside to compare with. `change` needs none: it is the
    gain of all new rows over all of the analysis's rows, whose figures are the two "before".
    """

    validation: Validation
    change: Gain
    mean_before: float
    coverage_before: float
    repeated: int
    """Rows that were left out because the analysis already had them."""


def follow_up(study: Study, frame: pd.DataFrame, limits: Sequence[Limit], watched: Iterable[str]) -> FollowUp:
    before = replace(study.screening, steps=np.union1d(study.screening.steps, study.held_out.steps))
    rows = study.rows_of(frame)
    known = repeated(rows, before)
    if known.all():
        raise InputError("The analysis already has every row of this file. Upload a later period.")
    rows = rows.take(~known)
    return FollowUp(
        validation=validate(rows, study.screening, (), limits, watched),
        change=_change(rows, before),
        mean_before=float(outcome(before).mean()),
        coverage_before=float(inside_all(limits, before).mean()),
        repeated=int(known.sum()),
    )


def repeated(rows: Rows, earlier: Rows) -> np.ndarray:
    """A mask of those of a second table's `rows` that are among the first table's `earlier` ones."""
    first, second, time = earlier.columns.frame, rows.columns.frame, earlier.question.time
    known = first[telling_columns(first.columns, second.columns, time)].iloc[earlier.positions]
    return recurring(known, second, time)[rows.positions]


def _change(rows: Rows, before: Rows) -> Gain:
    """The interval is that of one more period of this length, had the plant gone on wandering as before."""
    better = rows.score - _expected(rows, before)
    better = better[~np.isnan(better)]
    if len(better) < FEWEST_ROWS:
        return Gain(float(better.mean()) if len(better) else None)
    past = advantage(before)
    count = max(4, len(past) // len(better))
    means = np.array([block.mean() for block in np.array_split(past, count)])
    means -= means.mean()
    memory = max(float(means[1:] @ means[:-1] / (means @ means or 1)), 0)
    independent = max(count * (1 - memory) / (1 + memory), 3)
    half = float(stdtrit(independent - 1, 0.975) * means.std(ddof=1)) * math.sqrt(1 + 1 / independent)
    # The past may be too short for four periods as long as the new one, in which a drift gets further.
    half *= max(len(better) * count / len(past), 1) ** 0.25
    estimate = float(better.mean())
    return Gain(estimate, estimate - half, estimate + half)


def _expected(rows: Rows, before: Rows) -> np.ndarray | float:
    """The earlier mean score of each row's grade. NaN for a new grade."""
    if rows.grades is None or before.grades is None:
        return float(before.score.mean())
    means = pd.Series(before.score).groupby(np.asarray(before.grades)).mean()
    return means.reindex(np.asarray(rows.grades)).to_numpy()
