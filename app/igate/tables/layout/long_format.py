"""Rows of tag, time and value, turned into a column for each tag."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.errors import InputError
from igate.tables import limits
from igate.tables.cells import Cells, Grid, as_text, flags, is_text, sample, tally, without, written
from igate.tables.layout.header import cell_kind
from igate.tables.layout.headings import clean_name
from igate.tables.phrases import listed, plural, were
from igate.tables.values.clocks import second_pass
from igate.tables.values.typed import Typed

_ROLES = {
    "tag": r"(?:pi|item|data)?(?:tag|var|variable|sensor|signal|point|parameter|channel|metric|item|attribute"
    r"|analyte|property|messstelle|measurement)(?:name|id|path)?|name",
    "value": r"(?:var|tag|num|numeric|raw|measured|avg)?(?:value|val|reading|result)"
    r"|(?:mess)?wert|valeur|valor",
    "quality": r"(?:data|opc|tag)?(?:quality|status|validity|valid|flag|questionable)(?:code|flag)?"
    r"|qualität|q",
    "unit": r"(?:eng|engineering)?units?|uom|einheit",
}
_GOOD = re.compile(r"(?i)good(?!\w).*|good[A-Z].*|ok|valid|gut|normal")
_BAD = re.compile(r"(?i)bad.*|uncertain.*|questionable|invalid|suspect|error|schlecht")
_MOST_COLUMNS = 9


@dataclass(frozen=True)
class Roles:
    time: int
    tag: int
    value: int
    quality: int | None
    unit: int | None


def find_roles(grid: Grid, times: dict[int, Typed], asked: bool) -> Roles | None:
    """Which column is which, if the table is in long format or the user says that it is."""
    if not asked and not (times and 3 <= len(grid.names) <= _MOST_COLUMNS):
        return None
    keys = [re.sub(r"[\W_]", "", name).lower() for name in grid.names]
    free = [at for at in range(len(keys)) if at not in times]
    named = {role: [at for at in free if re.fullmatch(words, keys[at])] for role, words in _ROLES.items()}
    free = [at for at in free if at not in named["quality"] + named["unit"]]
    numeric = [at for at in free if _holds_numbers(grid.columns[at])]
    tags = sorted(named["tag"], key=lambda at: at in numeric)
    values = named["value"] or [at for at in numeric if at not in tags[:1]]
    words = [at for at in free if at not in numeric and at not in values]
    # Time, machine and yield is an ordinary table. So the names must say tag or value, or be absent.
    other_numbers = [
        at for at in numeric if at not in values[:1] + tags[:1] and not re.search("time|id$|index", keys[at])
    ]
    sure = (tags and named["value"] and not other_numbers) or (
        len(free) == 2 and (tags or named["value"] or grid.source.header_row == 0)
    )
    tags = tags or words
    if times and tags and values and (asked or (sure and _repeats(grid.columns[tags[0]]))):
        quality, unit = (next(iter(named[role]), None) for role in ("quality", "unit"))
        return Roles(min(times), tags[0], values[0], quality, unit)
    if asked:
        raise InputError("A table in long format needs a column of times, one of tags and one of values.")
    return None


def widen(grid: Grid, roles: Roles, times: Typed) -> Typed:
    """Rewrite the grid with the time first and then the tags, and return its times."""
    tag_cells = as_text(grid.columns[roles.tag])
    usable = ~np.isnat(times.values) & flags(tag_cells.is_valid())
    if not usable.all():
        grid.notes.append(f"{were(int((~usable).sum()), 'row')} skipped for lack of a time or a tag.")
    rows = np.flatnonzero(usable)
    if not len(rows):
        raise InputError("No row has both a time and a tag.")
    coded = tag_cells.take(rows).combine_chunks().dictionary_encode()
    tags, tag_of = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    limits.check_shape(1, len(tags), "With a column for each tag, the table")
    instants, row_of, repeated = _wide_rows(times.values[rows], tag_of)
    limits.check_shape(len(instants), len(tags), "With a column for each tag, the table")
    values = _trusted_values(grid, roles).take(rows).combine_chunks()
    source = np.full((len(tags), len(instants)), -1, np.int32)
    source[tag_of, row_of] = np.arange(len(rows))
    units = _units(grid, roles, rows, tag_of, len(tags))
    _note(grid, roles, len(rows), len(tags), repeated, filled=len(rows) / source.size)
    columns = [pa.chunked_array([values.take(pa.array(places, mask=places < 0))]) for places in source]
    grid.names = [grid.names[roles.time], *map(clean_name, tags)]
    grid.units = [None, *units]
    grid.columns = [pa.chunked_array([instants]), *columns]
    grid.source = replace(grid.source, layout="long")
    return replace(times, values=instants, unread={})


def _holds_numbers(cells: Cells) -> bool:
    kinds = [cell_kind(written(cell)) for cell in sample(cells)]
    return kinds.count("number") >= max(1, kinds.count("word"))


def _repeats(tags: Cells) -> bool:
    return bool(pc.count_distinct(tags).as_py() <= len(tags) / 2)


def _wide_rows(times: np.ndarray, tag_of: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The wide table's times, each reading's row in it, and how many readings repeat a tag and a time.

    Such a repeat gets a row of its own, so that no reading is lost.
    """
    instants, instant_of = np.unique(times, return_inverse=True)
    cell = instant_of * (int(tag_of.max()) + 1) + tag_of
    order = np.argsort(cell, kind="stable")
    places = np.arange(len(cell))
    turn = np.empty_like(places)
    turn[order] = places - np.maximum.accumulate(np.where(np.diff(cell[order], prepend=-1) != 0, places, 0))
    if not turn.any():
        return instants, instant_of, 0
    # An hour that comes twice at a clock change is laid out as it happened: one pass, then the other.
    sort_time = times.copy()
    for tag in np.unique(tag_of[turn > 0]):
        own = np.flatnonzero(tag_of == tag)
        again = own[second_pass(times[own])]
        sort_time[again] = times[again].astype("M8[h]") + np.timedelta64(3_599_999_999, "us")
        turn[again] = 1
    keys = np.column_stack([sort_time.view(np.int64), instant_of, turn])
    distinct, row_of = np.unique(keys, axis=0, return_inverse=True)
    return instants[distinct[:, 1]], row_of.ravel(), int(np.count_nonzero(turn))


