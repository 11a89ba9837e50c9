"""An SSV's effect grade by grade."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from igate.screening.evidence.bands import Merit, ranges_of
from igate.screening.evidence.looks import Finding
from igate.screening.evidence.results import GradeEffect
from igate.screening.evidence.scores import normal_scores
from igate.screening.evidence.sensors import Sensors
from igate.screening.rows import Rows

_CLEAR = 0.01


def grade_effects(sensors: Sensors, column: int, found: Finding, merit: Merit) -> tuple[GradeEffect, ...]:
    rows, response = sensors.rows, found.response
    if rows.grades is None:
        return ()
    sizes = [len(members) for members in rows.grade_members]
    effects = [
        GradeEffect(str(grade), size, None, None)
        for grade, size in zip(rows.grades.categories, sizes, strict=True)
    ]
    scores = sensors.at([column], [found.lag])[0]
    whitened = response.whitened(response.centred(found.contrast.of(scores), ~np.isnan(scores)))
    values = rows.values(sensors.names[column], found.lag)
    for index, stratum in enumerate(response.strata):
        part, news = whitened[stratum.members], response.innovations[stratum.members]
        if part @ part < 1e-6:
            continue
        effect = float(np.clip(part @ news / np.sqrt((part @ part) * stratum.size), -1, 1))
        p = float(2 * ndtr(-abs(effect) * np.sqrt(stratum.size)))
        effects[stratum.grade] = replace(effects[stratum.grade], effect=effect, p=p)
        if p <= _CLEAR:
            effects[stratum.grade] = replace(
                effects[stratum.grade], **vars(ranges_of(values, response, [index], merit))
            )
    return tuple(effects)


def disagree(effects: Sequence[GradeEffect]) -> bool:
    """Whether the effects differ by more than chance, and by enough to matter."""
    measured = [(effect.effect, effect.rows) for effect in effects if effect.effect is not None]
    if len(measured) < 2:
        return False
    correlations, rows = np.array(measured).T
    z = np.arctanh(np.clip(correlations, -0.999, 0.999))
    spread = (rows - 3) @ (z - np.average(z, weights=rows - 3)) ** 2
    strongest = correlations[np.abs(correlations).argmax()]
    return bool(chdtrc(len(z) - 1, spread) < _CLEAR and (correlations / strongest).min() < 1 / 3)


def opposed(effects: Sequence[GradeEffect]) -> bool:
    return len({effect.effect > 0 for effect in effects if effect.effect and (effect.p or 0) <= _CLEAR}) > 1


def runs_apart(rows: Rows, values: np.ndarray | pd.Categorical) -> bool:
    """Whether the grades run an SSV at such different levels that no one band suits them all."""
    if rows.grades is None or isinstance(values, pd.Categorical):
        return False
    series = pd.Series(normal_scores(values[None])[0])
    return bool(series.groupby(rows.grades.codes).transform("mean").var() > 0.25 * series.var())


def set_by_grade(rows: Rows, name: str) -> bool:
    if rows.grades is None:
        return False
    values = rows.values(name)
    if isinstance(values, pd.Categorical):
        values = np.where(values.codes < 0, np.nan, values.codes)
    parts = (values[members] for members in rows.grade_members)
    return not any(np.fmin.reduce(part) < np.fmax.reduce(part) for part in parts)
