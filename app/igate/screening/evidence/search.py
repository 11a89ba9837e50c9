"""Pick each SSV's most promising lag, contrast and pattern across grades.

The figures here are rough, and only steer. The p-value of the pick is divided by its share of the error
rate, which is valid however the pick was made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from igate.screening.evidence.contrasts import Contrast, among, commonest, line, square
from igate.screening.evidence.response import Response
from igate.screening.evidence.sensors import Sensors
from igate.screening.evidence.significance import log_two_sided

_SAMPLE_RUNS, _RUN = 8, 512
_REACH = 40
_SMOOTH = 0.01
_TENTHS = np.append(np.nan, np.arange(-30.5, 30) / 10)
_DECAYS = np.linspace(0, 1, 101)
_LAG_GRADES = _LAG_LEVELS = 6
_ALIKE, _OPPOSED, _ALONE = 0.7, 0.15, 0.15


@dataclass(frozen=True, eq=False)
class Picks:
    """One for each line."""

    contrasts: list[Contrast]
    signs: np.ndarray
    """1, −1 or 0 for each stratum."""
    log_shares: np.ndarray
    rough_log_p: np.ndarray
    """With the share paid for."""


class ShapeSearch:
    def __init__(self, response: Response) -> None:
        self._response, length = response, len(response.scores)
        self._weights = np.vstack([response.weights, np.ones(length, np.float32)])
        self._sample = _sample(length)
        self._total = response.weights.sum(axis=0, dtype=np.float64)
        self._offsets = np.abs(response.weights).argmax(axis=0) * len(_TENTHS)
        energy = np.maximum(np.vecdot(response.weights, response.weights), 1e-12)
        self._shares = energy / energy.sum()
        self._noise = energy.sum() / length
        total, lags = response.weights.sum(axis=0), np.arange(1, min(_REACH, length // 4))
        covariances = np.array([total[lag:] @ total[:-lag] for lag in lags]) / length
        self._echo = 2 * _DECAYS[:, None] ** (lags - 1) @ covariances if response.rotates else None

    def picks(self, values: np.ndarray, contrasts: Sequence[Contrast]) -> Iterator[Picks]:
        """Each line's most promising pick, then each one's second, and so on."""
        z = np.stack(list(self._deviates(values, contrasts)), axis=1)
        patterns, pattern_shares = self._patterns(z)
        log_shares = np.log([contrast.share for contrast in contrasts])[:, None] + np.log(pattern_shares)
        paid = (log_two_sided(patterns) - log_shares).reshape(len(values), -1)
        lines = np.arange(len(values))
        for places in paid.argsort(axis=1, kind="stable").T:
            chosen, pattern = np.divmod(places, len(pattern_shares))
            yield Picks(
                [contrasts[index] for index in chosen.tolist()],
                self._signs(z[lines, chosen], pattern[:, None]),
                log_shares[chosen, pattern],
                paid[lines, places],
            )

    def _deviates(self, values: np.ndarray, contrasts: Sequence[Contrast]) -> Iterator[np.ndarray]:
        """For each contrast, each stratum's part of the z of all strata together."""
        known = (~np.isnan(values)).astype(np.float32)
        known_sums = np.vecdot(known[:, None], self._weights)
        sampled, sampled_known = (np.ascontiguousarray(each[:, self._sample]) for each in (values, known))
        tenths = self._by_tenths(values) if any(contrast.coarse for contrast in contrasts) else np.empty(0)
        for contrast in contrasts:
            if contrast.coarse:
                sums = tenths @ contrast.of(_TENTHS)
                energy = sums[:, -1]
            else:
                lines = contrast.of(values)
                sums, energy = np.vecdot(lines[:, None], self._weights), np.vecdot(lines, lines)
            means = sums[:, -1:] / np.maximum(known_sums[:, -1:], 1)
            spread = energy - means[:, 0] * sums[:, -1]
            noise = self._noise + self._echoed(contrast.of(sampled), sampled_known, means)
            varies, variance = spread > 1e-5 * np.abs(sums[:, -1]) + 1e-4, spread * noise
            # The filter leaves so little of a very smooth line that only filtering it tells how much.
            if len(smooth := np.flatnonzero(varies & (noise < _SMOOTH * self._noise))):
                whitened = self._response.whitened(
                    contrast.of(values[smooth]) - means[smooth] * known[smooth]
                )
                variance[smooth] = np.vecdot(whitened, whitened)
            yield (sums - means * known_sums)[:, :-1] * (varies / np.sqrt(np.maximum(variance, 1e-12)))[
                :, None
            ]

    def _by_tenths(self, values: np.ndarray) -> np.ndarray:
        """The weights' sums over each tenth of a score, of shape (lines, weights, tenths).

        One pass then serves all steps and windows. What is missing goes to the first place, which is NaN.
        """
        places = np.ceil(np.clip(values, -3, 3) * np.float32(10))
        places = np.fmax(places + np.float32(31), 0).astype(np.intp)
        sums = np.empty((len(values), len(self._weights), len(_TENTHS)), np.float32)
        for line_sums, codes in zip(sums, places, strict=True):
            line_sums[-1] = np.bincount(codes, minlength=len(_TENTHS))
            codes += self._offsets
            line_sums[:-1].flat[:] = np.bincount(codes, self._total, line_sums[:-1].size)
        return sums

    def _echoed(self, lines: np.ndarray, known: np.ndarray, means: np.ndarray) -> np.ndarray | float:
        """2 Σ ρ(h) γ(h) over lags h ≥ 1, for a line whose autocorrelation ρ decays as from lag 1 to lag 2."""
        if self._echo is None:
            return 0.0
        lines = lines - means * known
        energy = np.maximum(np.vecdot(lines, lines), 0.5)
        first, second = (np.vecdot(lines[:, lag:], lines[:, :-lag]) / energy for lag in (1, 2))
        return first * np.interp(second / np.maximum(first, 0.1), _DECAYS, self._echo)

    def _patterns(self, z: np.ndarray) -> tuple[np.ndarray, list[float]]:
        """The same effect in all grades, the same size with either sign, or an effect in one grade only."""
        grades = z.shape[-1]
        if grades == 1:
            return z, [1.0]
        patterns = [z.sum(axis=-1), np.abs(z).sum(axis=-1), (np.abs(z) / np.sqrt(self._shares)).max(axis=-1)]
        return np.stack(patterns, axis=-1), [_ALIKE, _OPPOSED / (2.0 ** (grades - 1) - 1), _ALONE / grades]

    def _signs(self, z: np.ndarray, pattern: np.ndarray) -> np.ndarray:
        alone = np.eye(z.shape[1])[np.argmax(np.abs(z) / np.sqrt(self._shares), axis=1)]
        return np.choose(pattern, [1, np.where(z < 0, -1, 1), alone]).astype(np.float32)


