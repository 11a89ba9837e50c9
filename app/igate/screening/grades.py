"""Taking out the differences in level between grades, so that they can't pass for an effect."""

import numpy as np

from igate.screening.rows import Rows

Shifts = tuple[tuple[str, float], ...]
"""Each grade, the most common first, with how far its median lies above that of the first."""

_MEDIAN_SAMPLE = 2000


def level_grades(rows: Rows, values: np.ndarray) -> tuple[np.ndarray, Shifts]:
    """Move each grade's values so that its median is that of the most common grade."""
    if rows.grades is None:
        return values, ()
    medians = np.array([_median(values[members]) for members in rows.grade_members])
    sizes = np.array([len(members) for members in rows.grade_members])
    order = [grade for grade in np.argsort(-sizes, kind="stable") if not np.isnan(medians[grade])]
    if not order:
        return values, ()
    shifts = medians - medians[order[0]]
    names = rows.grades.categories
    return values - shifts[rows.grades.codes], tuple((str(names[g]), float(shifts[g])) for g in order)


def _median(values: np.ndarray) -> float:
    """The lower median, which is a recorded value. In a large grade, that of an even sample."""
    known = values[~np.isnan(values)]
    sample = np.sort(known[:: len(known) // _MEDIAN_SAMPLE + 1])
    return sample[(len(sample) - 1) // 2] if len(sample) else np.nan
