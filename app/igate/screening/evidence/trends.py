"""What a test that ignores time would say."""

import numpy as np
from scipy.special import chdtrc

from igate.screening.evidence.contrasts import line, square
from igate.screening.evidence.response import Response
from igate.screening.evidence.sensors import Sensors


def naive_p(sensors: Sensors, columns: np.ndarray, response: Response) -> np.ndarray:
    """A χ² test of a line and a parabola, or of a category's levels, with the rows taken as independent."""
    values = sensors.at(columns)
    known = ~np.isnan(values)
    target = response.ignoring_time.innovations
    lines, squares = (response.centred(shape(values), known) for shape in (line, square))
    energy = np.maximum(np.vecdot(lines, lines), 1e-6)
    squares -= (np.vecdot(squares, lines) / energy)[:, None] * lines
    statistic = np.vecdot(lines, target) ** 2 / energy
    statistic += np.vecdot(squares, target) ** 2 / np.maximum(np.vecdot(squares, squares), 1e-3 * energy)
    p = chdtrc(2, statistic.astype(np.float64))
    for row in np.flatnonzero(sensors.categorical[columns]):
        p[row] = _levels_p(values[row, known[row]].astype(np.intp), target[known[row]])
    return p


def drifts(sensors: Sensors, column: int) -> bool:
    """Whether neighbouring rows are alike. If they aren't, shared drift explains nothing."""
    values = sensors.at([column])[0]
    values = values[~np.isnan(values)]
    if len(values) < 3:
        return False
    if sensors.categorical[column]:
        by_chance = np.sum((np.bincount(values.astype(np.intp)) / len(values)) ** 2)
        likeness = (np.mean(values[1:] == values[:-1]) - by_chance) / max(1 - by_chance, 1e-9)
    else:
        values -= values.mean()
        likeness = values[1:] @ values[:-1] / max(values @ values, 1e-9)
    return bool(likeness > max(0.1, 3 / np.sqrt(len(values))))


def shares_cycle(sensors: Sensors, column: int, response: Response) -> str | None:
    """The name of a cycle of the target that accounts for a good part of the SSV, too."""
    if not response.cycles:
        return None
    values = line(sensors.at([column])[0]).astype(np.float64)
    for cycle in response.cycles:
        if cycle.fitted(values).var() > (0.05 + 2 * cycle.freedom / len(values)) * values.var():
            return cycle.name
    return None


def _levels_p(codes: np.ndarray, target: np.ndarray) -> float:
    counts = np.bincount(codes)
    if np.count_nonzero(counts) < 2:
        return 1.0
    sums = np.bincount(codes, target - target.mean())
    return float(chdtrc(np.count_nonzero(counts) - 1, np.sum(sums**2 / np.maximum(counts, 1))))
