"""Which readings belong to each sample."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import match_name, quoted
from igate.tables.cells import written
from igate.tables.joining.options import JoinOptions, duration, duration_name
from igate.tables.table import Column, Receipt, Table
from igate.tables.values.clocks import second_pass, to_utc

_TICK = np.timedelta64(1, "us")


@dataclass(frozen=True)
class Windows:
    """Sample i has the readings `order[starts[i]:ends[i]]`."""

    order: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@dataclass
class Pairing:
    """The columns that the two tables are joined on: each pair is (of the samples, of the readings)."""

    keys: tuple[Column, Column] | None
    times: tuple[Column, Column] | None
    notes: list[str] = field(default_factory=list)


def pair_columns(samples: Receipt, readings: Receipt, options: JoinOptions) -> Pairing:
    keys = times = None
    if options.key:
        keys = (
            _column(samples, options.key, "column of the samples"),
            _column(readings, options.readings_key or options.key, "column of the readings"),
        )
    if options.by_time:
        times = _time(samples, options.time, "samples"), _time(readings, options.readings_time, "readings")
    return Pairing(keys, times)


def find_windows(samples: Table, readings: Table, pairing: Pairing, options: JoinOptions) -> Windows:
    sample_keys, reading_keys = np.zeros(len(samples.frame), int), np.zeros(len(readings.frame), int)
    if pairing.keys:
        own, other = pairing.keys
        sample_keys, reading_keys = _key_codes(samples.frame[own.name], readings.frame[other.name])
        pairing.notes.append(f"Each sample has the readings whose “{other.name}” is its “{own.name}”.")
    lows, highs, places = sample_keys, sample_keys, reading_keys
    if pairing.times:
        first, last, times = _time_limits(
            samples, readings, pairing.times, options, sample_keys, pairing.notes
        )
        sample_keys = np.where(np.isnat(last), -1, sample_keys)
        reading_keys = np.where(np.isnat(times), -1, reading_keys)
        # Ranks in place of times let one whole number sort by key and then by time.
        instants, ranks = np.unique(times, return_inverse=True)
        step = len(instants) + 1
        lows = sample_keys * step + np.searchsorted(instants, first, "left")
        highs = sample_keys * step + np.searchsorted(instants, last, "right") - 1
        places = reading_keys * step + ranks
    usable = np.flatnonzero(reading_keys >= 0)
    order = usable[np.argsort(places[usable], kind="stable")]
    starts, ends = (
        np.searchsorted(places[order], lows, "left"),
        np.searchsorted(places[order], highs, "right"),
    )
    return Windows(order, np.where(sample_keys < 0, 0, starts), np.where(sample_keys < 0, 0, ends))


def _column(receipt: Receipt, name: str, what: str) -> Column:
    columns = {column.name: column for column in receipt.columns}
    return columns[match_name(name, columns, what)]


def _time(receipt: Receipt, name: str | None, whose: str) -> Column:
    if name:
        column = _column(receipt, name, f"column of the {whose}")
        if column.kind != "time":
            raise InputError(f"“{column.name}” of the {whose} doesn't hold dates or times.")
        return column
    times = [column for column in receipt.columns if column.kind == "time"]
    if not times:
        raise InputError(f"The {whose} have no column of dates or times. Join by a key, such as the batch.")
    if len(times) > 1:
        raise InputError(
            f"Say which is the time of the {whose}: {quoted((time.name for time in times), 'or')}."
        )
    return times[0]


def _key_codes(own: pd.Series, other: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """A number for each key, the same in both tables, and −1 for a missing key.

    Letter case is ignored, unless that would make two keys of one table the same. Beside a column of numbers,
    "007" is 7.
    """
    numeric = float in (own.dtype, other.dtype)
    coded = [pd.factorize(column) for column in (own, other)]
    texts = [[written(key) for key in keys.tolist()] for _, keys in coded]
    if numeric:
        texts = [[key.lstrip("0") or "0" if key.isdigit() else key for key in keys] for keys in texts]
    folded = [[key.casefold() for key in keys] for keys in texts]
    if all(len(set(loose)) == len(set(exact)) for loose, exact in zip(folded, texts, strict=True)):
        texts = folded
    shared, _ = pd.factorize(np.array(texts[0] + texts[1], object))
    own_codes, other_codes = np.split(shared, [len(texts[0])])
    return np.append(own_codes, -1)[coded[0][0]], np.append(other_codes, -1)[coded[1][0]]


def _time_limits(
    samples: Table,
    readings: Table,
    columns: tuple[Column, Column],
    options: JoinOptions,
    keys: np.ndarray,
    notes: list[str],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last moment of each sample's window, and the readings' times, all on one clock."""
    own, other = columns
    taken, read = samples.frame[own.name].to_numpy(), readings.frame[other.name].to_numpy()
    known = taken[~np.isnat(taken)]
    if len(known) > 1 and (known == known.astype("M8[D]")).all():
        notes.append(
            "The samples have dates but no time of day, so each counts as taken at the start of its day."
        )
    if own.clock or other.clock:
        taken, read = (
            to_utc(taken, own.clock, other.clock, late=False),
            to_utc(read, other.clock, own.clock, late=True),
        )
        if not (own.clock and other.clock):
            notes.append(
                "Only one table gives offsets from UTC. The other is taken to be on the same local clock."
            )
    elif (again := second_pass(read)).any():
        # A sample in a repeated hour may be from the first pass, so the second moves to the hour's end.
        read = np.where(again, read.astype("M8[h]") + np.timedelta64(1, "h"), read)
    delay = duration(options.delay, "The delay")
    window = duration(options.window, "The window") if options.window else _usual_step(taken, keys)
    ending = f"{duration_name(delay)} before it" if delay else "at its own time"
    chosen = "" if options.window else " (the usual time between samples)"
    notes.append(f"Each sample has the readings of the {duration_name(window)}{chosen} that end {ending}.")
    # A window leaves out its first moment, so that windows which touch share no reading.
    return taken - delay - max(window - _TICK, 0 * _TICK), taken - delay, read


def _usual_step(times: np.ndarray, keys: np.ndarray) -> np.timedelta64:
    order = np.lexsort((times, keys))
    steps = np.diff(times[order])[np.diff(keys[order]) == 0]
    steps = np.sort(steps[steps > np.timedelta64(0)])
    if not len(steps):
        raise InputError("Give a window, such as 1 h: the samples have too few times to suggest one.")
    return np.timedelta64(steps[(len(steps) - 1) // 2])
