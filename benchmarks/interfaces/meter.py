"""The time of one step, and the most memory that the processes doing it held meanwhile."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil


class Meter:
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
