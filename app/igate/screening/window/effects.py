"""A smooth additive model of the target, so that the search follows the effects and not the noise.

    target = Σ f_j(SSV j) + noise,    noise an AR process

Each f_j is a straight line plus a broken line (or one value per level). Both parts have normal priors whose
sizes are learnt from the rows, so an SSV with no effect fades and a straight one stays straight.
The fit is by generalised least squares: a slow drift that an SSV shares with the target counts for little.
"""

from dataclasses import dataclass

import numpy as np

from igate.screening.window.axes import Axis
from igate.screening.window.measuring import centred

_PIECES = 10
_ORDER = 4
_ROUNDS = 3
_PRIOR_UPDATES = 3


@dataclass(frozen=True)
class Effects:
    by_code: list[np.ndarray]
    """For each axis, the effect at each code. The last entry, for missing, is 0."""
    fitted: np.ndarray
    surprise: np.ndarray
    """What neither the effects nor the neighbouring rows explain."""


def fit_effects(axes: list[Axis], target: np.ndarray, grades: np.ndarray, ordered: bool) -> Effects:
    bases = [_basis(axis) for axis in axes]
    design = np.vstack([basis.T.take(axis.codes, axis=1) for axis, basis in zip(axes, bases, strict=True)])
    if grades.any():
        design = np.array([centred(term, grades) for term in design], dtype=np.float32)
    target = centred(target, grades)
    scale = float(target.std()) or 1.0
    target = (target / scale).astype(np.float32)
    priors = _prior_groups(axes, bases)
    precision = np.full(priors.max() + 1, 10.0)
    # At first all that is slow in the target counts as noise, so that no drifting SSV can claim it.
    taps = _whitening(target) if ordered else np.ones(1, dtype=np.float32)
    for done in range(_ROUNDS):
        if ordered or not done:
            terms, response = _filtered(design, taps), _filtered(target, taps)
            gram, moments = (terms @ terms.T).astype(float), (terms @ response).astype(float)
        weights, precision = _shrunk(gram, moments, response, priors, precision)
        fitted = weights.astype(np.float32) @ design
        if ordered:
            taps = _whitening(target - fitted)
    parts = np.split(weights * scale, np.cumsum([basis.shape[1] for basis in bases])[:-1])
    by_code = [basis @ part for basis, part in zip(bases, parts, strict=True)]
    return Effects(by_code, scale * fitted.astype(float), scale * _unexplained(target - fitted, taps))


def _basis(axis: Axis) -> np.ndarray:
    """Codes × terms, each term with mean 0 over the rows. The last row, for missing, is 0."""
    counts = np.bincount(axis.codes[axis.codes >= 0], minlength=axis.top + 1)
    shares = counts / counts.sum()
    if axis.levels:
        terms = np.eye(axis.top + 1)[:, 1::2]
    else:
        from scipy.special import ndtri

        ranks = np.clip(np.cumsum(shares) - shares / 2, 0.005, 0.995)
        ramps = np.clip(ranks[:, None] * _PIECES - np.arange(_PIECES), 0, 1)
        terms = np.column_stack([ndtri(ranks), ramps])
    return np.vstack([terms - shares @ terms, np.zeros(terms.shape[1])]).astype(np.float32)


def _prior_groups(axes: list[Axis], bases: list[np.ndarray]) -> np.ndarray:
    """Which terms share a prior: an SSV's straight line has its own, and its other terms one together."""
    groups: list[int] = []
    for axis, basis in zip(axes, bases, strict=True):
        first = groups[-1] + 1 if groups else 0
        groups += [first] + [first if axis.levels else first + 1] * (basis.shape[1] - 1)
    return np.array(groups)


def _shrunk(
    gram: np.ndarray, moments: np.ndarray, response: np.ndarray, groups: np.ndarray, precision: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights, with each group's penalty moved towards the greatest marginal likelihood (MacKay)."""
    total, rows = float(response @ response), len(response)
    kinds = (np.bincount(groups) > 1).astype(int)
    for _ in range(_PRIOR_UPDATES):
        inverse = np.linalg.inv(gram + np.diag(precision[groups]))
        weights = inverse @ moments
        used = np.bincount(groups, 1 - precision[groups] * np.diag(inverse))
        noise = max(total - weights @ moments, 1e-4 * total, 1e-9) / rows
        squares = np.bincount(groups, weights**2)
        # One term's worth of the size usual for its kind steadies each group: among correlated sensors
        # the effect is then shared, and not handed to whichever was luckiest.
        usual = (np.bincount(kinds, squares) / (np.bincount(kinds, used) + 1e-9))[kinds]
        precision = np.clip(noise * (used + 1) / (squares + usual + 1e-12), 0.1, 1e7)
    return weights, precision


def _whitening(residuals: np.ndarray) -> np.ndarray:
    """The taps 1, −φ₁, …, −φₚ of the Yule–Walker fit."""
    order = min(_ORDER, len(residuals) // 20)
    series = residuals.astype(float)
    covariances = np.array([series[lag:] @ series[: len(series) - lag] for lag in range(order + 1)])
    distances = np.abs(np.subtract.outer(np.arange(order), np.arange(order)))
    slopes = np.linalg.solve(covariances[distances] + 1e-9 * np.eye(order), covariances[1:])
    return np.concatenate([[1], -slopes]).astype(np.float32)


def _filtered(series: np.ndarray, taps: np.ndarray) -> np.ndarray:
    return np.apply_along_axis(np.convolve, -1, series, taps, "valid")


def _unexplained(residuals: np.ndarray, taps: np.ndarray) -> np.ndarray:
    """Each residual less what the rows on both sides predict of it."""
    return np.convolve(_filtered(residuals, taps), taps[::-1]).astype(float) / float(taps @ taps)
