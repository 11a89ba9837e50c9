"""The screening rows that the test on all rows can learn from."""

from collections.abc import Sequence

import numpy as np

from igate.screening.rows import Rows

_VOTERS, _FEWEST_VOTERS = 40, 8
_FAR = 6
"""Times the median distance from the median, which is four standard deviations."""
_MOST_UPSET = 0.2
_FEWEST_SAMPLES, _FEWEST_VALUES = 30, 12


def telling_rows(rows: Rows, names: Sequence[str]) -> tuple[Rows, list[str]]:
    """With a note on each kind of row that is left out."""
    notes: list[str] = []
    if not rows.ordered:
        return rows, notes
    if (upset := _upset(rows, names)).any():
        notes.append(
            f"In {upset.sum():,} rows most sensors are far from their usual values at once, as in a "
            "shutdown. The test on all rows leaves them out. To keep them out of the bands and the window "
            "too, leave out those periods or filter the rows."
        )
        rows = rows.take(~upset)
    if not (fresh := _fresh(rows)).all():
        notes.append(
            f"“{rows.question.target}” mostly repeats its last value, as a lab result does until the next. "
            f"The test on all rows uses the {fresh.sum():,} rows in which it is new."
        )
        rows = rows.take(fresh)
    return rows, notes


def _upset(rows: Rows, names: Sequence[str]) -> np.ndarray:
    """Two stops would link every sensor to the target. A single one is a one-off change, and stays."""
    numbers = [name for name in names if rows.kind(name) == "number"]
    far, voters = np.zeros((2, len(rows)), np.uint8)
    for name in numbers[:: len(numbers) // _VOTERS + 1]:
        values = rows.values(name)
        for members in rows.grade_members if rows.grades is not None else [slice(None)]:
            part = values[members]
            glance = part[:: len(part) // 500 + 1]
            if len(glance := np.sort(glance[glance == glance])):
                middle = glance[len(glance) // 2]
                if spread := (glance[3 * len(glance) // 4] - glance[len(glance) // 4]) / 2:
                    far[members] += np.abs(part - middle) > _FAR * spread
                    voters[members] += part == part
    upset = (voters >= _FEWEST_VOTERS) & (far > voters / 2)
    stops = np.count_nonzero(np.diff(upset, prepend=False) & upset)
    return upset & (stops > 1 and upset.mean() <= _MOST_UPSET and np.ptp(rows.target[~upset]) > 0)


def _fresh(rows: Rows) -> np.ndarray:
    """All rows, unless the target is a measurement that is held from one sample to the next."""
    fresh = np.diff(rows.target, prepend=np.nan) != 0
    if _FEWEST_SAMPLES <= fresh.sum() < len(rows) / 2:
        counts = np.unique(rows.target[fresh], return_counts=True)[1]
        # A defect count keeps coming back to 0, and each 0 is news.
        if len(counts) > _FEWEST_VALUES and counts.max() < counts.sum() / 4:
            return fresh
    return np.ones(len(rows), bool)
