"""The operating window's gain, interval and verdict, on simulated plants and on real tables.

python -m benchmarks.window [simulated] [unrelated] [real] [speed] [--runs 200]
"""

import argparse
from collections.abc import Iterator

import numpy as np
import pandas as pd

import igate
from benchmarks import window_peers as peers
from benchmarks.measure import SHARED, print_table, seconds
from benchmarks.window_plants import TIMES, admitted, best_gain, fresh_gain, plant
from igate.screening.question import Question
from igate.screening.study import prepare
from igate.screening.validation import validate
from igate.screening.window import Candidate, find_window

# An on-target goal aims at the table's median.
TABLES = {
    "gas-turbine.csv": {"target": "NOX", "good": "low", "outcome": "CO"},
    "winequality-white.csv": {"target": "quality", "good": "high"},
    "concrete.xls": {"target": None, "good": "high"},
    "chemical-yield.csv": {"target": "Yield", "good": "high"},
    "distillation-tower.csv": {"target": "VapourPressure", "good": "median"},
    "kamyr-digester.csv": {"target": "Y-Kappa", "good": "median"},
    "secom.csv": {"target": "result", "best": "pass"},
}
PEERS = ("Classic bands", "Tree", "PRIM")
HOLDOUTS = (0.2, 0.3, 0.4, 0.5)
"""The figures are for the first, and in brackets the mean over all."""


def simulated(runs: int) -> None:
    header = ("Causes", "Series", "Share of best gain", "Coverage", "Held", "Too few rows")
    header += ("Covers the held-out rows' true gain", "Covers the long-run gain")
    cases = [*((time, False) for time in TIMES), ("autocorrelated", True)]
    rows = (
        (
            design,
            time + ", noisy sensors" * noisy,
            *_percents([_one_plant(design, time, noisy, seed) for seed in _seeds(runs)]),
        )
        for design in ("three limits", "smooth")
        for time, noisy in cases
    )
    print_table(f"Plants with a known best window, {runs} runs", header, rows)


