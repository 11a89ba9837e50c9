"""Which character separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from igate.tables.cells import trimmed
from igate.tables.layout.header import Row, cell_kind, is_comment

_CANDIDATES = "\t;|, "
_DECLARED = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_ONE_NUMBER = re.compile(r"\s*-?[\d.]+(?:,\d+)?\s*")
_OPEN_CELL = re.compile(r'(?:^|[\t;|, ])"(?:[^"]|"")*$')
_OTHER_SEPARATOR = re.compile(r"[\t;|]|,\S")


def declared(line: str) -> str | None:
    """The separator that a first line such as "sep=;" names."""
    found = _DECLARED.fullmatch(line)
    return found[1] if found and found[1].isascii() and found[1] != '"' else None


def find_separator(lines: list[str]) -> str:
    """The candidate that gives rows of one length, with the most numbers and dates in them."""
    lines = [line for line in _records(lines) if line.strip()]
    plain = [line for line in lines if not is_comment([line])]
    lines = plain if len(plain) > 1 else lines[-20:]
    if len(lines) > 1 and "," not in lines[0] and all(map(_ONE_NUMBER.fullmatch, lines[1:])):
        return ";"  # One column, whose commas are decimal marks.
    judged = lines if len(lines) <= 20 else lines[:2] + lines[-18:]
    merits = {separator: _merit(judged, separator) for separator in _CANDIDATES}
    if {line.count("\t") for line in judged} == {max(1, judged[0].count("\t")) if judged else 1}:
        del merits[" "]  # Where tabs part every line alike, spaces belong to the cells.
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > 0 else ","


def split(lines: Iterable[str], separator: str) -> Iterator[tuple[Row, int]]:
    """Each row's trimmed cells, with the number of lines read so far."""
    if separator == " ":
        lines = (_single_spaced(line) for line in lines)
    reader = csv.reader(_quiet_comments(lines), delimiter=separator, skipinitialspace=True)
    for row in reader:
        yield trimmed(row), reader.line_num


def _records(lines: list[str]) -> Iterator[str]:
    """A quoted cell's line breaks become spaces, so that any line can be judged without those before it."""
    at = 0
    while at < len(lines):
        end = at
        if lines[at].count('"') % 2 and _OPEN_CELL.search(lines[at][-2000:]):
            closing = (later for later in range(at + 1, len(lines)) if lines[later].count('"') % 2)
            end = next(closing, at)
        yield " ".join(line.rstrip("\n") for line in lines[at : end + 1]) + "\n"
        at = end + 1


def _single_spaced(line: str) -> str:
    """A comment's mark is tied to its first word, so that "# from to" has two cells."""
    return re.sub(r"^(#+ *|%+ +)", "#\u00a0", line.replace("\t", " ").strip())


def _quiet_comments(lines: Iterable[str]) -> Iterator[str]:
    """A lone quote in a comment must not open a cell."""
    return (line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line for line in lines)


def _merit(lines: list[str], separator: str) -> float:
    lines = [line[:2000] if len(line) > 20_000 else line for line in lines]
    if sum(separator in line for line in lines) < len(lines) / 3:
        return 0
    try:
        rows = [row for row, _ in split(lines, separator)]
    except csv.Error:
        return 0
    # Lines that were cut short above have no length to compare.
    widths = Counter(min(len(row), 50) for row in rows if len(row) > 1)
    if not widths or widths.total() < len(rows) / 3:
        return 0
    cells = [cell for row in rows[-6:] for cell in row[:12] if cell] or [""]
    values = sum(cell_kind(cell) != "word" for cell in cells)
    unsplit = sum(cell_kind(cell) == "word" and bool(_OTHER_SEPARATOR.search(cell)) for cell in cells)
    merit = 1 + max(widths.values()) / len(rows) + (values - unsplit) / len(cells)
    if separator == " ":
        # Words have spaces too, so spaces need even rows and a clear lead.
        return merit - 0.2 if max(widths.values()) > len(rows) / 2 else 0
    return merit
