"""Test every SSV against one target: once as it is, and again with the surest effects taken out of it."""

from dataclasses import replace

import numpy as np

from igate.progress import Progress, part, silent
from igate.screening.evidence.contrasts import among, commonest, line, square
from igate.screening.evidence.cycles import Calendar, keeps_to
from igate.screening.evidence.looks import Finding, look
from igate.screening.evidence.outcomes import tracks_target
from igate.screening.evidence.response import Response
from igate.screening.evidence.sensors import FEW_VALUES, Sensors

_SURE = 0.01
"""The chance that any SSV at all is wrongly taken for sure."""
_FIRST_SHARE = 0.15
_RELATED = np.log(1e-4)
_MAX_TAKEN_OUT, _LEVELS_TAKEN_OUT = 24, 8
_WORTH_IT, _WORTH_IT_IF_RARE = 0.9, 0.6
"""The most noise that may be left for a second look. Additive effects fit a rare target poorly."""


def find(sensors: Sensors, response: Response, calendar: Calendar, progress: Progress) -> list[Finding]:
    """A finding for each SSV."""
    schedules = _schedules(sensors, response, calendar)
    first = look(sensors, range(len(sensors)), response, schedules, part(progress, 0, 0.5))
    sure = {column: found for column, found in first.items() if found.log_p <= np.log(_SURE / len(sensors))}
    for column, found in sure.items():
        scores = sensors.at([column], [found.lag])[0]
        if tracks_target(scores, sensors.categorical[column], response, sensors.rows):
            sure[column] = first[column] = replace(found, probable_outcome=True)
    explained, left = _explained(sensors, sure, response) if len(sure) < len(first) else (None, 1)
    if explained is not None and left < (_WORTH_IT_IF_RARE if response.rare else _WORTH_IT):
        # With most of the noise still there, an SSV that showed nothing at all will show nothing again.
        rest = [c for c in first if c not in sure and (left < 0.7 or first[c].log_p < 0)]
        second = look(
            sensors, rest, response.refitted(response.scores - explained), schedules, part(progress, 0.5, 1)
        )
        hopeful = [c for c in rest if min(first[c].log_p, second[c].log_p) < np.log(0.05)]
        # Taking an effect out could hide, or invent, a link for an SSV that moves with it.
        relation = look(sensors, hopeful, response.refitted(explained), schedules, silent)
        for column in rest:
            if column not in relation or relation[column].log_p > _RELATED:
                both = first[column].paying(_FIRST_SHARE), second[column].paying(1 - _FIRST_SHARE)
                first[column] = min(both, key=lambda found: found.log_p)
    return [first[column] for column in range(len(sensors))]


def _schedules(sensors: Sensors, response: Response, calendar: Calendar) -> np.ndarray:
    """A mask of the SSVs that are set by the clock or take turns."""
    cycles = list(dict.fromkeys([*calendar.natural, *response.cycles]))
    schedules = np.zeros(len(sensors), bool)
    few_valued = np.flatnonzero(sensors.categorical | (sensors.distinct <= FEW_VALUES)).tolist()
    for column in few_valued if cycles else ():
        values = sensors.rows.values(sensors.names[column])
        schedules[column] = keeps_to(
            cycles, sensors.at([column])[0] if sensors.categorical[column] else values
        )
    return schedules


def _explained(
    sensors: Sensors, sure: dict[int, Finding], response: Response
) -> tuple[np.ndarray | None, float]:
    """The sure effects together, by generalised least squares. With the share of the noise that is left."""
    causes = [column for column, found in sure.items() if not found.probable_outcome]
    causes.sort(key=lambda column: sure[column].log_p)
    terms = [
        term for column in causes[:_MAX_TAKEN_OUT] for term in _terms(sensors, column, sure[column], response)
    ]
    if not terms:
        return None, 1.0
    basis = np.stack(terms)
    whitened = (
        np.stack([response.news(term) for term in basis]) if response.cycles else response.whitened(basis)
    )
    explained, left = np.zeros(len(response.scores)), 0.0
    for stratum, scale in zip(response.strata, response.scales, strict=True):
        used = slice(stratum.size // 15)
        design, news = whitened[used, stratum.members], response.innovations[stratum.members]
        slopes = np.linalg.lstsq((design @ design.T).astype(np.float64), design @ news, rcond=1e-5)[0]
        explained[stratum.members] = scale * slopes.astype(np.float32) @ basis[used, stratum.members]
        left += (stratum.size - slopes @ (design @ news)) / (1 - len(design) / stratum.size)
    return explained, left / response.size


def _terms(sensors: Sensors, column: int, found: Finding, response: Response) -> list[np.ndarray]:
    values = sensors.at([column], [found.lag])[0]
    if sensors.categorical[column]:
        shapes = [among(level).of for level in commonest(values, _LEVELS_TAKEN_OUT)]
    else:
        shapes = [line, square]
    known = ~np.isnan(values)
    return [response.centred(shape(values), known) for shape in dict.fromkeys([found.contrast.of, *shapes])]
