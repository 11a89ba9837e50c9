"""Patterns that the target repeats: by the day, by the week, or with any other period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.special import fdtrc

from igate.screening.evidence.memory import apply_filter, fit_filter
from igate.screening.rows import Rows

_HOUR, _DAY, _WEEK = 3600, 86_400, 604_800
_REPEATS = 4
"""A cycle must come round this often. Slower ones are drift."""
_LONGEST = 2100
_MAX_CYCLES = 4
_SIGNIFICANCE = 0.002


@dataclass(frozen=True, eq=False)
class Cycle:
    """A mean for each phase or, where the period is no whole number of rows, a few sine waves."""

    name: str
    phases: np.ndarray
    """Each row's place in the cycle, as a code from 0."""
    waves: np.ndarray | None = None
    """Orthonormal, of shape (waves, rows)."""

    @property
    def freedom(self) -> int:
        return int(self.phases.max()) if self.waves is None else len(self.waves)

    def fitted(self, series: np.ndarray) -> np.ndarray:
        if self.waves is not None:
            return (self.waves @ series) @ self.waves
        return (np.bincount(self.phases, series) / np.bincount(self.phases))[self.phases] - series.mean()


class Calendar:
    """The rows' places in time, and the cycles that can be looked for in them."""

    def __init__(self, rows: Rows, common: np.ndarray) -> None:
        """`common` is what the SSVs have in common. Its cycles count as the target's, however faint they
        are there: a cycle too faint to find in the target can still pass for the effect of a cycling SSV."""
        self.natural = list(_natural_cycles(rows.clock)) if rows.ordered and rows.timeline.dated else []
        self._rulers = _rulers(rows) if rows.ordered else []
        self._known: list[Cycle] = []
        self._known = self.cycles_in(common)

    def cycles_in(self, series: np.ndarray) -> list[Cycle]:
        """Take out the clearest cycle, and look again until none is significant."""
        found = list(self._known)
        rest = without(found, series.astype(np.float64))
        for _ in range(_MAX_CYCLES if self._rulers else 0):
            innovations = apply_filter(fit_filter(rest, 2), rest - rest.mean())
            innovations -= innovations.mean()
            room = len(rest) / 3 - sum(cycle.freedom for cycle in found)
            candidates = (pair for pair in self._candidates(innovations) if 0 < pair[0].freedom < room)
            judged = ((_gain(cycle, innovations, tries), cycle) for cycle, tries in candidates)
            gain, cycle = max(judged, key=lambda pair: pair[0], default=(0.0, None))
            if cycle is None or gain <= 0 or rest.std() < 1e-4:
                break
            found.append(cycle)
            rest = rest - cycle.fitted(rest)
        return found

    def _candidates(self, innovations: np.ndarray) -> Iterator[tuple[Cycle, int]]:
        """Each with the number of like cycles that it was picked from."""
        yield from ((cycle, 1) for cycle in self.natural)
        for ticks in self._rulers:
            yield from _whole_periods(innovations, ticks)
            yield from _waves(innovations, ticks)


def without(cycles: Sequence[Cycle], series: np.ndarray) -> np.ndarray:
    for cycle in cycles:
        series = series - cycle.fitted(series)
    return series


def keeps_to(cycles: Sequence[Cycle], values: np.ndarray) -> bool:
    """Whether a cycle's phase all but decides a column of few values, as the hour decides the shift."""
    known = ~np.isnan(values)
    if not cycles or not known.any():
        return False
    codes = _codes(values[known])
    levels = int(codes.max()) + 1
    spread = 1 - np.sum((np.bincount(codes) / len(codes)) ** 2)
    for cycle in cycles:
        size = (int(cycle.phases.max()) + 1) * levels
        table = np.bincount(cycle.phases[known] * levels + codes, minlength=size).reshape(-1, levels)
        table = table[table.any(axis=1)]
        left = 1 - np.sum(table**2 / table.sum(axis=1, keepdims=True)) / len(codes)
        if len(codes) >= _REPEATS * len(table) and left < 0.2 * spread:
            return True
    return False


def _codes(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.unique(values), values)