class LagSearch:
    """Cross-correlations at every lag at once, so that a long search costs no more than a short one."""

    def __init__(self, sensors: Sensors, response: Response) -> None:
        self._sensors = sensors
        weights = [response.weights.sum(axis=0)]
        if len(response.strata) > 1:
            largest = np.argsort([-stratum.size for stratum in response.strata], kind="stable")[:_LAG_GRADES]
            weights += list(response.weights[largest])
        self._size = fft.next_fast_len(sensors.lines.shape[1], real=True)
        spread = np.zeros((len(weights), self._size), np.float32)
        spread[:, sensors.on_grid] = weights
        self._spectra = fft.rfft(spread)
        self.log_shares = np.log([0.5, *[0.5 / sensors.max_lag] * sensors.max_lag])
        """Half of the error rate goes to no lag at all."""

    def pick(self, columns: np.ndarray) -> np.ndarray:
        values = self._sensors.lines[columns]
        known = ~np.isnan(values)
        if self._sensors.categorical[columns[0]]:
            shapes = [among(level).of for level in commonest(values, _LAG_LEVELS)]
        else:
            shapes = [line, square]
        fits = np.zeros((len(self._spectra), len(columns), len(self.log_shares)))
        for shape in shapes:
            lines = shape(values)
            lines -= (
                known * (lines.sum(axis=1) / np.maximum(known.sum(axis=1), 1)).astype(np.float32)[:, None]
            )
            spectrum = fft.rfft(lines, self._size).conj()
            for fit, weights in zip(fits, self._spectra, strict=True):
                products = fft.irfft(spectrum * weights, self._size)
                usual = np.maximum(np.vecdot(products, products) / self._size, 1e-12)
                fit += products[:, : len(self.log_shares)] ** 2 / usual[:, None]
        apart = fits[1:].sum(axis=0) - 2 * len(shapes) * (len(fits) - 2) if len(fits) > 1 else 0
        return np.argmax(np.maximum(fits[0], apart) + 2 * self.log_shares, axis=1)


def _sample(length: int) -> np.ndarray | slice:
    """A few runs of rows, enough to see how fast a contrast moves."""
    if length <= _SAMPLE_RUNS * _RUN:
        return slice(None)
    return (np.linspace(0, length - _RUN, _SAMPLE_RUNS).astype(int)[:, None] + np.arange(_RUN)).ravel()
