"""The test of one contrast against the target."""

import numpy as np
from scipy.special import log_ndtr

from igate.screening.evidence.response import Response
from igate.screening.evidence.tails import normal_equivalent

_LONGEST_BLOCK = 50


def log_two_sided(z: np.ndarray) -> np.ndarray:
    return np.log(2) + log_ndtr(-np.abs(z))


def deviates(contrasts: np.ndarray, response: Response) -> np.ndarray:
    """For each centred line, a z that is standard normal, or smaller, if it is unrelated to the target."""
    whitened = response.whitened(contrasts)
    products = whitened * response.innovations
    totals = products.sum(axis=1, dtype=np.float64)
    signs = np.where(totals < 0, -1, 1).astype(np.float32)
    deviations = np.sqrt(_variance(whitened, totals, response))
    products *= signs[:, None]
    z = np.maximum(np.abs(totals) - _one_off(products, deviations, response), 0) / deviations
    for line in np.flatnonzero(z > 1.5):
        weights = signs[line] * whitened[line]
        parts = [(weights[s.members], c) for s, c in zip(response.strata, response.cumulants, strict=True)]
        z[line] = normal_equivalent(z[line], parts)
    return signs * z


def _variance(whitened: np.ndarray, totals: np.ndarray, response: Response) -> np.ndarray:
    length = whitened.shape[1]
    squares = whitened * whitened
    shuffled = np.maximum(squares.sum(axis=1, dtype=np.float64), 1e-12)
    variance = shuffled
    if response.rotates:
        # Every rotation but the one observed. In a short series that estimate is noisy, hence the floor.
        rotated = (length * response.rotations.mean_square(whitened) - totals**2) / (length - 1)
        variance = np.maximum(rotated, shuffled * FLOOR(length))
    return variance * np.maximum(
        1, _restless_together(whitened, squares, totals / shuffled, response) / shuffled
    )


def FLOOR(length):
    return max(0.1, 1 - length / 1000)


def _restless_together(
    whitened: np.ndarray, squares: np.ndarray, slopes: np.ndarray, response: Response
) -> np.ndarray:
    """Σ a², each term weighed by the noise in its row: larger if both series are restless at the same times.

    A rare target's noise is high wherever the SSV makes it fail, so there the noise is taken by blocks.
    """
    if response.rare:
        if not response.ordered:
            return np.zeros(len(squares))
        block = _block(response)
        noise = _block_sums(response.innovations[None] ** 2, block)[0] / block
        return np.vecdot(_block_sums(squares, block), noise)
    noise = np.square(response.innovations - slopes.astype(np.float32)[:, None] * whitened)
    rows = sum(stratum.size for stratum in response.strata)
    return np.vecdot(squares, noise) / np.maximum(noise.sum(axis=1) / rows, 1e-12)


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
