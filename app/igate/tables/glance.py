"""What a page shows of a table's cells, small enough to store whatever the table's length."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.tables.cells import written
from igate.tables.phrases import shortened

FIRST_ROWS = 8
_STRETCHES = 60


@dataclass(frozen=True)
class Glance:
    first: list[str]
    """The column's first cells, empty where they are missing."""
    gaps: str
    """A digit for each stretch of rows: 0 if none is missing, 1 if up to half, 2 if more, 3 if all."""


def glance(frame: pd.DataFrame) -> list[Glance]:
    starts = np.unique(np.linspace(0, len(frame), _STRETCHES, endpoint=False).astype(int))
    sizes = np.diff(starts, append=len(frame))
    glances = []
    for _, column in frame.items():
        missing = np.add.reduceat(np.asarray(pd.isna(column.array)), starts, dtype=int)
        grades = ord("0") + (missing > 0) + (2 * missing > sizes).astype(int) + (missing == sizes)
        first = [_shown(cell) for cell in column.array[:FIRST_ROWS].tolist()]
        if column.dtype.kind == "M" and any(":" in cell for cell in first):
            first = [cell if ":" in cell or not cell else f"{cell} 00:00:00" for cell in first]
        glances.append(Glance(first, grades.astype(np.uint8).tobytes().decode()))
    return glances


def _shown(cell: object) -> str:
    """A mean is cut short, and not shown as 11.600000000000001."""
    if isinstance(cell, float) and not cell.is_integer():
        cell = float(f"{cell:.10g}")
    return shortened(written(cell), 40)
