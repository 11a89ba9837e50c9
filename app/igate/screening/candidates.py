"""Columns that can't be suspects, and why."""

import re

import numpy as np
import pandas as pd

from igate.screening.rows import Rows

MAX_LEVELS = 200

# Nearly every column shows in its first rows that it is an ordinary measurement, and is read no further.
_GLANCE = 256
_NAMED_LIKE_AN_ID = re.compile(
    r"(^|[\W_])(id|uid|no|nr|number|serial|sn|index|row|batch|lot|order|ticket|key|timestamp)\W*$"
    r"|(?-i:[a-z](ID|Id|No|Nr|Number))$|^(serial|unnamed)|#",
    re.IGNORECASE,
)
_IDENTIFIER = "It looks like an identifier: it names rows and measures nothing."
_COUNTER = "It only counts along with the rows, like a row number, a serial number or a clock."


def why_untested(rows: Rows, name: str) -> str | None:
    """Why the column can't be tested on these rows, or None if it can."""
    kind = rows.kind(name)
    if kind == "time":
        return "It is a timestamp."
    if kind != "number":
        return _check_levels(rows.values(name), 2 * rows.question.group_size, kind == "text")
    needed = 2 * rows.question.group_size
    glance = _known(rows.columns[name][rows.positions[:_GLANCE]])
    if len(glance) >= needed and _plainly_measured(glance):
        return None
    values = _known(rows.values(name))
    if len(values) < needed:
        return _too_few(len(values), needed)
    if values.min() == values.max():
        return f"It is constant: always {values[0]:g}."
    return _check_counting(rows, name, values)


def _known(values: np.ndarray) -> np.ndarray:
    return values[~np.isnan(values)]


def _plainly_measured(values: np.ndarray) -> bool:
    steps = values[1:] - values[:-1]
    return bool(steps.min() < 0 < steps.max() and (values != np.rint(values)).any())


def _too_few(count: int, needed: int) -> str:
    if not count:
        return "It has no values in the screening rows."
    return f"Too few values: {count} in the screening rows, and two groups need {needed}."


def _check_levels(values: pd.Categorical, needed: int, text: bool) -> str | None:
    counts = np.bincount(values.codes[values.codes >= 0])
    known, levels = int(counts.sum()), np.count_nonzero(counts)
    if known < needed:
        return _too_few(known, needed)
    if levels == 1:
        return f"It is constant: always “{values.categories[counts.argmax()]}”."
    if levels > known / 2:
        return (
            "It is an identifier or free text: most rows have a value of their own." if text else _IDENTIFIER
        )
    if levels > MAX_LEVELS:
        return f"It has {levels:,} different values; categories are compared up to {MAX_LEVELS}."
    return None


def _check_counting(rows: Rows, name: str, values: np.ndarray) -> str | None:
    steps = np.diff(values)
    one_way = steps.min() >= 0 or steps.max() <= 0
    if (values != np.rint(values)).any():
        return _COUNTER if one_way and steps.all() and _keeps_time(rows, name) else None
    if one_way and steps.all():
        return _COUNTER
    named = _NAMED_LIKE_AN_ID.search(name)
    glance = values[:_GLANCE]
    if not named and len(np.unique(glance)) < len(glance):
        return None
    distinct = len(np.unique(values))
    if named and (distinct > len(values) / 2 or (one_way and distinct > 20)):
        return _IDENTIFIER
    # Whole-number measurements that lie this close together would repeat some ten times or more.
    low, high = np.quantile(values, [0.25, 0.75])
    crowded = (len(values) / 2) ** 2 / 2 >= 10 * (high - low)
    return (
        _IDENTIFIER if distinct == len(values) and (crowded or len(values) > np.ptp(values) / 1.5) else None
    )


def _keeps_time(rows: Rows, name: str) -> bool:
    """Whether the column is the clock in another unit. Wear or fouling rises less evenly, and is tested."""
    values = rows.values(name)
    known = ~np.isnan(values)
    return any(
        np.ptp(axis[known]) > 0 and abs(np.corrcoef(values[known], axis[known])[0, 1]) > 1 - 1e-7
        for axis in (rows.clock, rows.steps)
    )
