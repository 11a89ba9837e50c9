"""Test every SSV and label it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtr

from igate.progress import Progress, silent
from igate.screening.evidence.results import Evidence


def weigh(
    rows, names: Sequence[str], max_lag: int = 0, seed: int = 0, progress: Progress = silent
) -> dict[str, Evidence]:
    found = {}
    target = pd.Series(rows.score).rank().diff()
    for name in names:
        values = rows.values(name)
        ranks = pd.Series(getattr(values, "codes", values)).rank().diff()
        if not ranks.std() > 0:
            found[name] = Evidence("untested", "It never changes.")
            continue
        r = float(np.nan_to_num(ranks.corr(target)))
        p = float(2 * ndtr(-abs(r) * np.sqrt(len(target) / 1.5)))
        q = min(1.0, p * len(names))
        label, reason = ("confirmed", "It moves with the target.") if q <= 0.05 else ("none", "No sign.")
        found[name] = Evidence(label, reason, p, q, float(-np.log10(max(p, 1e-300))), lag=0)
    return found
