"""A receipt's facts in a few words each."""

from collections import Counter
from collections.abc import Collection

from igate.tables import Column, Receipt
from igate.tables.options import KINDS
from igate.words.numbers import UNKNOWN, counted, span

KIND_NAMES = {"number": "Number", "category": "Category", "time": "Date and time", "text": "Text"}
_PLURALS = {"category": "categories"}


def size(receipt: Receipt) -> str:
    return f"{counted(receipt.rows, 'row')} and {counted(len(receipt.columns), 'column')}"


def extent(column: Column) -> str:
    """The column's range, or its number of levels."""
    if isinstance(column.min, str) and isinstance(column.max, str):
        ends = [end[:19].replace("T", " ") for end in (column.min, column.max)]
        for zeros in (" 00:00:00", ":00"):
            if all(end.endswith(zeros) for end in ends):
                return " to ".join(end.removesuffix(zeros) for end in ends)
        return " to ".join(ends)
    if isinstance(column.min, float) and isinstance(column.max, float):
        return span((column.min, column.max))
    return counted(column.levels, "level") if column.levels else UNKNOWN


def missing_reasons(column: Column) -> str:
    """How many cells are missing and why, such as "5: 2 empty, 3 “Bad Input”"."""
    reasons = [f"{cells:,} “{text}”" for text, cells in column.unreadable.items()]
    reasons += [f"{cells:,} coded {code.replace('-', '−')}" for code, cells in column.codes.items()]
    if column.empty:
        reasons.insert(0, f"{column.empty:,} empty")
    return f"{column.missing:,}: {', '.join(reasons)}" if len(reasons) > 1 else "".join(reasons) or "0"


def kinds(receipt: Receipt) -> str:
    """Such as "12 numbers, 1 time"."""
    found = Counter(column.kind for column in receipt.columns)
    return ", ".join(counted(found[kind], kind, _PLURALS.get(kind)) for kind in KINDS if found[kind])


def choice(option: str, value: str, meaning: str) -> str:
    """One answer to the reader's question."""
    label = value.replace("-", " ").capitalize() if option in ("dates", "decimal") else value
    return label if meaning == value else f"{label}: {meaning}"


def has_found_codes(receipt: Receipt, given: Collection[str]) -> bool:
    """Whether the reader took any number for a code without being told to."""
    return any(code not in given for column in receipt.columns for code in column.codes)
