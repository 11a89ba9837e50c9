"""Simulated files of each size: a drifting plant with gaps and ties, its lab results, and a network."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from benchmarks import network_cases, plants
from igate.networks.covariates import Covariates
from igate.networks.results import Parameters

SIZES = {
    "small": (200, 12, 100),
    "usual": (1_700, 218, 1_000),
    "tenfold": (17_000, 218, 10_000),
    "tall": (100_000, 500, 100_000),
    "wide": (5_000, 9_998, 100_000),
}
"""Rows, sensors and nodes. With its time and its target, the wide table has 10,000 columns."""
MAX_LAG = 10


@dataclass(frozen=True)
class Inputs:
    folder: Path
    description: str

    def __truediv__(self, name: str) -> Path:
        return self.folder / name


def write_inputs(folder: Path, size: str) -> Inputs:
    rows, sensors, nodes = SIZES[size]
    random = np.random.default_rng(rows)
    times = pd.date_range("2020-01-01", periods=rows, freq="h", unit="s")
    plant = plants.plant(random, "drifting", True, rows, sensors).round(2).assign(time=times)
    lab = pd.DataFrame({"sampled": times[7::8], "purity": random.normal(99, 0.3, rows // 8).round(2)})
    hubs = np.where(np.arange(nodes) < nodes**0.5, 1.5, 0)
    sites = Covariates(same={"site": random.integers(4, size=nodes)})
    network = network_cases.draw(Parameters(hubs, np.log(6 / nodes), (1,)), sites, random).arguments()
    for name, frame in {
        "plant": plant,
        "lab": lab,
        "edges": network["edges"],
        "nodes": network["nodes"],
    }.items():
        pyarrow.csv.write_csv(pyarrow.Table.from_pandas(frame, preserve_index=False), folder / f"{name}.csv")
    megabytes = (folder / "plant.csv").stat().st_size / 1e6
    return Inputs(folder, f"{rows:,} × {sensors:,} ({megabytes:.3g} MB), and a network of {nodes:,} nodes")
