"""Good and bad ranges, or levels, read off the curve that fits all rows best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from igate.screening.evidence.binned import Binned
from igate.screening.evidence.response import Response
from igate.screening.evidence.results import Band, Shape

Merit = Callable[[np.ndarray], np.ndarray]
"""From the target's expected normal score to how good that is."""

_CUTS = np.array([0.01, 0.025, *np.linspace(0.05, 0.95, 19), 0.975, 0.99])
_VERTICES = np.linspace(-2.4, 2.4, 25)
# The χ² that each kind of curve must gain over a straight line, since there are many of them to pick from.
_PARABOLA, _STEP, _WINDOW = 3.0, 5.0, 10.0


@dataclass(frozen=True)
class Ranges:
    shape: Shape | None = None
    good_band: Band | None = None
    bad_band: Band | None = None
    other_bad_band: Band | None = None
    good_levels: tuple[str, ...] = ()
    bad_levels: tuple[str, ...] = ()


def ranges_of(
    values: np.ndarray | pd.Categorical, response: Response, strata: Sequence[int], merit: Merit
) -> Ranges:
    """From the rows of these strata."""
    if isinstance(values, pd.Categorical):
        return _levels(values, response, strata, merit)
    ordered = np.sort(np.concatenate([values[response.strata[index].members] for index in strata]))
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    edges = _edges(ordered)
    if len(edges) < 3:
        return Ranges()
    lows, highs = ordered[edges[:-1]], ordered[edges[1:] - 1]
    codes = np.isnan(values) * np.uint8(len(lows))
    for low in lows[1:]:
        codes += (values >= low).view(np.uint8)
    binned = Binned.of(codes, len(lows), response, strata)
    curve, shape = _best_curve(binned, ndtri((edges[1:] + edges[:-1]) / 2 / len(ordered)))
    runs = _good_and_bad(merit(curve), binned.counts)
    bands = ((float(lows[first]), float(highs[last])) for first, last in runs)
    return Ranges(shape, next(bands, None), next(bands, None), next(bands, None))


def _edges(ordered: np.ndarray) -> np.ndarray:
    """Where the bins start, and the last one ends. Equal values stay together."""
    count = len(ordered)
    if not count:
        return np.zeros(1, int)
    wanted = (_CUTS * count).astype(int)
    below, above = (np.searchsorted(ordered, ordered[wanted], side) for side in ("left", "right"))
    tied = above - below > count / 20
    cuts = np.unique(np.concatenate([below, above[tied]]))
    cuts = cuts[(cuts > 0) & (cuts < count)]
    roomy = cuts[(cuts >= 5) & (cuts <= count - 5)]
    return np.concatenate([[0], roomy if len(roomy) else cuts, [count]])


def _best_curve(binned: Binned, scores: np.ndarray) -> tuple[np.ndarray, Shape]:
    """The target's expected score in each bin: on a line, a parabola, a step or a window."""
    places = np.arange(len(scores))
    starts, ends = np.triu_indices(len(scores), 1)
    starts, ends = starts[starts > 0, None], ends[starts > 0, None]
    families = (
        (scores[None], 0.0),
        ((scores - _VERTICES[:, None]) ** 2, _PARABOLA),
        (places >= places[1:, None], _STEP),
        ((places >= starts) & (places < ends), _WINDOW),
    )
    curves = np.vstack([family for family, _ in families])
    penalties = np.concatenate([np.full(len(family), penalty) for family, penalty in families])
    slopes, errors = binned.fit(curves)
    best = int(np.argmax((slopes / errors) ** 2 - penalties))
    curve = slopes[best] * (curves[best] - np.average(curves[best], weights=binned.counts))
    return curve, _shape(curve, penalties[best] == _STEP)


def _shape(curve: np.ndarray, step: bool) -> Shape:
    """A turn counts if the curve comes back by a fifth of its range."""
    margin = np.ptp(curve) / 5
    if curve.max() - max(curve[0], curve[-1]) > margin:
        return "peak"
    if min(curve[0], curve[-1]) - curve.min() > margin:
        return "dip"
    if step:
        return "step-up" if curve[-1] > curve[0] else "step-down"
    return "rising" if curve[-1] > curve[0] else "falling"


def _good_and_bad(merits: np.ndarray, counts: np.ndarray) -> list[tuple[int, int]]:
    """Runs of bins: the best quarter of the rows, and the worst quarter on one or both sides of it."""
    if not np.ptp(merits):
        return []
    order = np.argsort(merits)
    low, high = merits[order[np.searchsorted(np.cumsum(counts[order]) / counts.sum(), [0.249, 0.751])]]
    good = (merits >= high) & (merits > merits.min())
    bad = (merits <= low) & ~good
    best = max(_runs(good), key=lambda run: _worth(run, merits, counts))
    worst = sorted(_runs(bad), key=lambda run: _worth(run, -merits, counts), reverse=True)
    others = [run for run in worst[1:] if (run < best) != (worst[0] < best)]
    return [best, worst[0], *others[:1]]


def _runs(mask: np.ndarray) -> list[tuple[int, int]]:
    changes = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return [(first, end - 1) for first, end in zip(changes[::2], changes[1::2], strict=True)]


def _worth(run: tuple[int, int], merits: np.ndarray, counts: np.ndarray) -> float:
    inside = slice(run[0], run[1] + 1)
    return float((merits[inside] - merits @ counts / counts.sum()) @ counts[inside])


def _levels(values: pd.Categorical, response: Response, strata: Sequence[int], merit: Merit) -> Ranges:
    """Bad levels are clearly below the average. The others are good, unless some stand clearly above them."""
    size = len(values.categories)
    used = np.flatnonzero(np.bincount(values.codes[values.codes >= 0], minlength=size))
    lookup = np.full(size + 1, len(used))
    lookup[used] = np.arange(len(used))
    binned = Binned.of(lookup[values.codes], len(used), response, strata)
    seen = np.flatnonzero(binned.counts)
    if len(seen) < 2:
        return Ranges()
    counts, names = binned.counts[seen], np.array(values.categories[used[seen]], object)
    slopes, errors = (figure * (1 - counts / counts.sum()) for figure in binned.fit(np.eye(len(used))[seen]))
    merits = merit(slopes)

    def leads(among: np.ndarray) -> np.ndarray:
        return (merits - np.average(merits[among], weights=counts[among])) / errors

    lead = leads(np.ones(len(seen), bool))
    bad = lead <= max(-2, lead.min())
    if bad.all():
        return Ranges("levels")
    ahead = ~bad & (leads(~bad) > 2.5)
    good = ahead if ahead.any() else ~bad & (leads(~bad) > -2.5)
    return Ranges("levels", good_levels=tuple(sorted(names[good])), bad_levels=tuple(sorted(names[bad])))
