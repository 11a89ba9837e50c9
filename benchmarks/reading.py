"""Reading and joining, beside pandas on the same simulated files: python -m benchmarks.reading [TOPIC]..."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

import igate
from benchmarks.measure import print_table, seconds


def plant(rows: int, sensors: int) -> pd.DataFrame:
    """A reading a minute, with a grade and 1% gaps."""
    random = np.random.default_rng(rows + sensors)
    values = random.normal(random.uniform(1, 900, sensors), 5, (rows, sensors)).round(4)
    values[random.random(values.shape) < 0.01] = np.nan
    frame = pd.DataFrame(values, columns=[f"Sensor {number}" for number in range(sensors)])
    frame.insert(0, "Grade", random.choice(["A", "B", "C"], rows))
    frame.insert(0, "Time", pd.date_range("2020-01-01", periods=rows, freq="min", unit="s"))
    return frame


def write(frame: pd.DataFrame, path: Path, awkward: bool = False) -> None:
    """`awkward` gives semicolons, decimal commas, day-first dates and "Bad Input" in every gap."""
    table = pa.Table.from_pandas(frame, preserve_index=False)
    if awkward:
        numbers = [pc.replace_substring(cells.cast(pa.string()), ".", ",") for cells in table.columns[2:]]
        first = [pc.strftime(table["Time"], "%d/%m/%Y %H:%M"), table["Grade"]]
        table = pa.table(first + [cells.fill_null("Bad Input") for cells in numbers], table.column_names)
    csv.write_csv(table, path, csv.WriteOptions(delimiter=";" if awkward else ",", quoting_style="none"))


def compare(name: str, path: Path, rows: int, sensors: int, awkward: bool = False) -> list[str]:
    write(plant(rows, sensors), path, awkward)
    told = {"sep": ";", "decimal": ",", "na_values": ["Bad Input"]} if awkward else {}
    assert igate.read(path).frame.shape == (rows, sensors + 2)
    ours, theirs = seconds(lambda: igate.read(path)), seconds(lambda: pd.read_csv(path, **told))
    size = f"{path.stat().st_size / 1e6:.0f}"
    return [name, f"{rows:,} × {sensors + 2:,}", size, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"]


def files(title: str, cases: list[tuple]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [compare(name, Path(folder) / "plant.csv", *case) for name, *case in cases]
    print_table(title, ["File", "Shape", "MB", "igate.read (s)", "pandas.read_csv (s)", "Ratio"], rows)


def clean() -> None:
    files("Clean files", [("Clean", 1_700, 216), ("Clean", 8_600, 200), ("Clean", 86_000, 200)])


def shapes() -> None:
    files("Other shapes", [("Tall", 2_300_000, 5), ("Wide", 1_700, 9_998), ("Awkward", 86_000, 200, True)])


def large() -> None:
    files("Large files", [("Clean", 29_000, 200), ("Clean", 290_000, 200)])


def joins() -> None:
    rows = []
    for length in (52_560, 525_600):
        readings = igate.read(plant(length, 50))
        samples = igate.read(readings.frame[["Time"]][::240].assign(Silicon=1.5))
        for window in ("4 h", "7 d"):
            taken = seconds(lambda: igate.join(samples, readings, delay="1 h", window=window))  # noqa: B023
            rows.append([f"{length:,} × 52", f"{len(samples.frame):,}", window, f"{taken:.2f}"])
    print_table("Joining by time", ["Readings", "Samples", "Window", "igate.join (s)"], rows)


if __name__ == "__main__":
    topics = {topic.__name__: topic for topic in (clean, shapes, large, joins)}
    for name in sys.argv[1:] or topics:
        topics[name]()
