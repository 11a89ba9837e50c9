"""Whether two sets of rows come from comparable operation, or the sensors or the mix of grades shifted."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from igate.screening.rows import Rows
from igate.screening.validation.results import GradeShare, Shift, ShiftKind

_COMPARED_ROWS = 4_000
# Steps of the golden ratio can't lock on to a daily cycle.
_SPREAD = np.sort(np.arange(_COMPARED_ROWS) * 0.6180339887 % 1)
_MOVE = 0.5
"""In standard deviations."""
_SHARE = 0.2


def find_shifts(
    rows: Rows, earlier: Rows, checked: Iterable[str], others: Iterable[str]
) -> tuple[Shift, ...]:
    """All the `checked` SSVs, and those of the `others` that shifted. The most telling come first."""
    checked = dict.fromkeys(checked)
    present = {name.strip().casefold() for name in rows.columns.kinds}
    names = {**checked, **dict.fromkeys(name for name in others if name.casefold() in present)}
    shifts = (_shift(name, _sample(earlier, name, earlier), _sample(rows, name, earlier)) for name in names)
    listed = [shift for shift in shifts if shift.shifted or shift.name in checked]
    return tuple(
        sorted(
            listed,
            key=lambda shift: (not shift.shifted, shift.name not in checked, -_weight(shift), shift.name),
        )
    )


def grade_mix(rows: Rows, earlier: Rows) -> tuple[tuple[GradeShare, ...], bool]:
    """Each grade's share before and after, and whether the mix shifted."""
    if rows.grades is None or earlier.grades is None:
        return (), False
    shares = _level_shares(earlier.grades, rows.grades)
    mix = tuple(GradeShare(str(grade), float(old), float(new)) for grade, old, new in shares.itertuples())
    return mix, _mix_shifted(shares, len(rows))


def _weight(shift: Shift) -> float:
    return np.inf if shift.kind in ("stuck", "missing") else abs(shift.size or 1)


def _sample(rows: Rows, name: str, earlier: Rows) -> np.ndarray | pd.Categorical:
    """Evenly spread values, of the kind that the SSV had `earlier`. All are missing if `rows` have none."""
    numeric = earlier.kind(name) == "number"
    if not rows.has(name) or (numeric and rows.kind(name) != "number"):
        return np.array([np.nan])
    positions = rows.positions
    if len(positions) > _COMPARED_ROWS:
        positions = positions[(_SPREAD * len(positions)).astype(int)]
    return (rows.columns[name] if numeric else rows.columns.levels(name))[positions]


def _shift(name: str, before: np.ndarray | pd.Categorical, after: np.ndarray | pd.Categorical) -> Shift:
    was_missing, missing = float(pd.isna(before).mean()), float(pd.isna(after).mean())
    old, new = before[~pd.isna(before)], after[~pd.isna(after)]
    lost = missing - was_missing > _SHARE
    if not len(old) or not len(new):
        return Shift(name, "missing" if lost else "steady", None, None, None, None, missing)
    if isinstance(old, pd.Categorical):
        shares = _level_shares(old, new)
        level = (shares["after"] - shares["before"]).abs().idxmax()
        unseen = float(shares["after"][shares["before"] == 0].sum())
        kind: ShiftKind = "missing" if lost else "mix" if _mix_shifted(shares, len(new)) else "steady"
        was, now = shares.loc[level].tolist()
        return Shift(name, kind, was, now, None, unseen, missing, str(level))
    return _numeric_shift(name, np.sort(old), np.sort(new), missing, lost)


def _numeric_shift(name: str, old: np.ndarray, new: np.ndarray, missing: float, lost: bool) -> Shift:
    lowest, highest = old[len(old) // 100], old[-1 - len(old) // 100]
    beyond = float(np.mean((new < lowest) | (new > highest)))
    # Spikes are cut off, so that one bad reading neither hides a move nor makes one.
    usual, now = old.clip(lowest, highest), new.clip(new[len(new) // 20], new[-1 - len(new) // 20])
    spread = usual.std()
    centre = old.clip(old[len(old) // 20], old[-1 - len(old) // 20]).mean()
    size = float((now.mean() - centre) / spread) if lowest < highest and spread else None
    chance = 3.5 / np.sqrt(len(new))
    kinds: dict[ShiftKind, object] = {
        "missing": lost,
        "stuck": new[0] == new[-1] and len(new) >= 10 and np.mean(old == new[0]) < 0.5,
        "moved": abs(size) > max(_MOVE, chance) if size is not None else beyond > 0.5,
        "spread": beyond > max(_SHARE, chance / 2),
        "steady": True,
    }
    kind = next(kind for kind, found in kinds.items() if found)
    return Shift(name, kind, float(np.median(old)), float(np.median(new)), size, beyond, missing)


def _level_shares(before: pd.Categorical, after: pd.Categorical) -> pd.DataFrame:
    counts = {
        key: pd.Series(values).value_counts().rename(index=str).pipe(lambda found: found[found > 0])
        for key, values in (("before", before), ("after", after))
    }
    shares = {key: {level: n / found.sum() for level, n in found.items()} for key, found in counts.items()}
    return pd.DataFrame(shares, dtype=float).fillna(0).sort_index()


def _mix_shifted(shares: pd.DataFrame, rows: int) -> bool:
    """Whether more than a fifth of the rows would have to change level, beyond what chance explains."""
    chance = float(np.sqrt(shares["before"] * (1 - shares["before"]) / rows).sum())
    return float((shares["after"] - shares["before"]).abs().sum()) / 2 > max(_SHARE, chance)
