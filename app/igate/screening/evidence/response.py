"""The target with its cycles and its memory taken out: what is new in each row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import fft

from igate.screening.evidence.cycles import Calendar, Cycle, without
from igate.screening.evidence.memory import apply_filter, apply_transposed, fit_filter
from igate.screening.evidence.scores import scores_within
from igate.screening.evidence.tails import Cumulants
from igate.screening.rows import Rows

MIN_GRADE_ROWS = 12
_CLIP = 3.0
_NO_FILTER = np.ones(1)


@dataclass(frozen=True, eq=False)
class Stratum:
    """One grade's rows, or all rows if there are no grades. Each is a series with a filter of its own."""

    grade: int
    members: np.ndarray | slice
    size: int
    taps: np.ndarray


@dataclass(frozen=True, eq=False)
class Response:
    """Rows of a grade that is too small, or whose target is constant, are in no stratum and weigh nothing."""

    scores: np.ndarray
    strata: tuple[Stratum, ...]
    cycles: tuple[Cycle, ...]
    ordered: bool
    rare: bool
    """Whether most rows share one value, as with rare failures."""
    rotates: bool
    """Whether the variance of a test comes from rotating the rows, and not from shuffling them."""

    @classmethod
    def of(cls, values: np.ndarray, rows: Rows, calendar: Calendar) -> "Response":
        scores = scores_within(values[None], rows.grade_members)[0].astype(np.float64)
        strata, tied = [], 0
        for grade, members in enumerate(rows.grade_members):
            commonest = int(np.unique(scores[members], return_counts=True)[1].max())
            if commonest < len(members) and (len(members) >= MIN_GRADE_ROWS or rows.grades is None):
                picker = members if len(members) < len(rows) else slice(None)
                strata.append(Stratum(grade, picker, len(members), _NO_FILTER))
                tied += commonest
        rare = tied >= 0.7 * sum(stratum.size for stratum in strata)
        plain = cls(scores, tuple(strata), (), rows.ordered, rare, rows.ordered)
        scores = plain.centred(scores)
        return replace(plain, cycles=tuple(calendar.cycles_in(scores))).refitted(scores)

    def refitted(self, scores: np.ndarray) -> "Response":
        """Another series on the same rows, with filters of its own."""
        if not self.ordered:
            return replace(self, scores=scores)
        rest = without(self.cycles, scores)
        strata = tuple(replace(stratum, taps=fit_filter(rest[stratum.members])) for stratum in self.strata)
        return replace(self, scores=scores, strata=strata)

    @cached_property
    def with_cycles(self) -> "Response":
        """For a schedule, such as the shift. A rotation by one period would leave it as it is."""
        return replace(self, cycles=(), rotates=False)

    @cached_property
    def ignoring_time(self) -> "Response":
        strata = tuple(replace(stratum, taps=_NO_FILTER) for stratum in self.strata)
        return replace(self, strata=strata, cycles=(), ordered=False, rotates=False)

    @property
    def size(self) -> int:
        return sum(stratum.size for stratum in self.strata)

    @property
    def order(self) -> int:
        return max(len(stratum.taps) for stratum in self.strata) - 1

    def centred(self, lines: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
        """Less the mean of the known values in each stratum. What is not known must be 0, and stays 0."""
        centred = np.zeros_like(lines)
        for stratum in self.strata:
            part = lines[..., stratum.members]
            if known is None:
                centred[..., stratum.members] = part - part.mean(axis=-1, keepdims=True)
            else:
                there = known[..., stratum.members]
                count = np.maximum(there.sum(axis=-1, keepdims=True, dtype=lines.dtype), 1)
                centred[..., stratum.members] = (part - part.sum(axis=-1, keepdims=True) / count) * there
        return centred

    def whitened(self, lines: np.ndarray) -> np.ndarray:
        """Put through the target's own filters."""
        filtered = np.zeros_like(lines)
        for stratum in self.strata:
            filtered[..., stratum.members] = apply_filter(stratum.taps, lines[..., stratum.members])
        return self.centred(filtered)

    def news(self, series: np.ndarray) -> np.ndarray:
        """Cycles go twice: drift leaves a sawtooth in the means of the phases, which the filter lays bare."""
        return self.centred(without(self.cycles, self.whitened(without(self.cycles, series))))

    @cached_property
    def scales(self) -> list[float]:
        """The innovations' standard deviation in each stratum, on the scale of the scores."""
        return [max(float(self._clipped[stratum.members].std()), 1e-6) for stratum in self.strata]

    @cached_property
    def innovations(self) -> np.ndarray:
        """With mean 0 and variance 1 in each stratum."""
        innovations = self._clipped.astype(np.float32)
        for stratum, scale in zip(self.strata, self.scales, strict=True):
            innovations[stratum.members] /= scale
        return innovations

    @cached_property
    def weights(self) -> np.ndarray:
        return self.weights_of(self.innovations)

    def weights_of(self, news: np.ndarray) -> np.ndarray:
        """A line for each stratum, such that weights · series = news · whitened(series)."""
        weights = np.zeros((len(self.strata), len(self.scores)), np.float32)
        for line, stratum in zip(weights, self.strata, strict=True):
            line[stratum.members] = apply_transposed(stratum.taps, news[stratum.members])
        return weights

    @cached_property
    def rotations(self) -> "Rotations":
        return Rotations(self.innovations)

    @cached_property
    def cumulants(self) -> Sequence[Cumulants]:
        return [Cumulants(self.innovations[stratum.members]) for stratum in self.strata]

    @cached_property
    def _clipped(self) -> np.ndarray:
        """So that a few jumps don't set the scale for all the other rows."""
        news = self.news(self.scores)
        for stratum in () if self.rare else self.strata:
            part = news[stratum.members]
            limit = max(_CLIP * 1.4826 * np.median(np.abs(part)), part.std())
            news[stratum.members] = np.clip(part, -limit, limit)
        return self.centred(news)


class Rotations:
    """A series' products with others, over every shift of one against the other."""

    def __init__(self, series: np.ndarray) -> None:
        self._length = len(series)
        self._size = fft.next_fast_len(self._length, real=True)
        power = 2 * np.abs(fft.rfft(series.astype(np.float64), self._size)) ** 2
        power[[0] if self._size % 2 else [0, -1]] /= 2
        self._power = np.repeat(power / (self._size * self._length), 2).astype(np.float32)

    def mean_square(self, lines: np.ndarray) -> np.ndarray:
        """By Parseval's theorem, it is a sum over the product of the two spectra."""
        parts = fft.rfft(lines.astype(np.float32, copy=False), self._size).view(np.float32)
        return np.vecdot(np.square(parts, out=parts), self._power).astype(np.float64)
