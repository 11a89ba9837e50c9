"""The columns' names and units, from the rows above the data."""

import re
from collections import Counter
from dataclasses import replace

from igate.tables.cells import Cells, Grid
from igate.tables.layout.header import Header, Row, filled
from igate.tables.phrases import listed, rows_named, shortened
from igate.tables.table import Source
from igate.tables.values.vocabulary import UNIT

_UNIT_IN_NAME = re.compile(rf"\[ *([^][]*[^][\d ][^][]*?) *\]$|(?<= )\( *({UNIT}) *\)$")
_NO_UNIT = {"", "-", "–", "none", "n/a", "unit", "units", "einheit"}
_LONGEST_NAME = 300


def headed(header: Header, columns: list[Cells], source: Source) -> Grid:
    """The columns under their names and units, with notes on the rows above them."""
    width = len(columns)
    names, grouped = _names(header, width)
    units = [
        _unit(cell) for cell in _padded([] if header.units is None else header.above[header.units], width)
    ]
    notes = []
    used = (header.names, header.units, grouped)
    if skipped := [at for at in range(header.start) if at not in used]:
        texts = [" ".join(filter(None, header.above[at])) for at in skipped if filled(header.above[at])]
        content = f"“{shortened(texts[0])}”{' and more' * (len(texts) > 1)}" if texts else "empty"
        notes.append(f"Above the data, {rows_named([at + 1 for at in skipped])} skipped ({content}).")
    if header.names is None:
        notes.append("There is no header row, so the columns are numbered.")
    if grouped is not None:
        notes.append(f"The names are put together from rows {grouped + 1} and {grouped + 2}.")
    if header.units is not None:
        notes.append(f"Row {header.units + 1} holds the units.")
    header_row = 0 if header.names is None else header.names + 1
    return Grid(names, units, columns, replace(source, header_row=header_row), notes)


def settle_names(grid: Grid) -> None:
    """Give every column a name of its own, and the unit that its name ends with."""
    wanted = [name or f"Column {place}" for place, name in enumerate(grid.names, 1)]
    if any(grid.names) and (unnamed := [new for new, old in zip(wanted, grid.names, strict=True) if not old]):
        grid.notes.append(f"Columns with no name were named by their place: {listed(unnamed)}.")
    grid.names = unique_names(wanted)
    if renamed := [new for new, old in zip(grid.names, wanted, strict=True) if new != old]:
        grid.notes.append(f"Repeated names were numbered: {listed(renamed)}.")
    grid.units = [unit or _unit_in(name) for name, unit in zip(wanted, grid.units, strict=True)]


def unique_names(wanted: list[str]) -> list[str]:
    taken, seen, names = set(wanted), Counter[str](), []
    for name in wanted:
        seen[name] += 1
        unique = name
        if seen[name] > 1:
            while (unique := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            taken.add(unique)
        names.append(unique)
    return names


def clean_name(name: str) -> str:
    """On one line. Spaces inside stay as they are, so that the name can be typed as the file has it."""
    if name.isprintable():
        return name[:_LONGEST_NAME].strip()
    return re.sub(r"\s*[\x00-\x1f\x7f]+\s*", " ", name[:_LONGEST_NAME].replace("\u00a0", " ")).strip()


def _names(header: Header, width: int) -> tuple[list[str], int | None]:
    """The names, and the row of groups that completes them if there is one."""
    if header.names is None:
        return [""] * width, None
    row = header.above[header.names]
    row = [re.sub(r"^#\s+(?!of )", "", row[0]), *row[1:]]
    names = [clean_name(cell) for cell in _padded(row, width)]
    groups = _padded(header.above[header.names - 1], width) if header.names else []
    counts = Counter(names)
    if (
        filled(groups) < 2
        or header.units == header.names - 1
        or len(counts) - ("" in counts) == filled(names)
    ):
        return names, None
    # A merged cell, such as "Zone 1" above "Temp" and "Flow", has its text in its first column only.
    group = ""
    for place, name in enumerate(names):
        group = groups[place] or group
        if counts[name] > 1 or not name:
            names[place] = clean_name(f"{group} {name}" if name else groups[place])
    return names, header.names - 1


def _padded(row: Row, width: int) -> Row:
    return row[:width] + [""] * (width - len(row))


def _unit(cell: str) -> str | None:
    unit = clean_name(cell[1:-1] if cell[:1] + cell[-1:] in ("[]", "()") else cell)
    return None if unit.lower() in _NO_UNIT else unit


def _unit_in(name: str) -> str | None:
    found = _UNIT_IN_NAME.search(name) if name.endswith(("]", ")")) else None
    return _unit(found[1] or found[2]) if found else None
