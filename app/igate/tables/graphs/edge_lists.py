"""A network's tables: which columns hold the ids, and whether the first row is a link."""

import re

import pandas as pd

from igate.names import quoted
from igate.networks.building import Graph

_FROM = re.compile(r"(?i)(source|src|from|sender|origin)[\s_.]*(node)?[\s_.]*(id)?")
_TO = re.compile(r"(?i)(target|dst|tgt|to|receiver|destination)[\s_.]*(node)?[\s_.]*(id)?")
_ID = re.compile(r"(?i)(node)?[\s_.]*(id)?|name")
_DIGITS = re.compile(r"\d+")
# What this reader and pandas call the row numbers that pandas and R write before a table.
_ROW_NUMBERS = ("Column 1", "Unnamed: 0")


def first_id(frame: pd.DataFrame, ids: int) -> int:
    """Where the `ids` id columns start: at 0, unless the names plainly say otherwise."""
    names = [str(name).strip() for name in frame.columns]
    if len(names) > ids and names[0] in _ROW_NUMBERS and names[1] != "Column 2":
        numbers = [str(value).removesuffix(".0") for value in frame.iloc[:50, 0]]
        counted = any(numbers == [str(row + start) for row in range(len(numbers))] for start in (0, 1))
        if counted and (ids == 2 or _ID.fullmatch(names[1])):
            return 1
    return next((at for at in range(len(names) - 1) if ids == 2 and _are_ends(names[at : at + 2])), 0)


def ids_first(frame: pd.DataFrame, ids: int) -> pd.DataFrame:
    if not (first := first_id(frame, ids)):
        return frame
    before = [at for at in range(first) if frame.columns[at] not in _ROW_NUMBERS]
    return frame.iloc[:, [*range(first, first + ids), *before, *range(first + ids, frame.shape[1])]]


def header_is_a_link(frame: pd.DataFrame) -> bool:
    """Whether the names of the first two columns are nodes. With names for ids, nothing else shows it."""
    names = [str(name) for name in frame.columns[:2]]
    if len(names) < 2 or _are_ends(names):
        return False
    return _numbered_alike(names, frame) or any(frame.iloc[:, end].isin(names).any() for end in (0, 1))


def _numbered_alike(names: list[str], frame: pd.DataFrame) -> bool:
    """Whether the names differ from the ids only in their digits: P17 and P90, but not node1 and node2."""
    forms = {_DIGITS.sub("0", str(cell)) for cell in (*names, *frame.iloc[:50, :2].to_numpy().ravel())}
    return len(forms) == 1 and not {int(digits) for digits in _DIGITS.findall(" ".join(names))} <= {0, 1, 2}


def header_notes(frame: pd.DataFrame) -> tuple[str, ...]:
    """A first row of two names that never come again may yet be a link, so say what was made of it."""
    names = [str(name) for name in frame.columns[:2]]
    if len(names) < 2 or _are_ends(names) or str(frame.iloc[0, 0]).removesuffix(".0").isdigit():
        return ()
    return (f"The first row, {quoted(names)}, was taken for the header and not for a link.",)


def from_edge_list(frame: pd.DataFrame) -> Graph:
    frame = ids_first(frame, 2)
    if frame.shape[1] < 3:
        return Graph(frame)
    note = (
        f"Each row is one link between {quoted(frame.columns[:2])}. "
        f"The models have no weights, so {quoted(frame.columns[2:])} went unused."
    )
    third = frame.iloc[:, 2]
    if pd.api.types.is_numeric_dtype(third) and (zeros := int((third == 0).sum())):
        note += f" Rows with 0 in “{third.name}” ({zeros:,}) count as links too: delete them if they are not."
    return Graph(frame.iloc[:, :2], notes=(note,))


def _are_ends(names: list[str]) -> bool:
    return bool(_FROM.fullmatch(names[0]) and _TO.fullmatch(names[1]))
