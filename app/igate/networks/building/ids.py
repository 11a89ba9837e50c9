"""Node ids, matched across tables as people mean them: 1, "1", " 1 " and 1.0 are one node, 007 is another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from igate.errors import InputError

# A whole number saved as a decimal. Three zeros are left alone, because 1.000 may be a thousand.
_DECIMAL_ZEROS = r"^(-?\d+)[.,](0{1,2}|0{4,})$"
_SAVED_BY_NUMPY = r"^\d\.\d{18}e\+\d\d$"
_MOST_DIGITS = 18
# Whole ids below this many times the row count are looked up in a plain array, which beats hashing.
_COMPACT = 4


@dataclass(frozen=True)
class Ids:
    """One column of ids: `values[codes]`, or where there are no codes, `values` itself."""

    values: np.ndarray | pa.Array
    codes: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.values if self.codes is None else self.codes)

    def at(self, rows: np.ndarray) -> list[int | str]:
        return self.values.take(rows if self.codes is None else self.codes[rows]).tolist()

    @property
    def whole(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @cached_property
    def compact_size(self) -> int | None:
        """The length of an array that these ids can index, if that is not wasteful."""
        if not self.whole or not len(self.values):
            return None
        # Seen as unsigned, a negative id is huge, so one pass finds both faults.
        size = int(self.values.view(np.uint64).max()) + 1
        return size if size <= _COMPACT * len(self.values) + 1024 else None

    def distinct(self) -> np.ndarray | pa.Array:
        if self.compact_size is None:
            return pd.unique(self.values) if self.whole else self.values
        seen = np.zeros(self.compact_size, dtype=bool)
        seen[self.values] = True
        return np.flatnonzero(seen)


def read_ids(column: pd.Series, table: str) -> Ids:
    """The ids in `column`. `table` names it in messages."""
    if (whole := _as_whole(column)) is not None:
        return Ids(whole)
    codes, distinct = pd.factorize(column)
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.categories.take(distinct.codes)
    text = _tidy(distinct)
    blank = np.append(pc.equal(text, "").to_numpy(zero_copy_only=False), True)
    if (gaps := np.flatnonzero(blank[codes])).size:
        more = f", nor have {gaps.size - 1:,} more rows" if gaps.size > 1 else ""
        raise InputError(
            f"Row {gaps[0] + 1:,} of {table} has no node in the column “{column.name}”{more}. "
            "Fill in the node or delete the row."
        )
    whole = _text_as_whole(text)
    return Ids(text if whole is None else whole, codes)


def all_nodes(columns: list[Ids]) -> Ids:
    """Each id in `columns` once, sorted, so that the order of rows makes no difference."""
    distinct = [column.distinct() for column in columns]
    if all(column.whole for column in columns):
        return Ids(np.sort(Ids(np.concatenate(distinct)).distinct()))
    return Ids(pc.unique(pa.chunked_array([_as_text(values) for values in distinct])).sort())


def labels_of(nodes: Ids) -> np.ndarray:
    """One label a row: int64 if all ids are whole numbers, or else str objects."""
    values = nodes.values if nodes.whole else nodes.values.to_numpy(zero_copy_only=False)
    return values if nodes.codes is None else values[nodes.codes]


def locate(column: Ids, nodes: Ids) -> np.ndarray:
    """For each row of `column`, the first row of `nodes` with its id, or −1. The result may be shared."""
    known = nodes.values if nodes.codes is None else nodes.values.take(nodes.codes)
    if not (column.whole and nodes.whole):
        found = (
            pc.index_in(_as_text(column.values), _as_text(known)).fill_null(-1).to_numpy().astype(np.int64)
        )
    elif (size := column.compact_size) is None:
        found = (
            pc.index_in(pa.array(column.values), pa.array(known)).fill_null(-1).to_numpy().astype(np.int64)
        )
    elif size <= len(known) and np.array_equal(known[:size], np.arange(size)):
        found = column.values
    else:
        places = np.full(size, -1)
        rows = np.flatnonzero((known >= 0) & (known < size))[::-1]
        places[known[rows]] = rows
        found = places[column.values]
    return found if column.codes is None else found[column.codes]


def lookalike(missing: int | str, nodes: Ids) -> str | None:
    """A node that differs from `missing` only in letter case or leading zeros, as a hint."""
    text = _as_text(nodes.values)
    at = pc.index(pc.utf8_ltrim(pc.utf8_lower(text), "0"), str(missing).lower().lstrip("0")).as_py()
    return text[at].as_py() if at >= 0 else None


def _as_whole(column: pd.Series) -> np.ndarray | None:
    """The quick way, for a column that plainly holds whole numbers."""
    if isinstance(column.dtype, pd.StringDtype):
        return _text_as_whole(pa.array(column))
    if not isinstance(column.dtype, np.dtype):
        return None
    values = column.to_numpy()
    if np.can_cast(values.dtype, np.int64):
        return values.astype(np.int64, copy=False)
    if values.dtype.kind == "f" and (np.abs(values) < 2**53).all():
        whole = values.astype(np.int64)
        return whole if np.array_equal(whole, values) else None
    return None


def _text_as_whole(text: pa.Array | pa.ChunkedArray) -> np.ndarray | None:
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


def _tidy(distinct: pd.Index) -> pa.Array:
    written = distinct if isinstance(distinct.dtype, pd.StringDtype) else [str(value) for value in distinct]
    text = pc.utf8_trim_whitespace(_as_text(pa.array(written, pa.large_string())))
    if _all(text, lambda part: pc.match_substring_regex(part, _SAVED_BY_NUMPY)):
        text = _as_text(pa.array([str(float(value)) for value in text.to_pylist()]))
    if not _all(text, pc.string_is_ascii):
        text = pc.utf8_normalize(text, "NFC")
    return pc.replace_substring_regex(text, _DECIMAL_ZEROS, r"\1")


def _all(text: pa.Array | pa.ChunkedArray, test: Callable[[pa.Array], pa.Array]) -> bool:
    """The first rows usually say no, and save a pass over millions."""
    return all(pc.all(test(part)).as_py() for part in (text[:100], text))


def _as_text(values: np.ndarray | pa.Array | pa.ChunkedArray) -> pa.Array:
    array = pa.array(values) if isinstance(values, np.ndarray) else values
    return (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).cast(pa.large_string())
