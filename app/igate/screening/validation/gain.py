"""The gain of some rows over all rows, with an interval that allows for autocorrelation and drift.

A gain is Σ wₜ yₜ, with weights that sum to 0. How large could it be by chance? Slide the same weights along
the target's own history, where they mean nothing, and take the variance of those placebo gains. Long runs of
rows inside, on a target that wanders, then give a wide interval, and scattered rows a narrow one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.special import stdtrit

from igate.screening.rows import Rows
from igate.screening.window.measuring import advantage, centred, grade_codes, inside_all
from igate.screening.window.results import Limit

FEWEST_ROWS = 8
"""Needed inside, and also outside."""
_HISTORY = 8_000
_MOST_STRETCH = 0.6
_DRIFT_WEIGHT = 1.5


@dataclass(frozen=True)
class Gain:
    estimate: float | None
    low: float | None = None
    high: float | None = None


class Yardstick:
    """Measures gains on `rows`. The `earlier` rows only lengthen the history of the noise."""

    def __init__(self, rows: Rows, earlier: Rows, window: Sequence[Limit] = ()) -> None:
        """The steps that a `window` makes in the target are not taken for noise."""
        self.better, self.grades, self.ordered = advantage(rows), grade_codes(rows), rows.ordered
        parts = (earlier, rows) if earlier.ordered else (rows,)
        recent = fft.next_fast_len(max(2 * len(rows), _HISTORY), real=True)
        # Without grades each part keeps its own level, so that the two join up as they did in time.
        history = np.concatenate([part.score if part.grades is None else advantage(part) for part in parts])
        self.share_before = float(inside_all(window, earlier).mean()) if window else None
        if window and len(history) > 2:
            history = _without_steps(history, np.concatenate([inside_all(window, part) for part in parts]))
        history = history[-recent:]
        # The cosine transform mirrors the series, so that a drift doesn't end in a jump back to its start.
        power = fft.dct(history, norm="ortho") ** 2
        self.spectrum = power * _roughness(history[-len(rows) :]) / (_roughness(history) or 1)

    def gain(self, mask: np.ndarray) -> Gain:
        if not mask.any():
            return Gain(None)
        weights = centred(mask.astype(float), self.grades) / mask.sum()
        estimate = float(weights @ self.better)
        if min((weights > 0).sum(), (weights < 0).sum()) < FEWEST_ROWS or np.ptp(self.better) == 0:
            return Gain(estimate)
        variance, freedom = self._chance(weights, centred(self.better, 2 * self.grades + mask))
        half = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
        return Gain(estimate, *_fieller(estimate, half, self._stretch(mask)))

    def _stretch(self, mask: np.ndarray) -> float:
        """How far, in proportion, the gain depends on where the plant happened to run.

        It is a difference times the share of rows outside, and that share is uncertain. And if the share has
        moved since the screening rows, the sensors drift, and another period would give another gain.
        """
        share = float(mask.mean())
        before = share if self.share_before is None else self.share_before
        moved = _DRIFT_WEIGHT * (share - before) / math.sqrt((share + before) / 2)
        return math.hypot(2 * _share_error(mask, self.ordered) / (1 - share), moved)

    def _chance(self, weights: np.ndarray, noise: np.ndarray) -> tuple[float, float]:
        """The gain's variance, and the degrees of freedom behind it."""
        pooled = float(weights @ weights * noise.var())
        # Rows inside may scatter more than the rest. If they scatter less, that earns no credit: a window
        # that happened to see no failure would look certain.
        uneven = max(float(weights**2 @ noise**2) / pooled, 1) if pooled else 1
        if not self.ordered:
            return uneven * pooled * len(noise) / (len(noise) - 2), len(noise) - 2
        size = len(self.spectrum)
        parts = np.abs(fft.rfft(weights, 2 * size)[:size]) ** 2 * self.spectrum / size
        # Satterthwaite: each part is a multiple of a χ²(1), whose square averages three times its mean's.
        freedom = 3 * parts.sum() ** 2 / (parts @ parts) if parts @ parts else size
        return uneven * float(parts.sum()), min(freedom, len(noise) - 2)


def _fieller(estimate: float, half: float, stretch: float) -> tuple[float, float]:
    """The gains g with (estimate − g)² ≤ half² + (stretch × g)². Only `half` decides if 0 is one."""
    kept = 1 - min(stretch, _MOST_STRETCH) ** 2
    reach = math.sqrt(estimate**2 * (1 - kept) + half**2 * kept)
    return (estimate - reach) / kept, (estimate + reach) / kept


def _without_steps(history: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The step is judged where rows enter and leave (Cochrane–Orcutt), so that no drift goes with it."""
    noise = history
    for _ in range(3):
        level = noise - noise.mean()
        memory = level[1:] @ level[:-1] / (level @ level or 1)
        entering = mask[1:] - memory * mask[:-1]
        entering -= entering.mean()
        noise = history - mask * (entering @ (history[1:] - memory * history[:-1])) / (
            entering @ entering or 1
        )
    return noise


def _roughness(series: np.ndarray) -> float:
    return float(np.mean(np.diff(series) ** 2)) if len(series) > 1 else 0.0


def _share_error(mask: np.ndarray, ordered: bool) -> float:
    """The standard error of the share inside. In time order, it is taken from ten blocks of rows."""
    shares = np.array([block.mean() for block in np.array_split(mask, 10)]) if ordered else mask
    return float(shares.std(ddof=1) / math.sqrt(len(shares)))
