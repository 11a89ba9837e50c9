"""SSVs that keep their level for a whole lot, as a recipe, a supplier or a set point does.

Each lot may have a quality of its own, whatever the SSV. The evidence then lies in how many lots agree, and
not in how many rows.
"""

import numpy as np
from scipy.special import ndtri, stdtr

from igate.screening.evidence.contrasts import line
from igate.screening.evidence.response import Response
from igate.screening.evidence.significance import toward_one

_JUMP = 4.5
"""Times the median move, which is three standard deviations."""
_MOST_JUMPS, _LEAST_IN_JUMPS = 0.4, 0.25
"""As shares of the rows, and of the squared moves."""
_FREEDOM_IF_ALIKE = 100
"""Lots that differ no more than their rows would make them can borrow the rows' certainty."""


def most_by_lots(values: np.ndarray, contrast: np.ndarray, response: Response) -> float:
    """The z of a t-test with a random effect for each lot. A lot starts where `values` jump.

    It is infinite if the contrast doesn't keep to lots.
    """
    moves = np.abs(np.diff(line(values)))
    starts = np.append(0, np.flatnonzero(moves > _JUMP * np.median(moves[:: len(moves) // 2000 + 1])) + 1)
    if not (response.ordered and 2 < len(starts) <= _MOST_JUMPS * len(values)):
        return np.inf
    if np.sum(moves[starts[1:] - 1] ** 2) < _LEAST_IN_JUMPS * (moves @ moves):
        return np.inf
    sizes = np.diff(starts, append=len(values))
    levels = np.repeat(np.add.reduceat(contrast, starts) / sizes, sizes)
    whole, between = response.whitened(np.stack([contrast, levels])).astype(np.float64)
    if between @ between <= 0.15 * (whole @ whole):
        return np.inf
    total = whole @ response.innovations
    residuals = response.innovations - total / (whole @ whole) * whole
    excess, freedom = _between_lots(residuals, starts, sizes, response)
    by_lots = excess * (between @ between)
    variance = by_lots + np.sum((whole - between) ** 2)
    freedom = freedom * (variance / by_lots) ** 2 + _FREEDOM_IF_ALIKE / excess**4
    return float(-ndtri(stdtr(freedom, -abs(total) / np.sqrt(variance * max(residuals.var(), 1e-12)))))


def _between_lots(
    residuals: np.ndarray, starts: np.ndarray, sizes: np.ndarray, response: Response
) -> tuple[float, float]:
    """How many times more the lots differ than their rows would make them, with its degrees of freedom."""
    sums = np.add.reduceat(response.weights_of(residuals).sum(axis=0), starts)
    taps = max(response.strata, key=lambda stratum: stratum.size).taps
    lags = np.abs(np.arange(1 - len(taps), len(taps)))
    # What the filter makes of a lot that stands at 1 among zeros.
    energies = np.maximum(sizes[:, None] - lags, 0) @ np.correlate(taps, taps, "full")
    lots = energies.sum() ** 2 / (energies @ energies)
    freedom = max(lots - 2, 1)
    excess = sums @ sums / max(energies.sum() * residuals.var(), 1e-12) * lots / freedom
    return max(float(toward_one(excess, freedom)), 1), freedom
