"""The whole test: from screening rows to the evidence for each SSV."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from igate.progress import Progress, part, silent
from igate.screening.evidence import duplicates, reasons
from igate.screening.evidence.blocks import in_blocks, own_threads_only
from igate.screening.evidence.cycles import Calendar
from igate.screening.evidence.findings import find
from igate.screening.evidence.grades import set_by_grade
from igate.screening.evidence.labels import Labeller
from igate.screening.evidence.looks import Finding
from igate.screening.evidence.response import Response
from igate.screening.evidence.results import Evidence
from igate.screening.evidence.sensors import Sensors
from igate.screening.rows import Rows

_RAW_SHARE = 0.6
"""Of the error rate, for an on-target goal. The rest goes to the distance from the aim."""


def weigh(
    rows: Rows, names: Sequence[str], max_lag: int = 0, progress: Progress = silent
) -> dict[str, Evidence]:
    """The evidence for each SSV. It reads no target but those of `rows`, and needs no seed."""
    by_grade = Evidence("untested", reasons.SET_BY_GRADE)
    untested = {name: by_grade for name in names if set_by_grade(rows, name)}
    tested = sorted(set(names) - set(untested))
    if not tested:
        return untested
    with own_threads_only():
        sensors = Sensors(rows, tested, max_lag, part(progress, 0, 0.25))
        calendar = Calendar(rows, sensors.common())
        response = Response.of(rows.target, rows, calendar)
        if not response.strata:
            return dict.fromkeys(names, Evidence("untested", reasons.SMALL_GRADES))
        findings = _findings(sensors, response, calendar, part(progress, 0.25, 0.8))
        label = Labeller(sensors, response, findings).label
        blocks = in_blocks(label, np.arange(len(tested)), len(rows), part(progress, 0.8, 1), "Finding bands")
        evidence = _grouped(sensors, [item for block in blocks for item in block])
    return untested | dict(zip(tested, evidence, strict=True))


def _findings(sensors: Sensors, response: Response, calendar: Calendar, progress: Progress) -> list[Finding]:
    rows = sensors.rows
    if rows.aim is not None and rows.target.min() < rows.aim < rows.target.max():
        distance = Response.of(rows.score, rows, calendar)
        if distance.strata:
            raw = find(sensors, response, calendar, part(progress, 0, 0.5))
            return list(map(_either, raw, find(sensors, distance, calendar, part(progress, 0.5, 1))))
    return find(sensors, response, calendar, progress)


def _either(raw: Finding, distance: Finding) -> Finding:
    """Where the raw target shows the effect too, it describes it: it tells too high from too low."""
    raw, distance = raw.paying(_RAW_SHARE), distance.paying(1 - _RAW_SHARE)
    if raw.log_p <= distance.log_p:
        return raw
    return (
        replace(raw, log_p=distance.log_p)
        if raw.log_p < np.log(0.001)
        else replace(distance, by_distance=True)
    )


def _grouped(sensors: Sensors, evidence: list[Evidence]) -> list[Evidence]:
    # Rounded, so that the last bits of a sum don't choose between two copies of one sensor.
    ranking = sorted(range(len(evidence)), key=lambda column: -round(evidence[column].strength, 3))
    for column, leader in duplicates.groups(sensors, ranking).items():
        evidence[column] = replace(evidence[column], group=sensors.names[leader])
    return evidence
