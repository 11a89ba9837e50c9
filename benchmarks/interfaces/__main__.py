"""Time every feature through every interface that offers it, with peak memory.

python -m benchmarks.interfaces [SIZE ...]
"""

import multiprocessing
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.interfaces import browser, local, served
from benchmarks.interfaces.inputs import SIZES, write_inputs
from benchmarks.measure import print_table

DOORS = {"Python": local.python, "Command": local.command, "HTTP API": served.api, "Browser": browser.pages}


def apart(function: Callable, *arguments: object) -> Any:
    """In a process of its own, so that nothing before it adds to its memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(sizes: list[str]) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            inputs = apart(write_inputs, Path(folder), size)
            costs = [apart(door, inputs) for door in DOORS.values()]
        features = dict.fromkeys(feature for door in reversed(costs) for feature in door)
        rows = [[feature, *(door.get(feature, "") for door in costs)] for feature in features]
        print_table(f"{size.capitalize()}: {inputs.description}", ["", *DOORS], rows)


if __name__ == "__main__":
    main(sys.argv[1:] or list(SIZES))
