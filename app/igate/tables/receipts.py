"""Typed columns to a table, with the receipt that accounts for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from igate.tables.phrases import listed, plural, shortened, were
from igate.tables.table import Column
from igate.tables.values.clocks import held_offset, offset_name
from igate.tables.values.codes import code_name, stuck
from igate.tables.values.typed import Typed

_MOST_REASONS = 8
_MOST_REMARKS = 20
_OTHER = "other text"


def describe(name: str, unit: str | None, typed: Typed) -> Column:
    values = typed.values
    missing = int(np.count_nonzero(np.isnan(values) if typed.kind == "number" else pd.isna(values)))
    low = high = levels = standing = None
    if typed.kind == "category":
        levels = len(values.categories)
    elif typed.kind == "time" and missing < len(values):
        zone = offset_name(held_offset(typed.clock)) if typed.clock else ""
        low, high = (pd.Timestamp(end(values)).isoformat() + zone for end in (np.nanmin, np.nanmax))
    elif typed.kind == "number" and missing < len(values):
        least, most = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        constant = least == most and len(values) - missing > 1
        standing = f"is always {code_name(least)}" if constant else stuck(values)
        return Column(
            name,
            "number",
            typed.unit or unit,
            missing,
            least,
            most,
            None,
            _few(typed.unread),
            typed.codes,
            standing,
        )
    unit = None if typed.kind == "time" else typed.unit or unit
    return Column(
        name, typed.kind, unit, missing, low, high, levels, _few(typed.unread), typed.codes, None, typed.clock
    )


def column_notes(columns: list[Column], typed: list[Typed], rows: int) -> Iterator[str]:
    """One sentence for each finding, however many columns share it."""
    remarked = defaultdict(list)
    for column, found in zip(columns, typed, strict=True):
        for remark in found.remarks:
            remarked[remark].append(column.name)
    for remark, names in list(remarked.items())[:_MOST_REMARKS]:
        yield f"In {listed(names)}, {remark}."
    if names := [column.name for column in columns if column.unreadable]:
        texts = sum((Counter(column.unreadable) for column in columns), Counter[str]())
        examples = [text for text, _ in texts.most_common() if text != _OTHER]
        yield f"In {listed(names)}, {were(texts.total(), 'cell')} made missing for holding {listed(examples)}."
    for code in list(dict.fromkeys(code for column in columns for code in column.codes))[:_MOST_REMARKS]:
        coded = [column for column in columns if code in column.codes]
        cells = plural(sum(column.codes[code] for column in coded), "cell")
        yield f"In {listed([column.name for column in coded])}, {code} is taken as a code for missing ({cells})."
    if names := [column.name for column in columns if column.missing == rows]:
        yield f"No values at all: {listed(names)}."
    if names := [column.name for column in columns if column.stuck and column.min == column.max]:
        yield f"Constant, or a stuck sensor: {listed(names)}."
    if standing := [column for column in columns if column.stuck and column.min != column.max]:
        others = (
            f" There are such stretches in {listed([column.name for column in standing[1:]])} too."
            if standing[1:]
            else ""
        )
        yield f"Possibly a stuck sensor: “{standing[0].name}” {standing[0].stuck}.{others} The values are kept."


def _few(unread: dict[str, int]) -> dict[str, int]:
    """The most frequent texts, and the rest as one."""
    few: dict[str, int] = {}
    for text, count in unread.items():
        key = shortened(text, 40) if len(few) < _MOST_REASONS else _OTHER
        few[key] = few.get(key, 0) + count
    return few
