"""A table before it is typed: Arrow columns of text, or of numbers and times where the file has them."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.tables.table import Source

Cells: TypeAlias = pa.ChunkedArray
"""Of type string, float64 or timestamp. An empty cell is null."""

_TEXT = pa.string()
_SPACES = " \0\t\r\n\u00a0\u202f\u2009\u200b\ufeff"
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass
class Grid:
    names: list[str]
    """Empty where a column has none."""
    units: list[str | None]
    columns: list[Cells]
    source: Source = field(default_factory=Source)
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def keep_columns(self, positions: Sequence[int]) -> None:
        self.names = [self.names[position] for position in positions]
        self.units = [self.units[position] for position in positions]
        self.columns = [self.columns[position] for position in positions]


def is_text(cells: Cells) -> bool:
    return bool(cells.type == _TEXT)


def is_empty(cells: Cells) -> bool:
    return bool(cells.null_count == len(cells))


def tidy(cells: Cells) -> Cells:
    """Trim the text, and make empty cells null."""
    cells = pc.utf8_trim(cells, _SPACES)
    blank = pc.equal(pc.binary_length(cells), 0)
    return without(cells, blank) if pc.any(blank).as_py() else cells


def trimmed(row: Iterable[str]) -> list[str]:
    return [cell.strip(_SPACES) for cell in row]


def without(cells: Cells, unwanted: Any) -> Cells:
    """Null where `unwanted` is true."""
    return pc.if_else(unwanted, pa.scalar(None, cells.type), cells)


def matches(cells: Any, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(cells, pattern))


def flags(booleans: Any) -> np.ndarray:
    return np.asarray(booleans.fill_null(False).to_numpy(zero_copy_only=False))


def sample(cells: Cells, size: int = 60) -> list[Any]:
    """Filled cells from all over the column."""
    if len(cells) <= size:
        return [cell for cell in cells.to_pylist() if cell is not None]
    filled = cells.drop_null() if 4 * cells.null_count > len(cells) else cells
    if len(filled) <= size:
        return list(filled.to_pylist())
    # Short runs, since `take` would first copy the whole column into one piece.
    run = size // 6
    starts = (step * (len(filled) - run) // 5 for step in range(6))
    found = [cell for start in starts for cell in filled.slice(start, run).to_pylist() if cell is not None]
    return found or sample(cells.drop_null(), size)


def holds(cells: Cells, characters: str) -> bool:
    """False if no cell can hold any of these ASCII characters. It looks at the bytes, which is very quick."""
    texts = (chunk.buffers()[2] for chunk in cells.chunks)
    return any(mark in data for data in map(bytes, filter(None, texts)) for mark in characters.encode())


def tally(cells: Any) -> dict[str, int]:
    """How often each text occurs, the most frequent first."""
    counted = pc.value_counts(cells.drop_null())
    pairs = zip(counted.field("values").to_pylist(), counted.field("counts").to_pylist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def as_text(cells: Cells) -> Cells:
    if is_text(cells):
        return cells
    coded = cells.combine_chunks().dictionary_encode()
    texts = pa.array([written(value) for value in coded.dictionary.to_pylist()], pa.string())
    return pa.chunked_array([texts.take(coded.indices)])


def from_values(values: Sequence[Any], exact: bool = False) -> Cells:
    """A column of Python values, as sheets and frames hold them. None is an empty cell."""
    types = set(map(type, values)) - {type(None)}
    if types <= {float} and not exact:
        return pa.chunked_array([pa.array(values, pa.float64())])
    if types != {str}:
        # Among text, a true number must not look like "1.234", which could have a thousands separator.
        unsure = str in types and not exact
        values = [_sure(value) if unsure and isinstance(value, float) else written(value) for value in values]
    return tidy(pa.chunked_array([pa.array(values, pa.string())]))


def written(value: Any) -> str:
    """A value as a clean text file would hold it."""
    if value is None or (isinstance(value, float | datetime.datetime) and value != value):
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(float(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    # A spreadsheet's error, such as #DIV/0!, keeps its text in `value`.
    return str(value.value if type(value).__name__ == "CellError" else value)


def _sure(value: float) -> str:
    text = written(value)
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text
