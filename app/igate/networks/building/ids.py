"""Columns of node ids, and finding one column's ids in another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from igate.errors import InputError
from igate.networks.building.spelling import as_text, folded, respelled, text_as_whole, whole_numbers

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
    if (whole := whole_numbers(column)) is not None:
        return Ids(whole)
    codes, distinct = pd.factorize(column)
    text = respelled(distinct)
    blank = np.append(pc.equal(text, "").to_numpy(zero_copy_only=False), True)
    if (gaps := np.flatnonzero(blank[codes])).size:
        more = f" ({gaps.size:,} rows have none)" if gaps.size > 1 else ""
        raise InputError(
            f"Row {gaps[0] + 1:,} of {table} has no node in the column “{column.name}”{more}. "
            "Fill in the node or delete the row."
        )
    whole = text_as_whole(text)
    return Ids(text if whole is None else whole, codes)


def all_nodes(columns: list[Ids]) -> Ids:
    """Each id in `columns` once, sorted, so that the order of rows makes no difference."""
    distinct = [column.distinct() for column in columns]
    if all(column.whole for column in columns):
        return Ids(np.sort(Ids(np.concatenate(distinct)).distinct()))
    return Ids(pc.unique(pa.chunked_array([as_text(values) for values in distinct])).sort())


def labels_of(nodes: Ids) -> np.ndarray:
    """One label a row: int64 if all ids are whole numbers, or else str objects."""
    values = np.asarray(nodes.values)
    return values if nodes.codes is None else values[nodes.codes]


def locate(column: Ids, nodes: Ids) -> np.ndarray:
    """For each row of `column`, the first row of `nodes` with its id, or −1. The result may be shared."""
    known = nodes.values if nodes.codes is None else nodes.values.take(nodes.codes)
    if not (column.whole and nodes.whole):
        found = pc.index_in(as_text(column.values), as_text(known)).fill_null(-1).to_numpy().astype(np.int64)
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
    text = as_text(nodes.values)
    at = pc.index(folded(text), folded(as_text(pa.array([str(missing)])))[0]).as_py()
    return text[at].as_py() if at >= 0 else None
