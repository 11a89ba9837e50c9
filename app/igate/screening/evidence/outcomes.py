"""SSVs that track the target so closely that they are probably outcomes too."""

import numpy as np
from scipy.special import ndtri

from igate.screening.evidence.response import Response
from igate.screening.rows import Rows

_CLOSE = 0.9
_CLOSE_AT_THE_ENDS = 0.99
"""With the middle categories left out, any strong cause parts the best from the worst almost wholly."""
_ENOUGH_ROWS = 20_000


def tracks_target(scores: np.ndarray, categorical: bool, response: Response, rows: Rows) -> bool:
    """Whether the correlation is at least 0.9 of the most that the target's ties allow.

    No measurement can correlate by more than 0.5 with a failure that comes once in twenty rows.
    """
    ends_only = rows.question.worst is not None and len(rows.levels.categories) > 2
    close, known = _CLOSE_AT_THE_ENDS if ends_only else _CLOSE, ~np.isnan(scores)
    if categorical:
        codes = scores[known].astype(np.intp)
        scores[known] = (np.bincount(codes, response.scores[known]) / np.maximum(np.bincount(codes), 1))[
            codes
        ]
    x, y = response.centred(np.where(known, scores, 0), known)[known], response.scores[known]
    x, y = x[:: len(x) // _ENOUGH_ROWS + 1], y[:: len(x) // _ENOUGH_ROWS + 1]
    closeness = abs(_correlation(x, y))
    if not 0.25 <= closeness < close:
        return closeness >= close
    ranks = ndtri(np.linspace(0, 1, 2002)[1:-1])
    most = _correlation(np.sort(y)[np.linspace(0, len(y) - 1, len(ranks)).astype(int)], ranks)
    return closeness >= close * most and closeness >= close * _most_for_both(x, y)


def _most_for_both(x: np.ndarray, y: np.ndarray) -> float:
    x, y = np.sort(x), np.sort(y)
    return max(_correlation(x, y), -_correlation(x[::-1], y))


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    x, y = x - x.mean(), y - y.mean()
    return float(x @ y / max(np.sqrt((x @ x) * (y @ y)), 1e-12))
