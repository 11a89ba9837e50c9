"""Columns that can't be suspects, and why."""

import re

import numpy as np
import pandas as pd

from igate.screening.rows import Rows

MAX_LEVELS = 200

# Nearly every column shows in its first rows that it is an ordinary measurement, and is read no further.
_GLANCE = 256
# In fewer rows than these, a measurement may well rise throughout, or never repeat, by chance or by design.
_ROWS_TO_SEE_COUNTING = 30
_ROWS_TO_SEE_NO_REPEATS = 100

# "Kappa number" and "Basicity index" are measurements, so such words only count with what they number.
_NAMED_LIKE_AN_ID = re.compile(
    r"(^|[\W_])(id|uid|sn|serial|timestamp)\W*$|(?-i:[a-z](ID|Id))$|^(unnamed|index$|no\W*$|nr\W*$|#$)"
    r"|(^|[\W_])(serial|row|record|batch|lot|order|part|sample|run|obs|observation|ticket)"
    r"[\W_]*(no|nr|num|number|index|#)?\W*$",
    re.IGNORECASE,
)
_IDENTIFIER = "It looks like an identifier: it names rows and measures nothing."
_FREE_TEXT = "It is an identifier or free text: most rows have a value of their own."
_COUNTER = "It only counts along with the rows, like a row number, a serial number or a clock."


def why_untested(rows: Rows, name: str) -> str | None:
    """Why the column can't be tested on these rows, or None if it can."""
    kind, needed = rows.kind(name), 2 * rows.question.group_size
    if kind == "time":
        return "It is a timestamp."
    if kind != "number":
        return _check_levels(rows.values(name), needed)
    glance = _known(rows.columns[name][rows.positions[:_GLANCE]])
    if len(glance) >= needed and _plainly_measured(name, glance):
        return None
    values = _known(rows.values(name))
    if len(values) < needed:
        return _too_few(len(values), needed)
    if values.min() == values.max():
        return f"It is constant: always {values[0]:g}."
    if _whole(values):
        return _check_whole_numbers(name, values)
    return _COUNTER if _keeps_time(rows, name) else None


def _known(values: np.ndarray) -> np.ndarray:
    return values[values == values]


def _whole(values: np.ndarray) -> bool:
    return bool(values[0].is_integer() and (values == np.rint(values)).all())


def _one_way(values: np.ndarray) -> bool:
    earlier, later = values[:-1], values[1:]
    return not (np.count_nonzero(later > earlier) and np.count_nonzero(later < earlier))


def _plainly_measured(name: str, values: np.ndarray) -> bool:
    if _one_way(values):
        return False
    return not _whole(values) or (len(np.unique(values)) < len(values) and not _NAMED_LIKE_AN_ID.search(name))


def _too_few(count: int, needed: int) -> str:
    if not count:
        return "It has no values in the screening rows."
    return f"Too few values: {count} in the screening rows, and two groups need {needed}."


def _check_levels(values: pd.Categorical, needed: int) -> str | None:
    counts = np.bincount(values.codes[values.codes >= 0])
    known, levels = int(counts.sum()), np.count_nonzero(counts)
    if known < needed:
        return _too_few(known, needed)
    if levels == 1:
        return f"It is constant: always “{values.categories[counts.argmax()]}”."
    if levels > known / 2:
        return _FREE_TEXT
    if levels > MAX_LEVELS:
        return f"It has {levels:,} different values; categories are compared up to {MAX_LEVELS}."
    return None


def _check_whole_numbers(name: str, values: np.ndarray) -> str | None:
    count, distinct = len(values), len(np.unique(values))
    if _NAMED_LIKE_AN_ID.search(name) and (distinct > count / 2 or (_one_way(values) and distinct > 20)):
        return _IDENTIFIER
    if distinct < count:
        return None
    if _one_way(values) and count >= _ROWS_TO_SEE_COUNTING:
        return _COUNTER
    # If they were measurements, the middle half would hold some ten equal pairs or more.
    low, high = np.quantile(values, [0.25, 0.75])
    crowded = (count / 2) ** 2 / 2 >= 10 * (high - low)
    return _IDENTIFIER if crowded and count >= _ROWS_TO_SEE_NO_REPEATS else None


def _keeps_time(rows: Rows, name: str) -> bool:
    """Whether the column is the clock in another unit. Wear or fouling rises less evenly, and is tested."""
    values = rows.values(name)
    known = ~np.isnan(values)
    if known.sum() < _ROWS_TO_SEE_COUNTING or not _one_way(values[known]):
        return False
    return any(
        np.ptp(axis[known]) > 0 and abs(np.corrcoef(values[known], axis[known])[0, 1]) > 1 - 1e-7
        for axis in (rows.clock, rows.steps)
    )
