"""The tail of a weighted sum of innovations, where rare failures or spikes make it far from normal."""

from collections.abc import Sequence

import numpy as np

_BINS = 48
_MOST = 1.15
"""A light tail may raise z by this factor and no more: the draws are not quite independent."""
_TILTS = np.sinh(np.linspace(-6.5, 6.5, 120)) / 2
_LADDER = np.geomspace(0.05, 24, 28)


class Cumulants:
    """K(t) = log E exp(t·e) for an innovation e drawn from those observed, with its two derivatives."""

    def __init__(self, innovations: np.ndarray) -> None:
        values, counts = _binned(innovations)
        values = values - np.average(values, weights=counts)
        exponents = np.outer(_TILTS, values)
        top = exponents.max(axis=1)
        tilted = counts / counts.sum() * np.exp(exponents - top[:, None])
        total = tilted.sum(axis=1)
        mean = tilted @ values / total
        self.variance = float(np.average(values**2, weights=counts))
        # Stored over t² and t, so that they are nearly flat, and interpolate well, around 0.
        self._tables = (np.log(total) + top) / _TILTS**2, mean / _TILTS, tilted @ values**2 / total - mean**2

    def of_sum(self, weights: np.ndarray, counts: np.ndarray, tilts: np.ndarray) -> np.ndarray:
        """K, K′ and K″ of Σ weight·e at each tilt, where each weight occurs `counts` times."""
        t = np.outer(tilts, weights)
        value, slope, curve = (np.interp(t, _TILTS, table) for table in self._tables)
        return np.stack(
            [(value * t * t) @ counts, (slope * t) @ (counts * weights), curve @ (counts * weights**2)]
        )


def normal_equivalent(z: float, parts: Sequence[tuple[np.ndarray, Cumulants]]) -> float:
    """The normal deviate with the same upper tail as z standard deviations of Σ weight·e.

    `parts` has the weights and the innovations of each grade. This is the saddlepoint approximation r*.
    """
    binned = [(*_binned(weights), cumulants) for weights, cumulants in parts]
    deviation = np.sqrt(
        sum(counts @ weights**2 * cumulants.variance for weights, counts, cumulants in binned)
    )
    if deviation <= 0:
        return 0.0
    value, slope, curve = np.sum(
        [cumulants.of_sum(weights / deviation, counts, _LADDER) for weights, counts, cumulants in binned],
        axis=0,
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        root = np.sqrt(2 * (_LADDER * slope - value))
        ratio = (root + np.log(_LADDER * np.sqrt(curve) / root) / root) / slope
    # The approximation fails where the sum nears the largest value that it can take.
    usable = np.logical_and.accumulate((curve > 0.02) & np.isfinite(ratio))
    return z * float(np.clip(np.interp(z, slope[usable], ratio[usable]), 0, _MOST)) if usable.any() else 0.0


def _binned(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the count of the values in each of some equal ranges."""
    low, high = float(values.min()), float(values.max())
    codes = ((values - low) * ((_BINS - 1) / max(high - low, 1e-12))).astype(np.intp)
    counts = np.bincount(codes)
    used = counts > 0
    return np.bincount(codes, values)[used] / counts[used], counts[used]
