"""`igate.screen`, evidence included, beside one `numpy.argsort(axis=0)` of the same column-major table.

python -m benchmarks.evidence_speed [large] [others]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

import igate
from benchmarks.measure import print_table, seconds
from benchmarks.plants import caused, names, plant, series


def table(rows: int, ssvs: int, kind: str = "drifting") -> pd.DataFrame:
    """With ten causes, gaps in every SSV, and ties in every third."""
    frame = plant(np.random.default_rng(0), kind, True, rows, ssvs)
    values = np.asfortranarray(frame.to_numpy(copy=True))
    values[:, :-1:3] = values[:, :-1:3].round(1)
    return pd.DataFrame(values, columns=frame.columns, copy=False)


def peak(work: Callable[[], object]) -> int:
    """The most bytes allocated at once, beside the table."""
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def compared(name: str, frame: pd.DataFrame, **question: Any) -> list[str]:
    sort = partial(np.argsort, np.asfortranarray(frame.select_dtypes(float)), axis=0)
    screen = partial(igate.screen, frame, "y", **{"good": "high", "holdout": 0, **question})
    repeats = 2 if frame.size > 5e6 else 5
    start = time.process_time()
    sorting = seconds(sort, repeats)
    middle = time.process_time()
    screening = seconds(screen, repeats)
    processor = (time.process_time() - middle) / (middle - start)
    ratios = (screening / sorting, processor, peak(screen) / peak(sort))
    return [name, f"{sorting:.2f}", f"{screening:.2f}", *(f"{ratio:.2f}" for ratio in ratios)]


HEADER = ["Table", "argsort, s", "`igate.screen`, s", "Time ratio", "Processor-time ratio", "Memory ratio"]


def large() -> None:
    print_table("100,000 × 500", HEADER, starmap(compared, _large_tables()))


def _large_tables() -> Iterator[tuple[str, pd.DataFrame]]:
    for kind in ("independent", "drifting"):
        yield f"{kind.capitalize()}, with gaps and ties", table(100_000, 500, kind)
    random = np.random.default_rng(0)
    lines = series(random, "autocorrelated", 100_000, 500)
    lines[0] = caused(random, lines)
    yield "Autocorrelated, with neither", pd.DataFrame(lines.T, columns=["y", *names(500)], copy=False)


def others() -> None:
    tall = table(17_000, 218)
    cases = [
        ("1,700 × 218", table(1700, 218), {}),
        ("17,000 × 218", tall, {}),
        ("17,000 × 218, on target", tall, {"good": 0}),
        ("17,000 × 218, 5 grades", tall.assign(grade=(tall.index // 200 % 5).astype(str)), {"by": "grade"}),
        ("17,000 × 218, lags up to 24", tall, {"max_lag": 24}),
        ("17,000 × 218, lags up to 1,000", tall, {"max_lag": 1000}),
        ("1,700 × 2,500", table(1700, 2500), {}),
        ("1,700 × 10,000", table(1700, 10_000), {}),
    ]
    print_table(
        "Other sizes and questions", HEADER, (compared(name, frame, **asked) for name, frame, asked in cases)
    )


if __name__ == "__main__":
    igate.screen(table(200, 10), "y", "high")
    for wanted in sys.argv[1:] or ("large", "others"):
        {"large": large, "others": others}[wanted]()
