"""Two-sided p-values for BOB against WOW, and Holm's adjustment."""

from functools import cache

import numpy as np
from scipy import special


def wilcoxon_p(bob: np.ndarray, wow: np.ndarray) -> np.ndarray:
    """The rank-sum test: exact without ties, otherwise normal with tie and continuity corrections."""
    k, n = len(bob), 2 * len(bob)
    both = np.concatenate([bob, wow])
    twice_u = np.zeros(bob.shape[1:], np.int32)
    tie_term = np.zeros(bob.shape[1:], np.int32)
    for value in bob:
        twice_u += (value > wow).sum(axis=0, dtype=np.uint8)
        twice_u += (value >= wow).sum(axis=0, dtype=np.uint8)
    for index in range(1, n):
        # A tie of t values adds t³ − t, which is the sum of 3e(e + 1) over e = 0 … t − 1 earlier equals.
        earlier = (both[:index] == both[index]).sum(axis=0, dtype=np.uint8).astype(np.int32)
        tie_term += 3 * earlier * (earlier + 1)
    p = _exact_p(k)[twice_u // 2]
    tied = tie_term > 0
    spread = np.sqrt(k * k / 12 * (n + 1 - tie_term[tied] / (n * (n - 1))))
    distance = np.maximum(np.abs(twice_u[tied] - k * k) / 2 - 0.5, 0)
    p[tied] = 2 * special.ndtr(-distance / np.where(spread > 0, spread, 1))
    return p


def welch_p(bob: np.ndarray, wow: np.ndarray) -> np.ndarray:
    k = len(bob)
    first, second = ((group - group[0]).var(axis=0, ddof=1) for group in (bob, wow))
    gap = np.abs((bob - wow).mean(axis=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        freedom = (k - 1) * (first + second) ** 2 / (first**2 + second**2)
        p = 2 * special.stdtr(freedom, -gap / np.sqrt((first + second) / k))
    return np.where(first + second > 0, p, gap == 0)


def holm(p: np.ndarray) -> np.ndarray:
    """Adjusted over the first axis."""
    order = np.argsort(p, axis=0)
    factors = np.arange(len(p), 0, -1).reshape(-1, *[1] * (p.ndim - 1))
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.maximum.accumulate(np.take_along_axis(p, order, 0) * factors), 0)
    return np.minimum(adjusted, 1)


def least_wilcoxon_p(group_size: int) -> float:
    return float(_exact_p(group_size)[0])


@cache
def _exact_p(k: int) -> np.ndarray:
    """For each U from 0 to k². The numbers of orders are the coefficients of a Gaussian binomial."""
    orders = np.zeros(k * k + 1, dtype=object)  # Python's integers, which don't overflow
    orders[0] = 1
    for i in range(1, k + 1):
        orders[k + i :] = orders[k + i :] - orders[: -(k + i)]
        for start in range(i):
            orders[start::i] = np.cumsum(orders[start::i])
    tail = (np.cumsum(orders) / orders.sum()).astype(np.float64)
    return np.minimum(2 * np.minimum(tail, tail[::-1]), 1)
