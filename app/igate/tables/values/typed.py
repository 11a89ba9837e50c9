"""One column as numbers, categories or text."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.cells import Cells, as_text, flags, is_empty, matches, sample, tally, without
from igate.tables.options import Kind
from igate.tables.table import Clock
from igate.tables.values.durations import are_durations, read_durations
from igate.tables.values.numbers import Marks, Numbers, looks_like_number, read_numbers
from igate.tables.values.vocabulary import MISSING, STATUS

_MOST_LEVELS = 1000
_FEW = 12


@dataclass
class Typed:
    kind: Kind
    values: Any
    """A NumPy array for numbers and times; otherwise a pandas array."""
    unread: dict[str, int] = field(default_factory=dict)
    unit: str | None = None
    remarks: list[str] = field(default_factory=list)
    """Each completes the sentence "In this column, …"."""
    clock: Clock = ()
    codes: dict[str, int] = field(default_factory=dict)


def type_column(cells: Cells, name: str, asked: Kind | None, marks: Marks, missing: Collection[str]) -> Typed:
    """`missing` holds the user's own words for a missing value, in lower case."""
    if asked == "text":
        return Typed("text", pd.array(as_text(cells), dtype="str"))
    if asked == "category":
        return _labels(as_text(cells), missing, asked)
    if pa.types.is_floating(cells.type):
        return Typed("number", cells.to_numpy())
    if is_empty(cells):
        return Typed("number", np.full(len(cells), np.nan))
    cells = as_text(cells)
    examples = sample(cells)
    if len(set(examples)) < _FEW and not any(map(looks_like_number, examples)):
        # A sensor that was mostly off has few numbers among its cells, but many among its different cells.
        examples = sample(pa.chunked_array([cells.unique()]))
    if not asked and all(cell.isdigit() for cell in examples) and max(map(len, examples)) > 15:
        return _labels(cells, missing)  # Ids with more digits than a double keeps.
    timed = are_durations(name, examples)
    if asked or timed or any(map(looks_like_number, examples)) or all(map(STATUS.match, examples)):
        numbers = read_durations(cells) if timed else read_numbers(cells, name, marks)
        if asked or timed or _are_measurements(numbers, missing):
            return Typed("number", numbers.values, numbers.unread, numbers.unit, numbers.remarks)
    return _labels(cells, missing)


def as_ids(cells: Cells) -> Typed:
    if pa.types.is_floating(cells.type):
        return Typed("number", cells.to_numpy())
    return Typed("text", pd.array(as_text(cells), dtype="str"))


def _are_measurements(numbers: Numbers, missing: Collection[str]) -> bool:
    """Whether these are numbers with some text among them, and not labels of which some are numbers."""
    values = numbers.values[~np.isnan(numbers.values)] if numbers.unread else numbers.values
    if not len(values):
        return all(map(MISSING.match, numbers.unread))
    # "<0.5" is a measurement too, though it gives no value.
    words = {
        word: count
        for word, count in numbers.unread.items()
        if not (STATUS.match(word) or word.lower() in missing or word[0] in "<>≤≥")
    }
    strays = sum(words.values())
    if strays <= 1:
        return len(values) >= strays
    distinct = np.unique(values)
    if (distinct != np.round(distinct)).any():
        return len(distinct) > len(words) or len(values) > 4 * strays
    # Whole numbers may be batches or grades, with the like of 1003A among them.
    numbered = [
        word for word in words if word[0].isdigit() or (len(words) > 3 and any(map(str.isdigit, word)))
    ]
    if sum(map(words.__getitem__, numbered)) > max(1, 0.01 * len(values)):
        return False
    return len(distinct) > max(_FEW, 2 * len(words)) or strays <= 0.05 * len(values)


def _labels(cells: Cells, missing: Collection[str], asked: Kind | None = None) -> Typed:
    coded = cells.combine_chunks().dictionary_encode()
    levels, unread = coded.dictionary, {}
    unwanted = matches(levels, MISSING.pattern)
    if missing:
        unwanted |= flags(pc.is_in(pc.utf8_lower(levels), pa.array(list(missing))))
    if unwanted.any():
        gone = pa.array(unwanted).take(coded.indices)
        unread, cells = tally(cells.filter(gone)), without(cells, gone)
        coded = cells.combine_chunks().dictionary_encode()
    count, present = len(coded.dictionary), len(cells) - cells.null_count
    if not asked and not (count <= min(_MOST_LEVELS, present / 2) or count <= min(_FEW, present - 1)):
        return Typed("text", pd.array(cells, dtype="str"), unread)
    coded, remarks = _one_spelling(coded) if count <= _MOST_LEVELS else (coded, [])
    return Typed("category", _categorical(coded), unread, remarks=remarks)


def _one_spelling(coded: pa.DictionaryArray) -> tuple[pa.DictionaryArray, list[str]]:
    """Pass, pass and PASS are one level, under the most frequent spelling. A and a stay two."""
    levels = coded.dictionary.to_pylist()
    keys = list(map(_spelling_key, levels))
    if len(set(keys)) == len(keys):
        return coded, []
    counts = np.bincount(coded.indices.drop_null().to_numpy(), minlength=len(levels))
    usual = {
        keys[at]: levels[at] for at in sorted(range(len(levels)), key=lambda at: (counts[at], levels[at]))
    }
    merged = [usual[key] for key in keys]
    old, new = next(pair for pair in zip(levels, merged, strict=True) if pair[0] != pair[1])
    remark = f"spellings that differ only in case or spaces are one level, such as “{old}” and “{new}”"
    return pa.array(merged).take(coded.indices).dictionary_encode(), [remark]


def _spelling_key(level: str) -> str:
    level = unicodedata.normalize("NFKC", level)
    return " ".join(level.casefold().split()) if sum(map(str.isalpha, level)) > 1 else level


def _categorical(coded: pa.DictionaryArray) -> pd.Categorical:
    """The levels are sorted, so that the order of the rows doesn't show in them."""
    order = pc.sort_indices(coded.dictionary).to_numpy()
    codes = np.append(np.argsort(order), -1)[coded.indices.fill_null(-1).to_numpy()]
    levels = pd.Index(pd.array(coded.dictionary.take(order), dtype="str"))
    return pd.Categorical.from_codes(codes, levels, validate=False)
