"""A typed table, and the receipt that accounts for how it was read."""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from igate.tables.options import Kind

Clock = tuple[tuple[str, int], ...]
"""The offsets that a time column was written with: (from this UTC time in ISO 8601, minutes east of UTC).

With one offset the column holds the times as written. With several it holds UTC.
"""


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    unit: str | None = None
    missing: int = 0
    min: float | str | None = None
    """A number, or a time in ISO 8601."""
    max: float | str | None = None
    levels: int | None = None
    """How many different values a category has."""
    unreadable: dict[str, int] = field(default_factory=dict)
    """Text that became missing, such as "Bad Input", with its number of cells."""
    codes: dict[str, int] = field(default_factory=dict)
    """Numbers that became missing, such as "-9999", with their number of cells."""
    stuck: str | None = None
    """Where the column stands still, in words."""
    clock: Clock = ()

    @property
    def empty(self) -> int:
        """The missing cells that held nothing."""
        return self.missing - sum(self.unreadable.values()) - sum(self.codes.values())


@dataclass(frozen=True)
class Source:
    """The file, and the settings that it turned out to need."""

    name: str | None = None
    sha256: str | None = None
    format: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    dates: str | None = None
    header_row: int | None = None
    layout: str = "wide"


@dataclass(frozen=True)
class Receipt:
    rows: int
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    """Plain sentences on all that was skipped, changed or found suspicious."""
    source: Source = Source()

    def to_dict(self) -> dict[str, Any]:
        columns = [
            {key: value for key, value in vars(column).items() if key != "clock"} for column in self.columns
        ]
        source = asdict(self.source) | {"sheets": list(self.source.sheets)}
        return {"rows": self.rows, "columns": columns, "notes": list(self.notes), "source": source}


@dataclass(frozen=True, eq=False)
class Table:
    """The frame's dtypes are the kinds: float64, naive datetime64, Categorical of str, and str."""

    frame: pd.DataFrame
    receipt: Receipt

    @cached_property
    def units(self) -> dict[str, str]:
        return {column.name: column.unit for column in self.receipt.columns if column.unit}

    @cached_property
    def sha256(self) -> str:
        """Of the file's bytes or, for a table that came from no one file, of its content."""
        if self.receipt.source.sha256:
            return self.receipt.source.sha256
        digest = hashlib.sha256()
        for name in sorted(self.frame.columns):
            digest.update(name.encode() + b"\0")
            digest.update(pd.util.hash_pandas_object(self.frame[name], index=False).to_numpy().tobytes())
        return digest.hexdigest()

    def to_dict(self) -> dict[str, Any]:
        return self.receipt.to_dict()
