"""Other ways to an operating window. Each learns from the screening rows and gives a series of rules.

A rule is a mask over all rows, the screening rows first. The series runs from narrow to wide.
"""

import warnings

import numpy as np
import pandas as pd

from igate.screening.results import Screening


def classic_bands(sensors: pd.DataFrame, screening: Screening) -> list[np.ndarray]:
    """Inside all good bands of the highest counts, then inside any of them."""
    retained = sorted((s for s in screening.ssvs if s.retained and s.good_band), key=lambda s: -s.count)
    bands = [sensors[suspect.name].between(*suspect.good_band).to_numpy() for suspect in retained]
    return [*np.logical_and.accumulate(bands[:4])[::-1], *np.logical_or.accumulate(bands)] if bands else []


def tree(sensors: pd.DataFrame, score: np.ndarray) -> list[np.ndarray]:
    """The best leaves of a tree of depth 3. A leaf holds at least 5% of the rows, as PRIM's boxes do."""
    from sklearn.tree import DecisionTreeRegressor

    model = DecisionTreeRegressor(max_depth=3, min_samples_leaf=0.05, random_state=0)
    predicted = model.fit(sensors[: len(score)], score).predict(sensors)
    return [predicted >= value for value in np.unique(predicted)[::-1]]


def prim(sensors: pd.DataFrame, score: np.ndarray) -> list[np.ndarray]:
    """The boxes of PRIM's peeling trajectory. It can't read gaps, so they get the median."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from ema_workbench.analysis import RuleInductionType
        from ema_workbench.analysis.prim import Prim

        filled = sensors.fillna(sensors[: len(score)].median())
        rows = filled[: len(score)]
        # Its diagnostics take the target for a probability. Peeling is the same on any scale.
        scaled = (score - score.min()) / np.ptp(score)
        box = Prim(rows, scaled, threshold=scaled.mean(), mode=RuleInductionType.REGRESSION).find_box()
    rules = []
    for limits in box.box_lims[::-1]:
        # An end that was never peeled is open, also for held-out values beyond those seen.
        low = limits.iloc[0].astype(float).where(lambda end: end > rows.min()[end.index], -np.inf)
        high = limits.iloc[1].astype(float).where(lambda end: end < rows.max()[end.index], np.inf)
        rules.append(((filled[low.index] >= low) & (filled[low.index] <= high)).all(axis=1).to_numpy())
    return rules


def gain_at(rules: list[np.ndarray], better: np.ndarray, coverage: float) -> float:
    """The held-out gain at exactly this held-out coverage, by mixing the two rules on either side of it."""
    masks = sorted((rule[-len(better) :] for rule in rules), key=np.sum)
    shares = [0, *(mask.mean() for mask in masks), 1]
    totals = [0, *(better @ mask / len(better) for mask in masks), 0]
    return float(np.interp(coverage, shares, totals) / coverage)


def gain_as_chosen(rules: list[np.ndarray], better: np.ndarray, coverage: float) -> float:
    """The held-out gain of the narrowest rule with this screening coverage. 0 if it covers no row."""
    wide = [rule for rule in rules if rule[: -len(better)].mean() >= coverage]
    mask = min(wide, key=lambda rule: rule[: -len(better)].sum())[-len(better) :] if wide else None
    return float(better[mask].mean()) if mask is not None and mask.any() else 0.0
