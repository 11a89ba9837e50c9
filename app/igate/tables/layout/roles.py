"""Whether a table is in long format, and which of its columns hold the tags, the values and the flags."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from igate.errors import InputError
from igate.tables.cells import Cells, Grid, sample, written
from igate.tables.layout.header import cell_kind
from igate.tables.layout.quality import is_flag
from igate.tables.values.typed import Typed

_ROLES = {
    "tag": r"(?:pi|item|data)?(?:tag|var|variable|sensor|signal|point|parameter|channel|metric|attribute"
    r"|analyte|analysis|property|messstelle|measurement|repère|paramètre)(?:name|id|path)?",
    "label": r"(?:item|test|component|source)(?:name|id)?|name|path|id|key|kks|series",
    "value": r"(?:var|tag|num|numeric|raw|measured|avg|float)?(?:value|val|reading|result)"
    r"|(?:mess)?wert|valeur|valor|ergebnis|résultat",
    "quality": r"(?:data|opc|tag|is)?(?:quality|status|validity|valid|flag|questionable|good|integrity)"
    r"(?:code|flag)?|qualität|qualité|q",
    "unit": r"(?:eng|engineering)?units?(?:abbreviation)?|uom|einheit|unité",
}
_NO_MEASUREMENT = re.compile(r"^time|stamp|id$|index|quality|resolution|^vvalue|limit|^[lu]sl")
_SAMPLE = re.compile(r"(?:batch|lot|charge|sample|line)(?:id|n[or]|number)?")
_MOST_COLUMNS = 12


@dataclass(frozen=True)
class Roles:
    time: int
    tag: int
    value: int
    qualities: list[int]
    unit: int | None


def find_roles(grid: Grid, times: dict[int, Typed], asked: bool) -> Roles | None:
    """Which column is which, if the table is in long format or the user says that it is."""
    if not asked and not (times and 3 <= len(grid.names) <= _MOST_COLUMNS):
        return None
    keys = [re.sub(r"[\W_]", "", name).lower() for name in grid.names]
    free = [at for at in range(len(keys)) if at not in times]
    named = {role: [at for at in free if re.fullmatch(words, keys[at])] for role, words in _ROLES.items()}
    named["quality"] = [at for at in free if _holds_flags(grid, at, at in named["quality"])]
    free = [at for at in free if at not in named["quality"] + named["unit"]]
    numeric = [at for at in free if _holds_numbers(grid.columns[at])]
    tags = sorted(named["tag"] + named["label"], key=lambda at: at in numeric)
    values = named["value"] or [at for at in numeric if at not in tags[:1]]
    other_numbers = [
        at
        for at in numeric
        if at not in values[:1] + tags[:1]
        and not (_NO_MEASUREMENT.search(keys[at]) or _SAMPLE.fullmatch(keys[at]))
    ]
    # Time, machine and yield is an ordinary table. So the names must say tag or value, or be absent.
    likely = (tags and named["value"] and not other_numbers) or (
        len(free) == 2 and (tags or named["value"] or grid.source.header_row == 0)
    )
    tags = tags or [at for at in free if at not in numeric and at not in values]
    if times and tags and values:
        roles = Roles(min(times), tags[0], values[0], named["quality"], next(iter(named["unit"]), None))
        if asked or (likely and _repeats(grid.columns[roles.tag]) and _is_meant(grid, roles, named, times)):
            return roles
    if asked:
        raise InputError("A table in long format needs a column of times, one of tags and one of values.")
    return None


def is_bookkeeping(name: str) -> bool:
    """What a historian adds to its readings, such as a row's id or the time once more."""
    return bool(_NO_MEASUREMENT.search(name.lower()) and not _SAMPLE.match(name.lower()))


def _holds_numbers(cells: Cells) -> bool:
    kinds = [cell_kind(written(cell)) for cell in sample(cells)]
    return kinds.count("number") >= max(1, kinds.count("word"))


def _repeats(tags: Cells) -> bool:
    return bool(pc.count_distinct(tags).as_py() <= len(tags) / 2)


def _holds_flags(grid: Grid, at: int, named: bool) -> bool:
    """A column called Quality may as well be the measure of it."""
    examples = {written(cell) for cell in sample(grid.columns[at])}
    if named:
        return not any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", cell) for cell in examples)
    return grid.source.header_row == 0 and bool(examples) and all(map(is_flag, examples))


def _is_meant(grid: Grid, roles: Roles, named: dict[str, list[int]], times: dict[int, Typed]) -> bool:
    """“Name” may be the operator's, and “Result” a part's. Then the rows must be laid out as readings are."""
    if grid.source.header_row == 0:
        return True
    numeric = _holds_numbers(grid.columns[roles.value])
    is_value = roles.value in named["value"]
    is_result = bool(re.search("(?i)r[eé]sult|ergebnis", grid.names[roles.value]))
    if numeric and (
        roles.tag in named["tag"] or (roles.tag in named["label"] and is_value and not is_result)
    ):
        return True
    if roles.tag not in named["tag"] and not (
        numeric and is_value and (roles.tag in named["label"] or not is_result)
    ):
        return False
    instant_of = np.unique(times[roles.time].values, return_inverse=True)[1]
    readings = numbered_pairs(instant_of, numbered_levels(grid.columns[roles.tag])).max() + 1
    return bool(instant_of.max() < 0.75 * grid.rows and readings > 0.9 * grid.rows)


def numbered_levels(cells: Cells) -> np.ndarray:
    return np.asarray(cells.combine_chunks().dictionary_encode(null_encoding="encode").indices)


def numbered_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The different pairs, numbered from 0 in their order."""
    return np.unique(first.astype(np.int64) * (int(second.max()) + 1) + second, return_inverse=True)[1]
