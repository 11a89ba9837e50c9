"""Simulated plants whose causes are known."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

ROWS, SSVS = 1353, 218
KINDS = ("independent", "autocorrelated", "drifting", "shared cycle")
Effect = Callable[[np.ndarray], np.ndarray]
EFFECTS: tuple[Effect, ...] = (*[lambda x: x] * 4, *[lambda x: 1.0 * (x > 0.5)] * 3, *[np.square] * 3)


def standardised(series: np.ndarray) -> np.ndarray:
    return (series - series.mean(axis=-1, keepdims=True)) / series.std(axis=-1, keepdims=True)


def autoregressive(rng: np.random.Generator, memory: np.ndarray, rows: int) -> np.ndarray:
    """A stationary AR(1) line of unit variance for each φ in `memory`."""
    shocks = rng.standard_normal((len(memory), rows))
    shocks[:, 1:] *= np.sqrt(1 - memory**2)[:, None]
    return np.stack([lfilter([1], [1, -phi], line) for phi, line in zip(memory, shocks, strict=True)])


def series(rng: np.random.Generator, kind: str, rows: int, ssvs: int) -> np.ndarray:
    """Independent lines: the target's noise first, and then the SSVs."""
    if kind == "independent":
        return rng.standard_normal((ssvs + 1, rows))
    if kind == "autocorrelated":
        return autoregressive(rng, np.append(0.9, rng.uniform(0.5, 0.98, ssvs)), rows)
    lines = autoregressive(rng, np.append(0.7, rng.uniform(0.3, 0.9, ssvs)), rows)
    if kind == "drifting":
        return (lines + standardised(rng.standard_normal(lines.shape).cumsum(axis=1))) / np.sqrt(2)
    return lines + np.sin(2 * np.pi * (np.arange(rows) / 24 + rng.random((ssvs + 1, 1))))


def caused(
    rng: np.random.Generator, lines: np.ndarray, effects: tuple[Effect, ...] = EFFECTS, size: float = 0.2
) -> np.ndarray:
    """The noise plus an effect of each of the first SSVs, of standard deviation `size` and either sign."""
    target = lines[0].copy()
    for effect, line in zip(effects, lines[1:], strict=False):
        values = effect(line)
        if values.std():
            target += rng.choice([-size, size]) * standardised(values)
    return target


def recorded(
    rng: np.random.Generator, target: np.ndarray, ssvs: np.ndarray, noise: float = 0.2
) -> pd.DataFrame:
    """As a historian would keep it: noisy sensors x000, x001, … with 2.4% of their cells missing."""
    values = ssvs + noise * rng.standard_normal(ssvs.shape)
    values[rng.random(values.shape) < 0.024] = np.nan
    frame = pd.DataFrame(values.T, columns=names(len(values)))
    return pd.concat([frame, pd.Series(target, name="y")], axis=1)


def names(count: int) -> list[str]:
    return [f"x{number:03d}" for number in range(count)]


def plant(
    rng: np.random.Generator, kind: str, causes: bool, rows: int = ROWS, ssvs: int = SSVS
) -> pd.DataFrame:
    """With `causes`, the first ten SSVs drive y: four in a line, three by a step, three by their square."""
    lines = series(rng, kind, rows, ssvs)
    return recorded(rng, caused(rng, lines, EFFECTS if causes else ()), lines[1:])
