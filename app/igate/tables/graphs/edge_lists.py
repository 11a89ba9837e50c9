"""What is particular to a table of links: which columns are its ends, and whether its first row is one."""

import re

import pandas as pd

from igate.names import quoted
from igate.networks.building import Graph

_FROM = re.compile(r"(source|src|from|sender|origin)[\s_.]*(node)?[\s_.]*(id)?", re.IGNORECASE)
_TO = re.compile(r"(target|dst|tgt|to|receiver|destination)[\s_.]*(node)?[\s_.]*(id)?", re.IGNORECASE)


def first_end(names: list[str]) -> int:
    """Where the ends start: 0, unless columns such as "source" and "target" follow a row number or a weight."""
    named = (
        at for at in range(len(names) - 1) if _FROM.fullmatch(names[at]) and _TO.fullmatch(names[at + 1])
    )
    return next(named, 0)


def ends_first(frame: pd.DataFrame) -> pd.DataFrame:
    first = first_end([str(name).strip() for name in frame.columns])
    return (
        frame.iloc[:, [first, first + 1, *range(first), *range(first + 2, frame.shape[1])]]
        if first
        else frame
    )


def header_is_a_link(frame: pd.DataFrame) -> bool:
    """Whether the names of the first two columns are nodes. With names for ids, nothing else shows it."""
    names = [str(name) for name in frame.columns[:2]]
    if len(names) < 2 or (_FROM.fullmatch(names[0]) and _TO.fullmatch(names[1])):
        return False
    return any(frame.iloc[:, end].isin(names).any() for end in (0, 1))


def from_edge_list(frame: pd.DataFrame) -> Graph:
    frame = ends_first(frame)
    if frame.shape[1] < 3:
        return Graph(frame)
    note = (
        f"Each row is a link between “{frame.columns[0]}” and “{frame.columns[1]}”. The models have no weights, "
        f"so the edge list's {quoted(frame.columns[2:])} went unused."
    )
    third = frame.iloc[:, 2]
    if pd.api.types.is_numeric_dtype(third) and (zeros := int((third == 0).sum())):
        note += f" Rows with 0 in “{third.name}” ({zeros:,}) count as links too: delete them if they are not."
    return Graph(frame.iloc[:, :2], notes=(note,))