def _one_plant(design: str, time: str, noisy: bool, seed: int) -> list[float]:
    made = plant(design, time, seed, noisy=noisy)
    window = igate.screen(made.frame, target="quality", good="high").to_dict()["window"]
    if window is None:
        return [0, np.nan, False, False, np.nan, np.nan]
    coverage, gain = fresh_gain(design, window["limits"])
    figures = [
        gain / best_gain(design),
        coverage,
        *(window["verdict"] == v for v in ("held", "too few rows")),
    ]
    if window["gain_low"] is None:
        return [*figures, np.nan, np.nan]
    held_out = slice(-len(made.frame) // 5, None)
    inside = np.all([admitted(limit, made.frame[limit["name"]]) for limit in window["limits"]], axis=0)
    signal = made.signal[held_out]
    truths = (signal[inside[held_out]].mean() - signal.mean(), gain)
    return [*figures, *(window["gain_low"] <= truth <= window["gain_high"] for truth in truths)]


def unrelated(runs: int) -> None:
    header = ("Series", "Window offered", "Gain claimed", "Gain claimed with 10 decoys kept")
    rows = ((time, *_percents([_no_causes(time, seed) for seed in _seeds(runs)])) for time in TIMES)
    print_table(f"Plants with no causes, {runs} runs", header, rows)


def _no_causes(time: str, seed: int) -> list[bool]:
    frame = plant("no causes", time, seed).frame
    window = igate.screen(frame, target="quality", good="high").to_dict()["window"]
    study = prepare(frame, Question("quality", "high"))
    forced = find_window(study.screening, [Candidate(name) for name in study.ssvs[:10]])
    check = forced and validate(study.held_out, study.screening, (), forced.limits).window
    return [
        bool(window),
        bool(window and window["verdict"] == "held"),
        bool(check and check.verdict == "held"),
    ]


def real(_runs: int) -> None:
    results = [[_one_table(name, holdout) for name in TABLES] for holdout in HOLDOUTS]
    gains = np.array([[gains for _, gains in tables] for tables in results])
    facts = [*(facts for facts, _ in results[0]), ("", "")]
    for title, columns in (("held-out", [0, 1, 2, 3]), ("screening", [0, 4, 5, 6])):
        first, mean = (np.vstack([each, each.mean(axis=0)])[:, columns] for each in (gains[0], gains.mean(0)))
        print_table(
            f"Held-out gain in standard deviations, at equal coverage of the {title} rows",
            ("Table", "Held-out rows inside", "Verdict", "iGATE", *PEERS),
            (
                (name, *told, *(f"{a:.2f} ({b:.2f})" for a, b in zip(usual, overall, strict=True)))
                for name, told, usual, overall in zip([*TABLES, "Mean"], facts, first, mean, strict=True)
            ),
        )


def _one_table(name: str, holdout: float) -> tuple[tuple[str, str], list[float]]:
    frame, asked = igate.read(SHARED / "data/process" / name).frame, dict(TABLES[name])
    asked["target"] = asked["target"] or frame.columns[-1]
    if asked.get("good") == "median":
        asked["good"] = frame[asked["target"]].median()
    result = igate.screen(frame, holdout=holdout, **asked)
    window, study = result.to_dict()["window"], result.study
    spread, score = study.screening.target.std(), study.screening.score
    better = (study.held_out.score - study.held_out.score.mean()) / spread
    names = [ssv for ssv in study.ssvs if ssv not in study.untested and study.screening.kind(ssv) == "number"]
    sensors = (
        frame[names].iloc[np.r_[study.screening.positions, study.held_out.positions]].reset_index(drop=True)
    )
    rules = [
        peers.classic_bands(sensors, result.screening),
        peers.tree(sensors, score),
        peers.prim(sensors, score),
    ]
    # With no window, or no held-out row inside it, iGATE scores 0 and the others compete at 20%.
    window = window or {"gain": 0, "coverage": 0, "rows": 0, "verdict": "no window", "screening": {}}
    gains = [(window["gain"] or 0) / spread]
    gains += [peers.gain_at(each, better, window["coverage"] or 0.2) for each in rules]
    gains += [peers.gain_as_chosen(each, better, 0.2) for each in rules]
    return (f"{window['rows']} of {len(better):,}", window["verdict"]), gains


def speed(_runs: int) -> None:
    header = ("Rows", "Candidates", "Window and trade-off", "Validation", "Tree", "PRIM")
    print_table("Seconds", header, _timings())


def _timings() -> Iterator[tuple[object, ...]]:
    for rows, decoys in ((1_700, 7), (17_000, 27), (100_000, 27)):
        frame = plant("smooth", "autocorrelated", 0, rows, decoys).frame.drop(columns="machine")
        yield f"{rows:,}", frame.shape[1] - 1, *(f"{time:.3f}" for time in _time_all(frame))


def _time_all(frame: pd.DataFrame) -> list[float]:
    study = prepare(frame, Question("quality", "high"))
    sensors, rows = frame.drop(columns="quality"), study.screening
    candidates = [Candidate(name) for name in sensors]
    limits = find_window(rows, candidates).limits
    return [
        seconds(lambda: find_window(rows, candidates)),
        seconds(lambda: validate(study.held_out, rows, (), limits)),
        seconds(lambda: peers.tree(sensors, rows.score)),
        seconds(lambda: peers.prim(sensors, rows.score), repeats=1),
    ]


def _seeds(runs: int) -> range:
    """Not those on which the method's constants were chosen."""
    return range(10_000, 10_000 + runs)


def _percents(runs: list[list]) -> list[str]:
    return [f"{share:.1%}" for share in np.nanmean(np.array(runs, dtype=float), axis=0)]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (simulated, unrelated, real, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.runs)