def _trusted_values(grid: Grid, roles: Roles) -> Cells:
    values = grid.columns[roles.value]
    if roles.quality is None:
        return values
    name, marks = grid.names[roles.quality], as_text(grid.columns[roles.quality])
    counts = tally(marks)
    bad = _bad_flags(list(counts), name.lower(), mostly_unflagged=2 * marks.null_count > len(marks))
    if not bad:
        return values
    grid.notes.append(
        f"{were(sum(map(counts.__getitem__, bad)), 'reading')} made missing, as “{name}” is {listed(bad)}."
    )
    return without(values, pc.is_in(marks, pa.array(bad)))


def _bad_flags(found: list[str], name: str, mostly_unflagged: bool) -> list[str]:
    """`found` has the most frequent flag first, which is the good one where no convention applies."""
    if any(_GOOD.fullmatch(flag) or _BAD.fullmatch(flag) for flag in found):
        return [flag for flag in found if not _GOOD.fullmatch(flag)]
    if "192" in found:  # In OPC, 192 and up are good.
        return [flag for flag in found if not (flag.isdecimal() and 192 <= int(flag[:9]) < 256)]
    if name.startswith(("valid", "questionable")) and {flag.lower() for flag in found} <= {
        "0",
        "1",
        "true",
        "false",
    }:
        good = ("1", "true") if name.startswith("valid") else ("0", "false")
        return [flag for flag in found if flag.lower() not in good]
    return found if mostly_unflagged else found[1:]


def _units(grid: Grid, roles: Roles, rows: np.ndarray, tag_of: np.ndarray, count: int) -> list[str | None]:
    if roles.unit is None or not is_text(grid.columns[roles.unit]):
        return [grid.units[roles.value]] * count
    pairs = pa.table({"tag": tag_of, "unit": grid.columns[roles.unit].take(rows)}).drop_null()
    found = pairs.group_by("tag").aggregate([("unit", "distinct")]).to_pydict()
    units = dict(zip(found["tag"], map(sorted, found["unit_distinct"]), strict=True))
    if mixed := [" and ".join(names) for names in units.values() if len(names) > 1]:
        grid.notes.append(
            f"{plural(len(mixed), 'tag')} with more than one unit, such as {mixed[0]}: not converted."
        )
    return [" or ".join(units.get(tag, ())) or None for tag in range(count)]


def _note(grid: Grid, roles: Roles, readings: int, tags: int, repeated: int, filled: float) -> None:
    tag, value = grid.names[roles.tag], grid.names[roles.value]
    grid.notes.append(
        f"The table is in long format: {plural(readings, 'reading')} of “{value}” became "
        f"{plural(tags, 'column')}, one for each “{tag}”."
    )
    if unused := [name for at, name in enumerate(grid.names) if at not in vars(roles).values()]:
        grid.notes.append(f"Left out, with no place among the tags: {listed(unused)}.")
    if repeated:
        grid.notes.append(
            f"{were(repeated, 'reading')} given a new row, as the tag already had one at that time."
        )
    if filled < 0.5:
        grid.notes.append(
            "The tags were read at different times, so most cells are empty. "
            "Joining this table to the lab results by time averages each tag over a window."
        )
