"""Typed columns to a table, with the receipt that accounts for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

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


def describe(name: str, unit: str | None, typed: Typed, sensor: bool = True) -> Column:
    """Only a `sensor` can be stuck."""
    values = typed.values
    missing = int(np.count_nonzero(np.isnan(values) if typed.kind == "number" else pd.isna(values)))
    facts: dict[str, Any] = {}
    if typed.kind == "category":
        facts = {"levels": len(values.categories)}
    elif typed.kind == "time" and missing < len(values):
        zone = offset_name(held_offset(typed.clock)) if typed.clock else ""
        low, high = (pd.Timestamp(end(values)).isoformat() + zone for end in (np.nanmin, np.nanmax))
        facts = {"min": low, "max": high, "clock": typed.clock}
    elif typed.kind == "number" and missing < len(values):
        facts = {"min": float(np.fmin.reduce(values)), "max": float(np.fmax.reduce(values))}
        if sensor and len(values) - missing > 1:
            constant = facts["min"] == facts["max"]
            facts["stuck"] = f"is always {code_name(facts['min'])}" if constant else stuck(values)
    unit = None if typed.kind == "time" else typed.unit or unit
    return Column(name, typed.kind, unit, missing, unreadable=_few(typed.unread), codes=typed.codes, **facts)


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
        cells = were(texts.total(), "cell")
        yield f"In {listed(names)}, {cells} made missing for holding {listed(examples)}."
    for code in list(dict.fromkeys(code for column in columns for code in column.codes))[:_MOST_REMARKS]:
        coded = [column for column in columns if code in column.codes]
        cells = plural(sum(column.codes[code] for column in coded), "cell")
        names = [column.name for column in coded]
        yield f"In {listed(names)}, {code} is taken as a code for missing ({cells})."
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
        first = standing[0]
        yield f"Possibly a stuck sensor: “{first.name}” {first.stuck}.{others} The values are kept."


def _few(unread: dict[str, int]) -> dict[str, int]:
    """The most frequent texts, and the rest as one."""
    few: dict[str, int] = {}
    for text, count in unread.items():
        key = shortened(text, 40) if len(few) < _MOST_REASONS else _OTHER
        few[key] = few.get(key, 0) + count
    return few
