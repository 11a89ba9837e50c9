"""What matched in a join, and what didn't."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.tables.cells import written
from igate.tables.joining.windows import Pairing, Windows
from igate.tables.phrases import listed, plural, shortened
from igate.tables.table import Column

_SHOWN = 20


@dataclass(frozen=True)
class Matching:
    samples: int
    matched: int
    """The samples with at least one reading."""
    readings: int
    used: int
    per_sample: tuple[int, int, int]
    """The fewest, the median and the most readings of a matched sample."""
    unmatched: tuple[tuple[int, str], ...]
    """The first samples with no reading: the row, counted from 1, and its key or time."""
    unused_keys: tuple[str, ...]
    """The first keys that only the readings have."""

    def sentences(self) -> list[str]:
        fewest, usual, most = self.per_sample
        each = f"{fewest:,} each" if fewest == most else f"{fewest:,} to {most:,} each, usually {usual:,}"
        found = [
            f"{self.matched:,} of {plural(self.samples, 'sample')} found readings ({each}), "
            f"and {self.used:,} of {plural(self.readings, 'reading')} were used."
        ]
        if self.unmatched:
            first = listed(list(dict.fromkeys(label for _, label in self.unmatched))[:5])
            found.append(
                f"Kept with no readings: {plural(self.samples - self.matched, 'sample')}, such as {first}."
            )
        if self.unused_keys:
            found.append(f"Some keys have no sample, such as {listed(self.unused_keys[:5])}.")
        return found


def match(samples: pd.DataFrame, readings: pd.DataFrame, pairing: Pairing, windows: Windows) -> Matching:
    counts = windows.ends - windows.starts
    if not counts.any():
        raise InputError(f"No sample has any readings. {_why_not(samples, readings, pairing)}")
    size = len(windows.order) + 1
    covering = np.cumsum(
        np.bincount(windows.starts, minlength=size) - np.bincount(windows.ends, minlength=size)
    )
    used = covering[:-1] > 0
    own = [pair[0].name for pair in (pairing.keys, pairing.times) if pair]
    unmatched = tuple(
        (int(row) + 1, " at ".join(_label(samples[name].iloc[row]) for name in own))
        for row in np.flatnonzero(counts == 0)[:_SHOWN]
    )
    unused: tuple[str, ...] = ()
    if pairing.keys and not pairing.times:
        unused = tuple(
            map(_label, readings[pairing.keys[1].name].iloc[windows.order[~used]].unique()[:_SHOWN])
        )
    counts = counts[counts > 0]
    per_sample = int(counts.min()), int(np.median(counts)), int(counts.max())
    return Matching(len(samples), len(counts), len(readings), int(used.sum()), per_sample, unmatched, unused)


def _label(value: object) -> str:
    return shortened(written(value)) or "missing"


def _why_not(samples: pd.DataFrame, readings: pd.DataFrame, pairing: Pairing) -> str:
    reasons = []
    if pairing.keys:
        own, other = (
            listed([_label(key) for key in frame[column.name].unique()[:3]])
            for frame, column in zip((samples, readings), pairing.keys, strict=True)
        )
        reasons.append(f"The samples have keys such as {own}, and the readings {other}.")
    if pairing.times:
        own, other = map(_period, pairing.times)
        reasons.append(
            f"The samples run from {own}, and the readings from {other}. Check the delay and the window."
        )
    return " ".join(reasons)


def _period(column: Column) -> str:
    return " to ".join(str(end)[:16].replace("T", " ") for end in (column.min, column.max))
