"""Two simulated plants whose causes are known. No real plant's data is in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.screening.question import Question

Sensor = tuple[str, str, float, float]
"""Name, unit, usual value and spread."""


@dataclass(frozen=True)
class Example:
    title: str
    blurb: str
    frame: Callable[[], pd.DataFrame]
    units: dict[str, str]
    question: Question
    causes: dict[str, str]
    """The SSVs that drive the target in the simulation, and how."""

    def csv(self) -> bytes:
        """With a row of units under the names, and the byte order mark that Excel needs."""
        frame = self.frame()
        head = pd.DataFrame([self.units], columns=frame.columns).to_csv(index=False)
        return (head + frame.to_csv(index=False, header=False)).encode("utf-8-sig")


def _furnace_sensors() -> Iterator[Sensor]:
    yield from [
        ("Hot blast temperature", "°C", 1150, 22),
        ("Hot blast pressure", "bar", 3.4, 0.12),
        ("Blast volume", "Nm³/min", 4800, 160),
        ("Blast moisture", "g/Nm³", 14, 2.6),
        ("Oxygen enrichment", "%", 4.5, 0.7),
        ("Coal injection rate", "kg/t", 160, 11),
        ("Top gas pressure", "bar", 1.9, 0.08),
        ("Top gas hydrogen", "%", 3.8, 0.35),
        ("Stockline depth", "m", 1.5, 0.14),
        ("Coke moisture", "%", 4.2, 0.8),
        ("Coke ash", "%", 11, 0.5),
        ("Coke strength CSR", "%", 64, 2),
        ("Coke mean size", "mm", 52, 2.4),
        ("Sinter basicity", "", 1.85, 0.08),
        ("Sinter fines", "%", 6, 1.1),
        ("Sinter FeO", "%", 7.5, 0.6),
        ("Sinter share", "%", 62, 3.5),
        ("Pellet strength", "daN", 260, 14),
        ("Ore iron content", "%", 62, 0.7),
        ("Limestone rate", "kg/t", 28, 4),
        ("Slag alumina", "%", 13, 0.8),
        ("Slag magnesia", "%", 8.5, 0.5),
        ("Alkali load", "kg/t", 2.4, 0.3),
        ("Zinc load", "g/t", 120, 18),
        ("Tap duration", "min", 130, 12),
        ("Taphole length", "m", 3.1, 0.16),
        ("Cooling water inlet temperature", "°C", 32, 2),
        ("Ambient temperature", "°C", 11, 5),
    ]
    for n in range(1, 25):
        yield f"Tuyere {n:02} blast flow", "Nm³/min", 200, 9
        yield f"Tuyere {n:02} coal flow", "kg/h", 1900, 110
        yield f"Tuyere {n:02} water flow", "m³/h", 30, 1.2
    for side in ("north", "east", "south", "west"):
        yield f"Uptake temperature {side}", "°C", 135, 14
        for level in range(1, 11):
            yield f"Stave temperature level {level:02} {side}", "°C", 190 - 9 * level, 12
        for level in range(1, 7):
            yield f"Shaft pressure level {level} {side}", "bar", 3.2 - 0.2 * level, 0.07
            yield f"Hearth wall temperature ring {level} {side}", "°C", 330 - 20 * level, 17
    for n in range(1, 5):
        yield f"Stove {n} dome temperature", "°C", 1340, 18
        yield f"Stove {n} flue temperature", "°C", 340, 16
        yield f"Stove {n} gas flow", "Nm³/min", 1100, 60
    for n in range(1, 11):
        yield f"Burden probe {n:02} temperature", "°C", 520 - 40 * n, 20


def blast_furnace(seed: int = 1, days: int = 1700) -> pd.DataFrame:
    """A date, the fuel rate and 218 SSVs, which drift and have gaps."""
    rng = np.random.default_rng(seed)
    sensors = list(_furnace_sensors())
    state = _wandering(rng, days, [name for name, *_ in sensors], drift=0.6)
    supplier = np.repeat(rng.choice(["Coke A", "Coke B", "Coke C"], days, p=[0.45, 0.3, 0.25]), 4)[:days]
    fuel = (
        500
        + 4.0 * _wandering(rng, days, ["noise"], drift=0.4)["noise"]
        - 2.6 * state["Hot blast temperature"]
        + 2.0 * state["Coke moisture"]
        + 1.5 * state["Blast moisture"]
        + 1.5 * state["Sinter basicity"] ** 2
        + 4.0 * (state["Sinter fines"] > 0.5)
        + 3.0 * (supplier == "Coke C")
    )
    columns = {name: _recorded(rng, state[name], usual, spread) for name, _, usual, spread in sensors}
    columns["Hot blast temperature, backup"] = _recorded(rng, state["Hot blast temperature"], 1147, 22)
    columns["CO₂ emitted"] = (3.1 * fuel + rng.normal(0, 3, days)).round()
    columns["Scrubber bypass position"] = np.zeros(days)
    for name in rng.choice(list(columns), 40, replace=False):
        start = rng.integers(days)
        columns[name][start : start + rng.integers(10, 120)] = np.nan  # Out for repair.
    head = {"Date": pd.date_range("2020-01-01", periods=days), "Fuel rate": fuel.round(1)}
    return pd.DataFrame(head | {"Coke supplier": pd.Categorical(supplier)} | columns)


def _moulding_sensors() -> Iterator[Sensor]:
    yield from [
        ("Melt temperature", "°C", 245, 4),
        ("Mould temperature", "°C", 62, 3),
        ("Injection pressure", "bar", 950, 40),
        ("Injection speed", "mm/s", 80, 5),
        ("Holding pressure", "bar", 520, 28),
        ("Holding time", "s", 6, 0.4),
        ("Back pressure", "bar", 70, 6),
        ("Screw speed", "rpm", 110, 7),
        ("Cushion", "mm", 5, 0.5),
        ("Cooling time", "s", 18, 1.1),
        ("Clamp force", "kN", 1500, 45),
        ("Resin moisture", "ppm", 420, 70),
        ("Dryer temperature", "°C", 85, 2.2),
        ("Regrind share", "%", 15, 3),
        ("Oil temperature", "°C", 44, 1.8),
        ("Hall humidity", "%", 48, 7),
    ]
    for n in range(1, 9):
        yield f"Barrel zone {n} temperature", "°C", 205 + 5 * n, 2.5
        yield f"Hot runner {n} temperature", "°C", 250, 3
        yield f"Cooling circuit {n} flow", "l/min", 12, 0.8


def moulding_line(seed: int = 1, parts: int = 3000) -> pd.DataFrame:
    """One inspected part every 20 minutes, of which about one in six fails."""
    rng = np.random.default_rng(seed)
    sensors = list(_moulding_sensors())
    state = _wandering(rng, parts, [name for name, *_ in sensors], drift=0.35)
    times = pd.date_range("2024-03-04 06:00", periods=parts, freq="20min")
    machine = rng.choice(["Press 1", "Press 2", "Press 3", "Press 4"], parts)
    risk = (
        -3.9
        + 1.5 * state["Resin moisture"]
        - 1.1 * state["Holding pressure"]
        + 0.7 * state["Melt temperature"] ** 2
        + 1.5 * (machine == "Press 3")
    )
    columns = {
        "Time": times,
        "Part serial": [f"P{240000 + n}" for n in range(parts)],
        "Inspection": pd.Categorical(np.where(risk + rng.logistic(size=parts) > 0, "fail", "pass")),
        "Machine": pd.Categorical(machine),
        "Shift": pd.Categorical(np.array(["Early", "Late", "Night"])[(times.hour - 6) % 24 // 8]),
    }
    readings = {name: _recorded(rng, state[name], usual, spread) for name, _, usual, spread in sensors}
    return pd.DataFrame(columns | readings)


def _wandering(rng: np.random.Generator, rows: int, names: list[str], drift: float) -> dict[str, np.ndarray]:
    """Unrelated series of unit variance: each remembers its last value, and drifts by up to `drift`."""
    memory = rng.uniform(0.3, 0.8, len(names))
    quick = rng.normal(size=(rows, len(names))) * np.sqrt(1 - memory**2)
    for row in range(1, rows):
        quick[row] += memory * quick[row - 1]
    walk = rng.normal(size=quick.shape).cumsum(axis=0)
    share = drift * rng.uniform(0, 1, len(names))
    series = np.sqrt(1 - share**2) * quick + share * (walk - walk.mean(axis=0)) / walk.std(axis=0)
    return dict(zip(names, series.T, strict=True))


def _recorded(rng: np.random.Generator, state: np.ndarray, usual: float, spread: float) -> np.ndarray:
    """What the historian keeps: a little noise, a few digits, and some readings lost."""
    reading = usual + spread * (state + rng.normal(0, 0.08, len(state)))
    reading[rng.random(len(state)) < 0.017] = np.nan
    return reading.round(int(np.ceil(1.5 - np.log10(spread))))


def _units(sensors: Iterator[Sensor]) -> dict[str, str]:
    return {name: unit for name, unit, *_ in sensors if unit}


EXAMPLES = {
    "furnace": Example(
        title="Simulated blast furnace",
        blurb="1,700 days and 218 process variables that drift and have gaps. What drives the fuel rate?",
        frame=blast_furnace,
        units=_units(_furnace_sensors())
        | {
            "Fuel rate": "kg/t",
            "CO₂ emitted": "kg/t",
            "Hot blast temperature, backup": "°C",
            "Scrubber bypass position": "%",
        },
        question=Question("Fuel rate", good="low", time="Date"),
        causes={
            "Hot blast temperature": "Hotter blast saves fuel. A backup sensor reads the same temperature.",
            "Coke moisture": "Wetter coke needs more fuel.",
            "Blast moisture": "Moister blast needs more fuel.",
            "Sinter basicity": "A sweet spot, near 1.85.",
            "Sinter fines": "A step: above about 6.5%, more fuel.",
            "Coke supplier": "Coke C needs more fuel.",
        },
    ),
    "moulding": Example(
        title="Simulated pass/fail line",
        blurb="3,000 moulded parts from four presses, each passed or failed. What sets the failures apart?",
        frame=moulding_line,
        units=_units(_moulding_sensors()),
        question=Question("Inspection", best="pass", time="Time"),
        causes={
            "Resin moisture": "Wetter resin fails more often.",
            "Holding pressure": "Low pressure fails more often.",
            "Melt temperature": "A sweet spot, near 245 °C.",
            "Machine": "Press 3 fails more often.",
        },
    ),
}
