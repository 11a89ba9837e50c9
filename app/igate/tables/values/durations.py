"""Lengths of time written as h:mm:ss, such as a cycle time. They are measurements, not times of day."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.cells import Cells, tally
from igate.tables.values.numbers import Numbers

DURATION_NAME = re.compile(
    r"(?i)cycle|dur|dauer|elapsed|down|run|hold|dwell|resid|wait|lead|delay|length|takt|cur[ei]"
)
_DURATION = re.compile(
    r"^(?:(?P<days>\d+) days?,? )?(?P<hours>\d+):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:\.\d+)?)$",
    re.ASCII,
)


def are_durations(name: str, examples: list[str]) -> bool:
    named = DURATION_NAME.search(name) and not re.search(r"(?i)start|begin|end\b|stop", name)
    return bool(named) and 2 * sum(bool(_DURATION.match(cell)) for cell in examples) > len(examples)


def read_durations(cells: Cells) -> Numbers:
    parts = pc.extract_regex(cells, _DURATION.pattern)
    seconds = np.zeros(len(cells))
    for part, size in (("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1)):
        seconds += size * pc.utf8_lpad(pc.struct_field(parts, part), 1, "0").cast(pa.float64()).to_numpy()
    return Numbers(
        seconds, tally(cells.filter(parts.is_null())), "s", ["lengths of time are given in seconds"]
    )
