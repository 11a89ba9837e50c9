"""Simulated plants that are unlike the standard four, each in a way that could fool or blind a test.

Each is a function of a generator and an effect size. Unless the size is 0, x000, x001 and x002 drive y: in
a line, by a step and by a square.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.plants import EFFECTS, autoregressive, caused, names, recorded, series, standardised

ROWS, SSVS = 1000, 100
CAUSES = names(3)
Rng = np.random.Generator


@dataclass(frozen=True)
class Scenario:
    build: Callable[[Rng, float], pd.DataFrame]
    size: float = 0.25
    question: dict[str, Any] = field(default_factory=lambda: {"good": "high"})


def driven(rng: Rng, lines: np.ndarray, size: float) -> pd.DataFrame:
    return recorded(rng, caused(rng, lines, EFFECTS[3::3], size), lines[1:])


def usual(rng: Rng, rows: int = ROWS) -> np.ndarray:
    return series(rng, "autocorrelated", rows, SSVS)


def with_hours(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(time=pd.date_range("2025-01-06", periods=len(frame), freq="h"))


def with_gaps(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    """Runs of about 20 rows, with as long a silence between them."""
    return frame[np.cumsum(rng.random(len(frame)) < 0.05) % 2 == 0]


def sized(kind: str, rows: int) -> Callable[[Rng, float], pd.DataFrame]:
    return lambda rng, size: driven(rng, series(rng, kind, rows, SSVS), size)


def walks(noise: float) -> Callable[[Rng, float], pd.DataFrame]:
    def build(rng: Rng, size: float) -> pd.DataFrame:
        steps, white = rng.standard_normal((2, SSVS + 1, ROWS))
        return driven(rng, standardised(standardised(steps.cumsum(axis=1)) + noise * white), size)

    return build


def smooth(rng: Rng, size: float) -> pd.DataFrame:
    lines = standardised(autoregressive(rng, np.full(SSVS + 1, 0.9), ROWS).cumsum(axis=1))
    return pd.DataFrame(lines[1:].T, columns=names(SSVS)).assign(y=caused(rng, lines, EFFECTS[:3], size))


def cycling(rng: Rng, size: float, period: float, duty: float, rows: int = ROWS) -> pd.DataFrame:
    """Every series jumps for the same part of each period, each by an amount of its own."""
    lines = series(rng, "drifting", rows, SSVS)
    pulse = standardised(1.0 * (np.arange(rows) / period % 1 < duty))
    return driven(rng, lines + rng.uniform(0.1, 1, (SSVS + 1, 1)) * pulse, size)


def weekly(rng: Rng, size: float) -> pd.DataFrame:
    hours = np.arange(3 * ROWS)
    at_work = (hours // 24 % 7 < 5) & (hours % 24 >= 8) & (hours % 24 < 17)
    lines = usual(rng, len(hours)) + rng.uniform(-2, 2, (SSVS + 1, 1)) * at_work
    return with_gaps(rng, with_hours(driven(rng, lines, size)))


def interrupted(rng: Rng, size: float) -> pd.DataFrame:
    return with_gaps(rng, driven(rng, autoregressive(rng, np.full(SSVS + 1, 0.96), 2 * ROWS), size))


def lab_ssvs(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng, 2 * ROWS), size)
    frame.loc[frame.index % 6 > 0, names(SSVS)] = np.nan
    return frame


def lab_target(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng, 3 * ROWS), size)
    return frame.assign(y=frame.y.where(frame.index % 4 == 0))


def held_target(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng, 3 * ROWS), size)
    return frame.assign(y=frame.y.where(frame.index % 6 == 0).ffill())


def uneven_hours(rng: Rng, size: float) -> pd.DataFrame:
    hours = rng.exponential(2.5, ROWS).cumsum()
    waves = np.sin(2 * np.pi * (hours / 24 + rng.random((SSVS + 1, 1))))
    return driven(rng, usual(rng) + waves, size).assign(hour=hours)


def lots(rng: Rng, size: float) -> pd.DataFrame:
    """The SSVs are properties of a lot, and each lot has a quality of its own too."""
    frame = driven(rng, series(rng, "independent", 120, SSVS), size)
    frame = frame.loc[frame.index.repeat(rng.integers(8, 25, len(frame)))].reset_index(drop=True)
    return frame.assign(y=frame.y + rng.standard_normal(len(frame)))


def shutdowns(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng), size) + 20
    for start in rng.integers(ROWS - 15, size=4):
        frame.iloc[start : start + 15] = rng.normal(0, 0.1, (15, SSVS + 1))
    return frame


def heavy_tails(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng), size)
    return frame + 0.2 * rng.standard_t(1.5, frame.shape)


def spiky(rng: Rng, frame: pd.DataFrame) -> pd.DataFrame:
    """Most sensors that are no cause sit at zero, but for a few spikes or bursts."""
    bursts = autoregressive(rng, rng.choice([0, 0.95], SSVS - 20), len(frame))
    frame[names(SSVS)[20:]] = np.maximum(bursts - rng.uniform(1.3, 2.6, (SSVS - 20, 1)), 0).T
    return frame


def upsets(rng: Rng, size: float) -> pd.DataFrame:
    """Three times, everything swings wildly, each series in its own way."""
    lines = usual(rng)
    for start in rng.integers(ROWS - 20, size=3):
        lines[:, start : start + 20] += 3 * autoregressive(rng, np.full(SSVS + 1, 0.7), 20)
    return driven(rng, lines, size)


def joint_step(rng: Rng, size: float) -> pd.DataFrame:
    lines = series(rng, rng.choice(["independent", "autocorrelated"]), ROWS, SSVS)
    frame = driven(rng, lines, size)
    stepping = ["y", *names(SSVS)[50:]]
    frame.loc[rng.integers(200, 800) :, stepping] += rng.uniform(1, 6, len(stepping))
    return frame


def failures(share: float, kind: str, rows: int = 2 * ROWS) -> Callable[[Rng, float], pd.DataFrame]:
    def build(rng: Rng, size: float) -> pd.DataFrame:
        frame = spiky(rng, driven(rng, series(rng, kind, rows, SSVS), size))
        return frame.assign(y=np.where(frame.y > frame.y.quantile(1 - share), "fail", "pass"))

    return build


def defects(rng: Rng, size: float) -> pd.DataFrame:
    frame = spiky(rng, driven(rng, usual(rng, 2 * ROWS), size))
    return frame.assign(y=rng.poisson(np.exp(1.2 * frame.y - 2.5)))


def marks(rng: Rng, size: float) -> pd.DataFrame:
    return driven(rng, usual(rng), size).round()


def categories(run: int, levels: int) -> Callable[[Rng, float], pd.DataFrame]:
    """Each column keeps a level for about `run` rows."""

    def build(rng: Rng, size: float) -> pd.DataFrame:
        lots = np.cumsum(rng.random((SSVS, ROWS)) < 1 / run, axis=1)
        codes = np.take_along_axis(rng.integers(levels, size=(SSVS, ROWS + 1)), lots, axis=1)
        effects = standardised(rng.standard_normal((3, levels)))
        target = series(rng, "drifting", ROWS, 0)[0] + size * np.take_along_axis(effects, codes[:3], 1).sum(0)
        labels = [f"L{level}" for level in range(levels)]
        columns = [pd.Categorical.from_codes(line, labels) for line in codes]
        return pd.DataFrame(dict(zip(names(SSVS), columns, strict=True))).assign(y=target)

    return build


def graded(run: int, signs: tuple[int, ...]) -> Callable[[Rng, float], pd.DataFrame]:
    """Grades set the level of every series, and the effects have the given sign in each."""

    def build(rng: Rng, size: float) -> pd.DataFrame:
        grades = np.cumsum(rng.random(ROWS) < 1 / (run + 1)) % len(signs)
        lines = usual(rng)
        frame = driven(rng, lines, size)
        frame["y"] = lines[0] + np.array(signs)[grades] * (frame.y - lines[0])
        frame += 3 * rng.standard_normal((len(signs), SSVS + 1))[grades]
        return frame.assign(grade=np.array(list("ABCDEF"))[grades])

    return build


def delayed(rng: Rng, size: float) -> pd.DataFrame:
    frame = driven(rng, usual(rng), size)
    return frame.assign(**{name: frame[name].shift(-lag) for name, lag in LAGS.items()})


LAGS = dict(zip(CAUSES, (3, 11, 20), strict=True))
_FAIL, _BY = {"best": "pass"}, {"good": "high", "by": "grade"}

SCENARIOS = {
    "50 independent rows": Scenario(sized("independent", 50), 1.0),
    "120 autocorrelated rows": Scenario(sized("autocorrelated", 120), 0.7),
    "300 drifting rows": Scenario(sized("drifting", 300), 0.45),
    "10,000 drifting rows": Scenario(sized("drifting", 10_000), 0.08),
    "Sorted by the target": Scenario(
        lambda rng, size: sized("independent", ROWS)(rng, size).sort_values("y")
    ),
    "Random walks": Scenario(walks(0), 0.6),
    "Random walks under white noise": Scenario(walks(1.5)),
    "Smooth series, no sensor noise, 3 lines": Scenario(smooth),
    "A spike every 24 rows": Scenario(lambda rng, size: cycling(rng, size, 24, 0.04)),
    "A square wave of 37.3 rows": Scenario(lambda rng, size: cycling(rng, size, 37.3, 0.3)),
    "Working hours, with gaps and dates": Scenario(weekly),
    "Gaps in time that the file doesn't show": Scenario(interrupted),
    "SSVs measured every 6th row": Scenario(lab_ssvs, 0.4),
    "Target measured every 4th row": Scenario(lab_target),
    "Target held for 6 rows": Scenario(held_target, 0.35),
    "A daily cycle at uneven hours": Scenario(uneven_hours, question={"good": "high", "time": "hour"}),
    "120 lots of about 16 rows": Scenario(lots, 0.7),
    "Four shutdowns": Scenario(shutdowns),
    "Heavy tails": Scenario(heavy_tails),
    "Spiky, nearly constant sensors": Scenario(lambda rng, size: spiky(rng, heavy_tails(rng, size))),
    "Three plant-wide upsets": Scenario(upsets),
    "Half of the SSVs step with the target, once": Scenario(joint_step),
    "2% failures, spiky sensors": Scenario(failures(0.02, "independent"), 0.4, _FAIL),
    "5% failures in clusters, spiky sensors": Scenario(failures(0.05, "drifting"), 0.4, _FAIL),
    "A defect count that is mostly 0": Scenario(defects, 0.35, {"good": "low"}),
    "Everything in whole numbers": Scenario(marks, 0.3),
    "An on-target goal": Scenario(sized("autocorrelated", ROWS), question={"good": 0.3}),
    "Machines: 4 levels": Scenario(categories(1, 4), 0.12),
    "Operators: 25 levels": Scenario(categories(1, 25), 0.2),
    "Suppliers: 4 levels in lots of 25 rows": Scenario(categories(25, 4), 0.5),
    "3 grades in campaigns": Scenario(graded(60, (1, 1, 1)), question=_BY),
    "2 mixed grades, opposite effects": Scenario(graded(1, (1, -1)), 0.3, _BY),
    "Delays of 3, 11 and 20 rows": Scenario(delayed, question={"good": "high", "max_lag": 24}),
}
