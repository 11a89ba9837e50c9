"""Simulated plants whose best operating window is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np
import pandas as pd

from benchmarks.plants import recorded, series

TIMES = ("independent", "autocorrelated", "drifting")
MACHINES = np.array(["A", "B", "C", "D"])
Effect = Callable[[np.ndarray], np.ndarray]

# The noise has a standard deviation of 1.
DESIGNS: dict[str, dict[str, Effect]] = {
    "three limits": {
        "step": lambda x: 0.8 * (x > -0.2),
        "sweet spot": lambda x: 0.8 * (np.abs(x - 0.2) < 0.85),
        "machine": lambda x: -0.8 * (x == "C"),
    },
    "smooth": {
        "slope": lambda x: 0.4 * x,
        "step": lambda x: 0.6 * (x < 0.5),
        "sweet spot": lambda x: -0.25 * (x + 0.3) ** 2,
        "machine": lambda x: -0.7 * (x == "C"),
    },
    "no causes": {},
}


@dataclass(frozen=True)
class Plant:
    frame: pd.DataFrame
    signal: np.ndarray
    """The target without its noise."""


def plant(
    design: str, time: str, seed: int, rows: int = 1700, decoys: int = 50, noisy: bool = False
) -> Plant:
    """With `noisy`, the sensors are recorded with errors and gaps."""
    random = np.random.default_rng([seed, TIMES.index(time), 6])
    names = [name for name in DESIGNS[design] if name != "machine"] + [f"decoy {n}" for n in range(decoys)]
    lines = series(random, time, rows, len(names))
    frame = pd.DataFrame(lines[1:].T, columns=names)
    frame["machine"] = random.choice(MACHINES, rows).repeat(1 if time == "independent" else 5)[:rows]
    signal = _signal(design, frame)
    if noisy:
        frame[names] = recorded(random, signal, lines[1:]).drop(columns="y").to_numpy()
    return Plant(frame.assign(quality=signal + lines[0]), signal)


def fresh_gain(design: str, limits: Sequence[dict]) -> tuple[float, float]:
    """The coverage and the noise-free gain of a window, on 200,000 fresh rows."""
    frame, signal = _fresh(design)
    others = np.random.default_rng(1)
    inside = np.ones(len(frame), dtype=bool)
    for limit in limits:
        name = limit["name"]
        inside &= admitted(
            limit, frame[name] if name in frame else pd.Series(others.standard_normal(len(frame)))
        )
    return inside.mean(), signal[inside].mean() - signal.mean()


@cache
def best_gain(design: str, coverage: float = 0.2) -> float:
    """The causes are independent and add up, so each keeps its own best rows: try all shares of them."""
    frame, _ = _fresh(design)
    shares, gains = [], []
    for name, effect in DESIGNS[design].items():
        best_first = -np.sort(-effect(frame[name].to_numpy()))
        kept = np.arange(1, 5) / 4 if name == "machine" else np.linspace(coverage, 1, 161)
        shares.append(kept)
        gains.append(np.array([best_first[: int(s * len(frame))].mean() for s in kept]) - best_first.mean())
    return reduce(np.add.outer, gains)[reduce(np.multiply.outer, shares) >= coverage].max()


def admitted(limit: dict, values: pd.Series) -> np.ndarray:
    """A limit of the JSON output, applied without the product's own code."""
    values = values.shift(limit.get("lag", 0))
    if "levels" in limit:
        return values.isin(limit["levels"]).to_numpy()
    low, high = limit["low"], limit["high"]
    return values.between(-np.inf if low is None else low, np.inf if high is None else high).to_numpy()


@cache
def _fresh(design: str) -> tuple[pd.DataFrame, np.ndarray]:
    fresh = plant(design, "independent", seed=10**6, rows=200_000, decoys=0)
    return fresh.frame.astype({"machine": "category"}), fresh.signal


def _signal(design: str, frame: pd.DataFrame) -> np.ndarray:
    effects = (effect(frame[name].to_numpy()) for name, effect in DESIGNS[design].items())
    return sum(effects, np.zeros(len(frame)))
