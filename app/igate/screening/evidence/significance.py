"""The test of one contrast against the target."""

import numpy as np
from scipy.special import log_ndtr

from igate.screening.evidence.response import Response
from igate.screening.evidence.tails import Cumulants, normal_equivalent

_LONGEST_BLOCK = 50
_RUN = 10
_ROUNDING = 1e-4
"""A contrast with less energy than this is constant, but for the rounding of float32."""


def log_two_sided(z: np.ndarray) -> np.ndarray:
    return np.log(2) + log_ndtr(-np.abs(z))


def deviates(contrasts: np.ndarray, response: Response, notable: np.ndarray | float = 0.0) -> np.ndarray:
    """For each centred line, a z that is standard normal, or smaller, if it is unrelated to the target.

    A z below `notable` confirms nothing, and is spared the correction of its tail.
    """
    whitened = response.whitened(contrasts)
    products = whitened * response.innovations
    totals = products.sum(axis=1, dtype=np.float64)
    signs = np.where(totals < 0, -1, 1).astype(np.float32)
    deviations = np.sqrt(_variance(whitened, totals, response))
    products *= signs[:, None]
    z = np.maximum(np.abs(totals) - _one_off(products, deviations, response), 0) / deviations
    for line in np.flatnonzero(z > notable):
        z[line] = _allowing_for_tails(z[line], signs[line] * whitened[line], response)
    return signs * (z if response.rare else _bounded(z, response.size))


def _allowing_for_tails(z: float, whitened: np.ndarray, response: Response) -> float:
    """One series is held as it is, and the other drawn at random. A rare target is held, so that its
    number of failures stays what it was."""
    members = [stratum.members for stratum in response.strata]
    if response.rare:
        return normal_equivalent(z, [(response.innovations[m], Cumulants(whitened[m])) for m in members])
    return min(
        z, normal_equivalent(z, [(whitened[m], c) for m, c in zip(members, response.cumulants, strict=True)])
    )


def _variance(whitened: np.ndarray, totals: np.ndarray, response: Response) -> np.ndarray:
    """Σa², which is right for independent rows of equal noise, times a factor for the ways they aren't."""
    length = whitened.shape[1]
    squares = whitened * whitened
    shuffled = np.maximum(squares.sum(axis=1, dtype=np.float64), _ROUNDING)
    memory = np.ones(len(totals))
    if response.rotates:
        other_rotations = (length * response.rotations.mean_square(whitened) - totals**2) / (length - 1)
        memory = np.maximum(toward_one(other_rotations / shuffled, length), 0.1)
    if response.rare:
        return shuffled * np.maximum(memory, _noise_by_blocks(squares, response) / shuffled)
    residuals = response.innovations - (totals / shuffled).astype(np.float32)[:, None] * whitened
    even = shuffled * np.maximum(np.vecdot(residuals, residuals) / response.size, 1e-12)
    products = whitened * residuals
    uneven = np.maximum(toward_one(np.vecdot(products, products) / even, length), 1)
    factor = np.maximum(memory * uneven, memory + uneven - 1)
    run = min(length // 40, _RUN * len(response.strata))
    if response.rotates and run > 1:
        runs = _block_sums(products, run)
        factor *= np.maximum(toward_one(np.vecdot(runs, runs) / even / factor, runs.shape[1]), 1)
    return shuffled * factor


def toward_one(factors: np.ndarray, terms: float) -> np.ndarray:
    """A factor within about its standard error of 1 is mostly noise, and is mostly ignored."""
    excess = factors - 1
    return 1 + excess**3 / (excess**2 + 3 / terms)


def _noise_by_blocks(squares: np.ndarray, response: Response) -> np.ndarray:
    """Row by row, a rare target is noisy just where the SSV makes it fail, which would hide real effects."""
    if not response.ordered:
        return np.zeros(len(squares))
    block = _block(response)
    return np.vecdot(_block_sums(squares, block), _block_sums(response.innovations[None] ** 2, block) / block)


def _bounded(z: np.ndarray, rows: int) -> np.ndarray:
    """z/√n is a correlation and can't pass 1, so its tail is Student's, and lighter than the normal."""
    return np.sqrt(-(rows - 2.5) * np.log1p(-np.minimum(z * z / rows, 0.9999)))


def _one_off(products: np.ndarray, deviations: np.ndarray, response: Response) -> np.ndarray:
    """What the most favourable stretch of rows adds beyond the next best, if that is more than chance.

    One joint step, spike or upset is a single event, however large it is.
    """
    stretches = products
    if response.ordered:
        blocks = _block_sums(products, _block(response))
        stretches = blocks[:, 1:] + blocks[:, :-1]
    overlap = int(response.ordered)
    count = stretches.shape[1] / (1 + overlap)
    lines, best = np.arange(len(stretches)), stretches.argmax(axis=1)
    top = stretches[lines, best]
    chance = stretches.mean(axis=1) + 3 * deviations / np.sqrt(count)
    for shift in range(-overlap, overlap + 1):
        stretches[lines, np.clip(best + shift, 0, stretches.shape[1] - 1)] = 0
    return np.maximum(top - np.maximum(stretches.max(axis=1), chance), 0)


def _block(response: Response) -> int:
    """Two blocks hold all that the filter makes of one event."""
    return max(response.order + 1, min(len(response.scores) // 64, _LONGEST_BLOCK))


def _block_sums(lines: np.ndarray, block: int) -> np.ndarray:
    return np.add.reduceat(lines, np.arange(0, lines.shape[1], block), axis=1)
