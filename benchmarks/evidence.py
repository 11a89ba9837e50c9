"""How often `igate.screen` confirms a true cause, and how often a false one.

python -m benchmarks.evidence [causes] [nothing] [awkward] [placebo]
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import igate
from benchmarks.awkward_plants import CAUSES, SCENARIOS
from benchmarks.measure import SHARED, print_table
from benchmarks.plants import KINDS, names, plant

RUNS, AWKWARD_RUNS = 100, 40
REAL = {
    "secom.csv": ("result", {"best": "pass"}),
    "gas-turbine.csv": ("NOX", {"good": "low", "outcome": "CO"}),
    "kamyr-digester.csv": ("Y-Kappa", {"good": 21}),
    "distillation-tower.csv": ("VapourPressure", {"good": 40}),
    "chemical-yield.csv": ("Yield", {"good": "high"}),
}


def screened(frame: pd.DataFrame, target: str = "y", **question: Any) -> pd.DataFrame:
    return igate.screen(frame, target, holdout=0, **question).ssvs.set_index("name")


def confirmed(ssvs: pd.DataFrame) -> set[str]:
    return set(ssvs.index[ssvs.evidence == "confirmed"])


def spearman(ssvs: pd.DataFrame, target: pd.Series) -> set[str]:
    """Each column is ranked once, on its own known rows."""
    correlations, counts = ssvs.rank().corrwith(target.rank()).dropna(), ssvs.count()
    freedom = counts[correlations.index] - 2
    p = 2 * stats.t.sf(np.abs(correlations) * np.sqrt(freedom / (1 - correlations**2)), freedom)
    return set(correlations.index[stats.false_discovery_control(p) <= 0.05])


def forest(ssvs: pd.DataFrame, target: pd.Series) -> set[str]:
    from sklearn.ensemble import RandomForestRegressor

    model = RandomForestRegressor(60, max_features=0.15, min_samples_leaf=5, random_state=0)
    importance = model.fit(ssvs.fillna(ssvs.median()), target).feature_importances_
    return set(ssvs.columns[np.argsort(-importance)[:10]])


def flagged(frame: pd.DataFrame, with_forest: bool) -> list[set[str]]:
    result, ssvs = screened(frame, good="high"), frame.drop(columns="y")
    found = [confirmed(result), set(result.index[result.retained.eq(True)]), spearman(ssvs, frame.y)]
    return [*found, forest(ssvs, frame.y)] if with_forest else found


def causes() -> None:
    def row(kind: str) -> list[str]:
        runs = [flagged(plant(np.random.default_rng([1, run]), kind, True), True) for run in range(RUNS)]
        counts = np.mean([[(len(found & true), len(found - true)) for found in run] for run in runs], axis=0)
        return [kind.capitalize(), *(f"{right:.2f} / {wrong:.2f}" for right, wrong in counts)]

    true = set(names(10))
    header = ["Plant", "Confirmed", "Count ≥ 6", "Spearman + BH", "Forest's top 10"]
    print_table(f"Ten causes: true / false, mean of {RUNS} runs", header, map(row, KINDS[:3]))


def nothing() -> None:
    def row(kind: str) -> list[str]:
        runs = [flagged(plant(np.random.default_rng([2, run]), kind, False), False) for run in range(RUNS)]
        return [
            kind.capitalize(),
            *(f"{mean:.2f}" for mean in np.mean([list(map(len, run)) for run in runs], axis=0)),
        ]

    header = ["Plant", "Confirmed", "Count ≥ 6", "Spearman + BH"]
    print_table(f"No cause: SSVs flagged, mean of {RUNS} runs", header, map(row, KINDS))


def awkward() -> None:
    def rows() -> Iterator[list[str]]:
        for name, scenario in SCENARIOS.items():
            runs = [
                [
                    confirmed(screened(scenario.build(rng, size), **scenario.question))
                    for size in (scenario.size, 0)
                ]
                for rng in np.random.default_rng(3).spawn(AWKWARD_RUNS)
            ]
            counts = [(len(some & true), len(some - true), len(none)) for some, none in runs]
            yield [name, f"{scenario.size:g}", *(f"{mean:.2f}" for mean in np.mean(counts, axis=0))]

    true = set(CAUSES)
    header = ["Plant", "Effect size", "True, of 3", "False", "Confirmed with no cause"]
    print_table(f"Awkward plants of 100 SSVs, mean of {AWKWARD_RUNS} runs", header, rows())


def placebo() -> None:
    def row(file: str) -> list[object]:
        frame, (target, question) = igate.read(SHARED / "data/process" / file).frame, REAL[file]
        true = screened(frame, target, **question)
        counts = []
        for shift in (np.linspace(0.1, 0.9, RUNS) * len(frame)).astype(int):
            rotated = frame[target].iloc[np.roll(np.arange(len(frame)), shift)].set_axis(frame.index)
            result = screened(frame.assign(**{target: rotated}), target, **question)
            counts.append((len(confirmed(result)), result.retained.eq(True).sum()))
        means = [f"{mean:.2f}" for mean in np.mean(counts, axis=0)]
        strongest = ", ".join(true.index[true.evidence == "confirmed"][:3])
        return [file, *means, f"{len(confirmed(true))} of {len(true)}", strongest]

    header = ["Table", "Rotated: confirmed", "Rotated: count ≥ 6", "True target: confirmed", "Strongest"]
    print_table(f"Real tables, with the target rotated in time {RUNS} ways", header, map(row, REAL))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (causes, nothing, awkward, placebo)}
    for wanted in sys.argv[1:] or parts:
        parts[wanted]()
