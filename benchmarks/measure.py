"""What the benchmarks share: timing, peak memory and Markdown tables."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
"""Public data that is kept beside the checkout."""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few runs, which is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Meter:
    """The time of each step, and the most memory that the processes doing it held meanwhile."""

    def __init__(self, processes: Callable[[], list[psutil.Process]]) -> None:
        self.processes = processes
        self.costs: dict[str, str] = {}

    @contextmanager
    def __call__(self, feature: str) -> Iterator[None]:
        done, sizes = threading.Event(), [0]

        def watch() -> None:
            while not done.wait(0.05):
                sizes.append(self._resident())

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        start = time.perf_counter()
        try:
            yield
        finally:
            took = time.perf_counter() - start
            done.set()
            watcher.join()
        self.costs[feature] = f"{took:.2f} s, {max(*sizes, self._resident()) / 1e6:,.0f} MB"

    def _resident(self) -> int:
        total = 0
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Rows are printed as they come, so that a long benchmark shows its progress."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
