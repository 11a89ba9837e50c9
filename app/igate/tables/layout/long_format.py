"""Rows of tag, time and value, turned into a column for each tag."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from igate.errors import InputError
from igate.tables import limits
from igate.tables.cells import Cells, Grid, as_text, flags, is_text, tally, without
from igate.tables.layout.headings import clean_name
from igate.tables.layout.quality import bad_flags
from igate.tables.layout.roles import Roles, is_bookkeeping, numbered_levels, numbered_pairs
from igate.tables.phrases import listed, plural, were
from igate.tables.values.clocks import second_pass
from igate.tables.values.typed import Typed


def widen(grid: Grid, roles: Roles, times: Typed) -> Typed:
    """Rewrite the grid as the time, what describes each sample, and the tags. Returns its times."""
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
    others = [
        at
        for at in range(len(grid.names))
        if at not in (roles.time, roles.tag, roles.value, roles.unit, *roles.qualities)
    ]
    sample_of, kept = _samples(grid, others, rows, times.values[rows], tag_of)
    row_of, repeated = _wide_rows(times.values[rows], sample_of, tag_of)
    reading_of = np.empty(row_of.max() + 1, int)
    reading_of[row_of] = rows
    limits.check_shape(len(reading_of), len(tags), "With a column for each tag, the table")
    values = _trusted_values(grid, roles).take(rows).combine_chunks()
    source = np.full((len(tags), len(reading_of)), -1, np.int32)
    source[tag_of, row_of] = np.arange(len(rows))
    units = _units(grid, roles, rows, tag_of, len(tags))
    unused = [grid.names[at] for at in others if at not in kept]
    _note(grid, roles, len(rows), len(tags), unused, repeated, filled=len(rows) / source.size)
    columns = [pa.chunked_array([values.take(pa.array(places, mask=places < 0))]) for places in source]
    instants = times.values[reading_of]
    grid.keep_columns([roles.time, *kept])
    grid.names += map(clean_name, tags)
    grid.units += units
    grid.columns = [
        pa.chunked_array([instants]),
        *(cells.take(reading_of) for cells in grid.columns[1:]),
        *columns,
    ]
    grid.source = replace(grid.source, layout="long")
    return replace(times, values=instants, unread={})


def _samples(
    grid: Grid, others: list[int], rows: np.ndarray, times: np.ndarray, tag_of: np.ndarray
) -> tuple[np.ndarray, list[int]]:
    """A number for each reading's sample, in time order, and the columns that describe the samples.

    Such a column, as the batch is, is the same for all the tags of a time, or tells their repeats apart.
    """
    sample_of = np.unique(times, return_inverse=True)[1]
    kept: list[int] = []
    for at in others:
        if is_bookkeeping(grid.names[at]):
            continue
        level_of = numbered_levels(grid.columns[at].take(rows))
        if numbered_pairs(tag_of, level_of).max() == tag_of.max():
            continue  # It describes the tag.
        finer = numbered_pairs(sample_of, level_of)
        same = finer.max() == sample_of.max()
        if 4 * finer.max() < 3 * len(rows) and (
            same or numbered_pairs(finer, tag_of).max() > numbered_pairs(sample_of, tag_of).max()
        ):
            sample_of = finer
            kept.append(at)
    return sample_of, kept


def _wide_rows(times: np.ndarray, sample_of: np.ndarray, tag_of: np.ndarray) -> tuple[np.ndarray, int]:
    """Each reading's row in the wide table, and how many readings repeat a tag and a sample.

    Such a repeat gets a row of its own, so that no reading is lost.
    """
    cell = sample_of * (int(tag_of.max()) + 1) + tag_of
    order = np.argsort(cell, kind="stable")
    places = np.arange(len(cell))
    turn = np.empty_like(places)
    turn[order] = places - np.maximum.accumulate(np.where(np.diff(cell[order], prepend=-1) != 0, places, 0))
    if not turn.any():
        return sample_of, 0
    # An hour that comes twice at a clock change is laid out as it happened: one pass, then the other.
    sort_time = times.copy()
    for tag in np.unique(tag_of[turn > 0]):
        own = np.flatnonzero(tag_of == tag)
        again = own[second_pass(times[own])]
        sort_time[again] = times[again].astype("M8[h]") + np.timedelta64(3_599_999_999, "us")
        turn[again] = 1
    keys = np.column_stack([sort_time.view(np.int64), sample_of, turn])
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel(), int(np.count_nonzero(turn))


def _trusted_values(grid: Grid, roles: Roles) -> Cells:
    values = grid.columns[roles.value]
    for at in roles.qualities:
        name, marks = grid.names[at], as_text(grid.columns[at])
        counts = tally(marks)
        if bad := bad_flags(list(counts), name.lower(), mostly_unflagged=2 * marks.null_count > len(marks)):
            readings = were(sum(map(counts.__getitem__, bad)), "reading")
            grid.notes.append(f"{readings} made missing, as “{name}” is {listed(bad)}.")
            values = without(values, pc.is_in(marks, pa.array(bad)))
        else:
            grid.notes.append(f"“{name}” marks no reading as untrustworthy, and is left out.")
    return values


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


def _note(
    grid: Grid, roles: Roles, readings: int, tags: int, unused: list[str], repeated: int, filled: float
) -> None:
    tag, value = grid.names[roles.tag], grid.names[roles.value]
    grid.notes.append(
        f"The table is in long format: {plural(readings, 'reading')} of “{value}” became "
        f"{plural(tags, 'column')}, one for each “{tag}”."
    )
    if unused:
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
