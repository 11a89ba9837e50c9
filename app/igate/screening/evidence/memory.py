"""A series' memory of its own past: an autoregression, and the filter that takes it out."""

import numpy as np

_MAX_ORDER = 24
_PENALTY = 3.0


def fit_filter(series: np.ndarray, max_order: int = _MAX_ORDER) -> np.ndarray:
    """The taps (1, −φ₁, …, −φₚ) by Burg's method, at the order that minimises n·log σ² + 3p."""
    length = len(series)
    forward = backward = series.astype(np.float64) - series.mean()
    taps = best = np.ones(1)
    criterion = lowest = 0.0
    for _ in range(min(max_order, length // 10)):
        forward, backward = forward[1:], backward[:-1]
        energy = forward @ forward + backward @ backward
        if energy < 1e-9:
            break
        reflection = np.clip(-2 * (forward @ backward) / energy, -0.9999, 0.9999)
        forward, backward = forward + reflection * backward, backward + reflection * forward
        taps = np.append(taps, 0) + reflection * np.append(0, taps[::-1])
        criterion += length * np.log1p(-(reflection**2)) + _PENALTY
        if criterion < lowest:
            best, lowest = taps, criterion
    return best


def apply_filter(taps: np.ndarray, series: np.ndarray) -> np.ndarray:
    """What the past does not predict, along the last axis. The first value stands in for earlier ones."""
    filtered = series.copy()
    for lag, tap in enumerate(taps[1:].tolist(), 1):
        filtered[..., lag:] += tap * series[..., :-lag]
        filtered[..., :lag] += tap * series[..., :1]
    return filtered


def apply_transposed(taps: np.ndarray, innovations: np.ndarray) -> np.ndarray:
    """The weights w with w·x = innovations·apply_filter(taps, x) for every series x."""
    order = len(taps) - 1
    spread = np.convolve(innovations, taps[::-1])
    spread[order] += spread[:order].sum()
    return spread[order:]
