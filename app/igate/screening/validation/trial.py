"""The plant trial that would confirm a gain, and the pace of production."""

import math

import numpy as np
from scipy.special import stdtrit

from igate.screening.rows import Rows
from igate.screening.validation.results import Trial
from igate.screening.window.measuring import advantage

_SHORTEST_BLOCK = 3
_FEWEST_PAIRS = 4


def plan_trial(rows: Rows, gain: float, lag: int = 0) -> Trial:
    """Pairs of neighbouring blocks, one run inside the window and one as usual, in random order.

    Pairing cancels slow drift. The pairs needed for a paired t-test (two-sided 5%, power 80%) follow from how
    much neighbouring blocks differed in `rows`. A block lasts a day where rows are frequent, and
    outlasts a lag.
    """
    better, per_day = advantage(rows), rows_per_day(rows)
    block = max(_SHORTEST_BLOCK, min(round(per_day or 0), len(better) // 40), 4 * lag)
    if rows.ordered and len(better) >= 4 * block:
        totals = np.concatenate([[0], np.cumsum(better)])
        means = (totals[block:] - totals[:-block]) / block
        variance = float(np.mean((means[block:] - means[:-block]) ** 2))
    else:
        variance = 2 * float(better.var()) / block
    pairs = max(_FEWEST_PAIRS, math.floor(variance * (2.8 / gain) ** 2))
    while pairs < variance * (stdtrit(pairs - 1, [0.975, 0.8]).sum() / gain) ** 2:
        pairs = math.ceil(pairs * 1.001)
    return Trial(gain, pairs, block, 2 * pairs * block / per_day if per_day else None)


def rows_per_day(rows: Rows) -> float | None:
    """Over the calendar, stops included."""
    if rows.times is None:
        return None
    days = float((rows.times[-1] - rows.times[0]) / np.timedelta64(1, "D"))
    return (len(rows) - 1) / days if days else None
