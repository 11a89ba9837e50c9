"""The joined table: a row for each sample, with its own columns and then those of its readings."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from igate.progress import Progress, silent
from igate.tables import limits
from igate.tables.joining.matching import Matching, match
from igate.tables.joining.options import STATISTICS, JoinOptions
from igate.tables.joining.summaries import Summariser
from igate.tables.joining.windows import Pairing, find_windows, pair_columns
from igate.tables.layout.headings import unique_names
from igate.tables.phrases import listed
from igate.tables.receipts import describe
from igate.tables.table import Column, Receipt, Source, Table
from igate.tables.values.typed import Typed


@dataclass(frozen=True, eq=False)
class Joined(Table):
    matching: Matching

    def to_dict(self) -> dict[str, Any]:
        return self.receipt.to_dict() | {"matching": asdict(self.matching)}


def join(samples: Table, readings: Table, options: JoinOptions, progress: Progress = silent) -> Joined:
    """Every sample keeps its row. By time, none is given a reading from after it was taken."""
    pairing = pair_columns(samples.receipt, readings.receipt, options)
    wanted = _wanted_columns(samples, readings, pairing)
    width = len(samples.receipt.columns) + len(wanted) * len(options.statistics)
    limits.check_shape(len(samples.frame), width, "The joined table")
    windows = find_windows(samples, readings, pairing, options)
    matching = match(samples.frame, readings.frame, pairing, windows)
    added = list(_summaries(readings.frame, wanted, Summariser(windows), options, progress))

    asked = [*samples.frame.columns, *(name for name, _ in added)]
    names = unique_names(asked)[len(samples.frame.columns) :]
    frame = pd.DataFrame({name: typed.values for name, (_, typed) in zip(names, added, strict=True)})
    columns = tuple(describe(name, None, typed) for name, (_, typed) in zip(names, added, strict=True))
    notes = [*pairing.notes, *_method(wanted, options, matching), *matching.sentences()]
    if renamed := [name for name, (plain, _) in zip(names, added, strict=True) if name != plain]:
        notes.append(f"Names that the samples already have were numbered: {listed(renamed)}.")
    notes += [*_origin(samples, "samples"), *_origin(readings, "readings")]
    files = [table.receipt.source.name for table in (samples, readings)]
    source = Source(name=" + ".join(filter(None, files)) or None)
    receipt = Receipt(len(samples.frame), samples.receipt.columns + columns, tuple(notes), source)
    return Joined(pd.concat([samples.frame, frame], axis=1) if added else samples.frame, receipt, matching)


def _wanted_columns(samples: Table, readings: Table, pairing: Pairing) -> list[Column]:
    """The readings' times come along only where the samples have none, so that one column gives the order."""
    joined_on = {pair[1].name for pair in (pairing.keys, pairing.times) if pair}
    timed = any(column.kind == "time" for column in samples.receipt.columns)
    others = [column for column in readings.receipt.columns if column.name not in joined_on]
    if left_out := [column.name for column in others if timed and column.kind == "time"]:
        pairing.notes.append(f"Left out, as the samples have their own time: {listed(left_out)}.")
    return [column for column in others if column.name not in left_out]


def _summaries(
    frame: pd.DataFrame,
    columns: list[Column],
    summariser: Summariser,
    options: JoinOptions,
    progress: Progress,
) -> Iterator[tuple[str, Typed]]:
    statistics = [name for name in STATISTICS if name in options.statistics]
    for done, column in enumerate(columns):
        progress(done / len(columns), "Gathering each sample's readings")
        if column.kind == "number":
            found = summariser.numbers(frame[column.name].to_numpy(), statistics)
            for statistic, values in zip(statistics, found, strict=True):
                name = column.name if statistic == "mean" else f"{column.name} ({statistic})"
                yield name, Typed("number", values, unit=column.unit)
        else:
            last = summariser.last(frame[column.name])
            last = last.remove_unused_categories() if column.kind == "category" else last
            yield (
                column.name,
                Typed(column.kind, last.to_numpy() if column.kind == "time" else last, clock=column.clock),
            )
    progress(1, "Joined")


def _method(columns: list[Column], options: JoinOptions, matching: Matching) -> Iterator[str]:
    if matching.per_sample[-1] == 1:
        return
    if "mean" in options.statistics:
        yield "A number is the mean of the sample's readings, leaving out missing ones."
    if "spread" in options.statistics:
        yield "The spread is the standard deviation of the sample's readings."
    if labels := [column.name for column in columns if column.kind != "number"]:
        yield f"In {listed(labels)}, a sample has the last value of its readings."


def _origin(table: Table, role: str) -> Iterator[str]:
    source = table.receipt.source
    if source.name and source.sha256:
        yield f"The {role} are from “{source.name}” (SHA-256 {source.sha256[:12]}…)."
    yield from (f"{role.capitalize()}: {note}" for note in table.receipt.notes)
