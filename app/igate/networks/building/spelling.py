"""One spelling for each id: 1, "1", " 1 ", 1.0 and 1e+00 are the same node, and 007 is another than 7."""

from collections.abc import Callable
from decimal import Decimal
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from igate.errors import InputError
from igate.names import quoted

Text: TypeAlias = pa.Array | pa.ChunkedArray

# A whole number saved as a decimal. Three zeros are left alone, because 1.000 may be a thousand.
_DECIMAL_ZEROS = r"^(-?\d+)[.,](0{1,2}|0{4,})$"
_SCIENTIFIC = r"^\d([.,]\d+)?[eE]\+\d\d$"
_NO_VALUE = r"(?i)^(na|n/a|nan|null|none|-?inf(inity)?|[-?.]|#.*)$"
_MOST_DIGITS = 18
_FEW_STRAYS = 3


def whole_numbers(column: pd.Series) -> np.ndarray | None:
    """The quick way, for a column that plainly holds whole numbers."""
    if isinstance(column.dtype, pd.StringDtype):
        return text_as_whole(pa.array(column))
    if not isinstance(column.dtype, np.dtype):
        return None
    values = column.to_numpy()
    if np.can_cast(values.dtype, np.int64):
        return values.astype(np.int64, copy=False)
    if values.dtype.kind == "f" and max(values.max(initial=0), -values.min(initial=0)) < 2**53:
        whole = values.astype(np.int64)
        return whole if np.array_equal(whole, values) else None
    return None


def text_as_whole(text: Text) -> np.ndarray | None:
    """The numbers, if each text is exactly how its number is written."""
    if not len(text):
        return np.empty(0, dtype=np.int64)
    if text.null_count or not _all(text, pc.ascii_is_decimal):
        return None
    lengths = pc.binary_length(text)
    padded = pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1))
    if pc.max(lengths).as_py() > _MOST_DIGITS or pc.any(padded).as_py():
        return None
    return text.cast(pa.int64()).to_numpy()


def respelled(distinct: pd.Index) -> pa.Array:
    """Each value as its id, which is empty for a word such as NA among numbers."""
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.categories.take(distinct.codes)
    written = distinct if isinstance(distinct.dtype, pd.StringDtype) else [str(value) for value in distinct]
    text = pc.utf8_trim_whitespace(as_text(pa.array(written, pa.large_string())))
    if not _all(text, pc.string_is_ascii):
        text = pc.utf8_normalize(text, "NFC")
    if pc.any(scientific := pc.match_substring_regex(text, _SCIENTIFIC)).as_py():
        plain = [_written_out(value) for value in text.filter(scientific).to_pylist()]
        text = pc.replace_with_mask(text, scientific, pa.array(plain, text.type))
    text = pc.replace_substring_regex(text, _DECIMAL_ZEROS, r"\1")
    if _strays(text):
        text = pc.replace_substring_regex(text, _NO_VALUE, "")
    return text


def folded(text: pa.Array) -> pa.Array:
    """Equal for ids that differ only in letter case or leading zeros."""
    return pc.utf8_ltrim(pc.utf8_lower(text), "0")


def oddities(ids: pa.Array) -> list[str]:
    """Notes on distinct ids that look like slips. Each slip adds a node that isn't there."""
    notes = []
    if strays := _strays(ids):
        notes.append(f"The ids are whole numbers but for {quoted(strays)}. Check that each is really a node.")
    keys = folded(ids)
    counts = pc.value_counts(keys)
    if len(counts) < len(ids):
        twice = counts.filter(pc.greater(counts.field("counts"), 1)).field("values")[0]
        alike = quoted(ids.filter(pc.equal(keys, twice)).to_pylist())
        notes.append(f"Ids such as {alike} count as different nodes. If they are one, write them alike.")
    return notes


def as_text(values: np.ndarray | Text) -> pa.Array:
    array = pa.array(values) if isinstance(values, np.ndarray) else values
    return (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).cast(pa.large_string())


def _strays(ids: pa.Array) -> list[str]:
    """The few ids that are not numbers, where most are."""
    words = ids.filter(pc.invert(pc.ascii_is_decimal(ids)))
    return words.to_pylist() if len(words) <= min(_FEW_STRAYS, len(ids) // 3) else []


def _written_out(text: str) -> str:
    """R writes 100000 as 1e+05, which is exact. Excel writes 123456789012 as 1.23457E+11, which is not."""
    number = Decimal(text.replace(",", "."))
    if "E" in text and number.adjusted() >= len(number.as_tuple().digits):
        raise InputError(
            f"The id “{text}” has lost digits, as long numbers do in a spreadsheet, so different nodes may "
            "now look the same. Format the ids as text and export them again."
        )
    return f"{number.normalize():f}"


def _all(text: Text, test: Callable[[Text], Text]) -> bool:
    """The first rows usually say no, and save a pass over millions."""
    return all(pc.all(test(part)).as_py() for part in (text[:100], text))
