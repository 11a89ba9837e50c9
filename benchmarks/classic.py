"""The best-and-worst screening and its report: `python -m benchmarks.classic [runs] [large] [report]`."""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import igate
from benchmarks.measure import print_table, seconds
from igate.screening.extremes.comparing import compare
from igate.screening.question import Question
from igate.screening.study import prepare


def sensors(rows: int, columns: int, rng: np.random.Generator, decimals: int = 3) -> pd.DataFrame:
    """Simulated readings with ties and 2.4% gaps."""
    values = rng.normal(size=(columns, rows)).round(decimals)
    values[rng.random(values.shape) < 0.024] = np.nan
    return pd.DataFrame(values.T, columns=[f"Sensor {n:03}" for n in range(columns)], copy=False)


def classic_steps(frame: pd.DataFrame, question: Question) -> None:
    study = prepare(frame, question)
    names = [name for name in study.ssvs if name.startswith("Sensor") and name not in study.untested]
    compare(study.screening, dict.fromkeys(names, 0)).comparisons()


def scipy_loop(frame: pd.DataFrame) -> None:
    """The draws and the test alone: no count, no bands and no adjustment."""
    rng = np.random.default_rng(0)
    passed = (frame["Result"] == "pass").to_numpy()
    for name in frame.columns.drop("Result"):
        values = frame[name].to_numpy()
        best, worst = (values[rows & ~np.isnan(values)] for rows in (passed, ~passed))
        for _ in range(50):
            stats.mannwhitneyu(rng.choice(best, 8, replace=False), rng.choice(worst, 8, replace=False))


def runs() -> None:
    rng = np.random.default_rng(1)
    frame = sensors(1567, 590, rng)
    frame["Result"] = np.where(frame["Sensor 000"].fillna(0) + rng.normal(size=1567) > 2.1, "fail", "pass")
    loop = seconds(partial(scipy_loop, frame), repeats=1)
    ways = {
        "iGATE, the classic steps": partial(classic_steps, frame, Question("Result", best="pass", holdout=0)),
        "`igate.screen`, with column types and evidence": partial(
            igate.screen, frame, "Result", best="pass", holdout=0
        ),
    }
    times = {"A loop over `scipy.stats.mannwhitneyu`": loop} | {
        name: seconds(way, 7) for name, way in ways.items()
    }
    print_table(
        "50 runs on 1,567 × 590, pass or fail",
        ["Way", "Seconds", "Times as fast as the loop"],
        ([name, f"{taken:.3f}", f"{loop / taken:.0f}"] for name, taken in times.items()),
    )


def large() -> None:
    header = [
        "Rows × SSVs",
        "argsort, s",
        "Numeric",
        "With a time column",
        "On target",
        "Within grades",
        "Pass or fail",
    ]
    print_table("The classic steps, as a share of one `numpy.argsort(axis=0)`", header, _large_rows())


def _large_rows() -> Iterator[list[str]]:
    rng = np.random.default_rng(2)
    for rows, columns in [(17_000, 218), (100_000, 500), (1_000_000, 50), (5_000, 10_000)]:
        frame = sensors(rows, columns, rng)
        argsort = seconds(partial(np.argsort, frame.to_numpy(), axis=0), repeats=1)
        frame["Y"], frame["Minute"] = rng.normal(size=rows), rng.permutation(rows).astype(float)
        frame["Result"] = pd.Categorical(np.where(frame["Y"] > 1.5, "fail", "pass"))
        frame["Grade"] = pd.Categorical(rng.choice(["A", "B", "C"], rows))
        questions = [
            Question("Y", "low"),
            Question("Y", "low", time="Minute"),
            Question("Y", 0.0),
            Question("Y", "low", by="Grade"),
            Question("Result", best="pass"),
        ]
        shares = (seconds(partial(classic_steps, frame, question), 2) / argsort for question in questions)
        yield [f"{rows:,} × {columns:,}", f"{argsort:.2f}", *(f"{share:.2f}" for share in shares)]


def report() -> None:
    print_table("The PDF report", ["SSVs", "Confirmed", "Suspects", "Seconds", "MB"], _report_rows())


def _report_rows() -> Iterator[list[object]]:
    rng = np.random.default_rng(3)
    for columns, causes in [(218, 10), (218, 100), (590, 100), (5000, 100)]:
        frame = sensors(1700, columns, rng)
        common = rng.normal(size=1700)
        frame.iloc[:, :causes] += 0.5 * common[:, None]
        frame["Y"] = common + rng.normal(size=1700)
        result = igate.screen(frame, "Y", "high")
        sizes: list[int] = []
        taken = seconds(lambda result=result, sizes=sizes: sizes.append(len(result.report())), repeats=1)
        found = [len(result.screening.labelled("confirmed")), len(result.screening.flagged)]
        yield [f"{columns:,}", *found, f"{taken:.1f}", f"{sizes[0] / 1e6:.2f}"]


if __name__ == "__main__":
    parts = {"runs": runs, "large": large, "report": report}
    for part in sys.argv[1:] or parts:
        parts[part]()
