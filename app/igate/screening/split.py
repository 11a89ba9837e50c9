"""Which rows are screened, and which are held out for validation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from igate.screening.question import Moment
from igate.screening.rows import Rows

SplitKind = Literal["time", "file-order", "random", "none"]

# A file sorted in a few blocks, or with a few rows added later, still steps nearly always one way.
_ONE_WAY = 0.95


@dataclass(frozen=True)
class Split:
    kind: SplitKind
    screened: int
    held_out: int
    sentence: str
    start: Moment | None = None
    """The time or row number of the first held-out row, unless they are a random sample."""


def split_rows(rows: Rows) -> tuple[Rows, Rows, Split]:
    """The first rows and the last. Rows with no order in time are already shuffled."""
    cut = _cut(rows)
    screening, held_out = rows.take(slice(cut)), rows.take(slice(cut, None))
    kept, held = len(screening), len(held_out)
    if not held:
        return (
            screening,
            held_out,
            Split("none", kept, 0, f"All {kept:,} rows are screened; none is held out."),
        )
    if not rows.ordered:
        sentence = f"{kept:,} rows are screened; a random sample of {held:,} is held out for validation."
        return screening, held_out, Split("random", kept, held, sentence)
    kind: SplitKind = "time" if rows.question.time else "file-order"
    where = "in time" if kind == "time" else "in the file"
    sentence = f"The first {kept:,} rows {where} are screened; the last {held:,} are held out for validation."
    return screening, held_out, Split(kind, kept, held, sentence, held_out.moment(0))


def sorted_by_target(rows: Rows) -> bool:
    """Whether rows in file order were sorted by their target, either way, as a whole or within grades."""
    return _sorted_within(rows, [np.arange(len(rows))]) or _sorted_within(rows, rows.grade_members)


def _sorted_within(rows: Rows, parts: list[np.ndarray]) -> bool:
    if rows.question.categorical:
        in_parts = [rows.levels.codes[part] for part in parts]
        return all(np.count_nonzero(np.diff(codes)) < len(np.unique(codes)) for codes in in_parts)
    for values in (rows.target, rows.score):
        steps = np.concatenate([np.diff(values[part]) for part in parts])
        up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if max(up, down) >= _ONE_WAY * (up + down):
            return True
    return False


def _cut(rows: Rows) -> int:
    """How many rows to screen. Rows of equal time stay together."""
    wanted = int(round(len(rows) * (1 - rows.question.holdout), 6))
    if wanted == len(rows) or not rows.ordered:
        return wanted
    boundaries = np.flatnonzero(np.diff(rows.clock)) + 1
    return int(boundaries[np.argmin(np.abs(boundaries - wanted))]) if len(boundaries) else wanted