def _natural_cycles(seconds: np.ndarray) -> Iterator[Cycle]:
    slot = _HOUR if len(seconds) < 2000 else _HOUR / 4
    for name, period, width in (("daily", _DAY, slot), ("weekly", _WEEK, _DAY), ("weekly", _WEEK, _HOUR)):
        phases = _codes(seconds % period // width)
        if len(np.unique(seconds // period)) >= _REPEATS and 0 < phases.max() < len(seconds) / _REPEATS:
            yield Cycle(name, phases)


def _rulers(rows: Rows) -> list[np.ndarray]:
    """Whole-number times from 0: the row count and, where it differs from that, the clock's ticks."""
    rulers: list[np.ndarray] = []
    for times in (rows.steps, rows.clock):
        steps = np.diff(times)
        usual = np.median(steps)
        regular = np.mean(np.abs(steps - usual) <= 0.1 * usual) >= 0.6
        # Uneven dates have their days and weeks. A numeric clock has only this.
        if usual > 0 and (regular or not (times is rows.steps or rows.timeline.dated)):
            ticks = np.rint((times - times[0]) / (usual if regular else usual / 2)).astype(np.intp)
        else:
            ticks = rows.steps - rows.steps[0]
        ticks = ticks if ticks[-1] < 20 * len(ticks) else np.arange(len(ticks))
        if not rulers or not np.array_equal(ticks, rulers[0]):
            rulers.append(ticks)
    return rulers


def _gain(cycle: Cycle, innovations: np.ndarray, tries: int) -> float:
    """Positive if the cycle's F-test is significant after paying for the tries; then, the more the better."""
    fitted = cycle.fitted(innovations)
    explained, total = fitted @ fitted, innovations @ innovations
    spare = len(innovations) - cycle.freedom - 1
    if total <= 0:
        return 0.0
    left = max(total - explained, 1e-12 * total)
    if fdtrc(cycle.freedom, spare, explained / cycle.freedom / (left / spare)) * tries > _SIGNIFICANCE:
        return 0.0
    # Akaike's criterion: a cycle with a sharp edge is better taken out whole than wave by wave.
    return max(1e-9, len(innovations) * np.log(total / left) - 2 * cycle.freedom - 2 * np.log(tries))


def _whole_periods(innovations: np.ndarray, ticks: np.ndarray) -> Iterator[tuple[Cycle, int]]:
    """The periods at whose multiples the series resembles itself most."""
    span = int(ticks[-1]) + 1
    periods = np.arange(2, min(span // _REPEATS, _LONGEST) + 1)
    size = fft.next_fast_len(2 * span, real=True)
    spread = np.stack([np.bincount(ticks, innovations), np.bincount(ticks)])
    products, pairs = fft.irfft(np.abs(fft.rfft(spread, size)) ** 2, size)[:, :span]
    counts = (span - 1) // periods
    starts = np.cumsum(counts) - counts
    multiples = np.repeat(periods, counts) * (np.arange(counts.sum()) - np.repeat(starts, counts) + 1)
    likeness = np.add.reduceat(products[multiples], starts) / np.sqrt(
        np.add.reduceat(pairs[multiples], starts) + 1
    )
    for period in periods[np.argsort(-likeness)[:4]]:
        yield Cycle("repeating", _codes(ticks % period)), len(periods)


def _waves(innovations: np.ndarray, ticks: np.ndarray) -> Iterator[tuple[Cycle, int]]:
    """The cycle of the spectrum's sharpest line: as a few sine waves, and as a mean for each slice of it."""
    span = int(ticks[-1]) + 1
    size = fft.next_fast_len(4 * span, real=True)
    power = np.abs(fft.rfft(np.bincount(ticks, innovations), size)) ** 2
    lowest = _REPEATS * size // span
    if lowest >= len(power) - 1:
        return
    peak = lowest + int(power[lowest:-1].argmax())
    # A broad hump is memory, not a cycle. Noise rises to about log(span) times its local mean.
    around = np.median(power[max(1, peak - 80) : peak + 80]) / np.log(2)
    if power[peak] <= around * np.log(span / 2 / _SIGNIFICANCE):
        return
    frequency = _fundamental(power / (innovations @ innovations), peak, lowest) / size
    turns = ticks * frequency % 1
    phases = _codes(np.floor(turns * min(4 / frequency, len(ticks) // 6)))
    yield Cycle("repeating", phases), span // 2
    for harmonics in (1, 4, 12):
        angles = 2 * np.pi * np.outer(np.arange(1, harmonics + 1), turns).astype(np.float32)
        yield Cycle("repeating", phases, _orthonormal(np.vstack([np.cos(angles), np.sin(angles)]))), span // 2


def _fundamental(power: np.ndarray, peak: int, lowest: int) -> float:
    """The peak may be a harmonic. Of its whole fractions, the one whose multiples hold most beyond noise."""
    left, top, right = np.sqrt(power[peak - 1 : peak + 2])
    centre = peak + np.clip((right - left) / max(2 * (2 * top - left - right), 1e-12), -1, 1)
    nudges = np.linspace(-1, 1, 81)
    trials = (centre + nudges) / np.arange(1, min(8, peak // lowest) + 1)[:, None]
    multiples = trials[..., None] * np.arange(1, 25)
    heights = np.interp(multiples, np.arange(len(power)), power, right=0)
    beyond_noise = np.maximum(heights - 4, 0).sum(axis=-1) * (1 - 0.05 * np.arange(len(trials)))[:, None]
    return float(trials.ravel()[np.argmax(beyond_noise - 0.01 * np.abs(nudges))])


def _orthonormal(waves: np.ndarray) -> np.ndarray:
    waves = waves - waves.mean(axis=1, keepdims=True, dtype=np.float64)
    sizes, directions = np.linalg.eigh(waves @ waves.T)
    kept = sizes > 1e-3 * waves.shape[1]
    return (directions[:, kept] / np.sqrt(sizes[kept])).T @ waves
