"""The design matrix [1 Z], made a block at a time and never as a whole."""

from collections.abc import Iterable

import numpy as np

from igate.errors import InputError
from igate.networks.covariates import Covariates
from igate.networks.limits import check_profiles
from igate.networks.network import Floats, Ints, Network

_LINKS_AT_ONCE = 1 << 16


class Design:
    """Covariates between *profiles*: sets of nodes that no covariate tells apart.

    θ is (μ, γ). Pair covariates are centred, so that years or dollars lose no digits; `uncentre` turns
    θ back into the user's terms.
    """

    def __init__(self, network: Network, covariates: Covariates) -> None:
        self.names = ("mu", *covariates.names)
        self.width = len(self.names)
        lows, highs = _ranges(covariates, network.n)
        attributes = [*covariates.same.values(), *covariates.diff.values()]
        self.profile_of, examples = group(
            network.n, [np.arange(network.n)] if covariates.pair else attributes
        )
        self.profiles = len(examples)
        check_profiles(self.profiles)
        self._same = [codes[examples] for codes in covariates.same.values()]
        self._diff = [np.asarray(values[examples], float) for values in covariates.diff.values()]
        self._pair = list(covariates.pair.values())

        totals = _totals_over_links(network, covariates)
        centres = np.where(np.arange(self.width) > len(attributes), totals / network.edges, 0)
        self._centres = centres[1 + len(attributes) :]
        self.observed = totals - network.edges * centres
        """The sum of [1 Z] over the links."""
        self.extent = np.maximum(highs - centres, centres - lows)
        """The largest absolute value of each column."""
        self.largest = float(np.maximum(highs, -lows)[1:].max(initial=0))
        """The largest absolute covariate value, as the user gave it."""
        self.to_itself = (np.arange(self.width) <= len(self._same)).astype(float)
        """The row of [1 Z] that `fill` gives from a node to itself."""
        self.uncentre = np.eye(self.width)
        self.uncentre[0] -= centres

    def reach(self, change: Floats) -> float:
        """The most that this change of θ can move any pair's log-odds."""
        return float(np.abs(change) @ self.extent)

    def fill(self, rows: Ints, columns: Ints, out: Floats) -> None:
        """Write Z between two ascending lists of profiles into `out`: covariates × rows × columns."""
        layers = iter(out)
        for codes in self._same:
            np.equal(codes[rows, None], codes[columns], out=next(layers))
        for values in self._diff:
            layer = np.subtract(values[rows, None], values[columns], out=next(layers))
            np.abs(layer, out=layer)
        if self._pair:
            self._fill_pairs(rows, columns, out[-len(self._pair) :])

    def _fill_pairs(self, rows: Ints, columns: Ints, out: Floats) -> None:
        down, across = _as_slice(rows), _as_slice(columns)
        if isinstance(down, slice) or isinstance(across, slice):
            blocks = [matrix[down, across] for matrix in self._pair]
        else:
            blocks = [matrix[rows[:, None], columns] for matrix in self._pair]
        for block, centre, layer in zip(blocks, self._centres, out, strict=True):
            np.subtract(block, centre, out=layer)
        if rows[0] <= columns[-1] and columns[0] <= rows[-1]:
            nearest = np.minimum(np.searchsorted(columns, rows), len(columns) - 1)
            on_diagonal = columns[nearest] == rows
            out[:, on_diagonal, nearest[on_diagonal]] = 0


def group(n: int, columns: Iterable[np.ndarray]) -> tuple[Ints, Ints]:
    """Number the different rows of n in sorted order. Gives each row's number, and a row for each number."""
    numbers: Ints = np.zeros(n, np.intp)
    count = 1
    for column in columns:
        ranks, levels = _ranks(column)
        numbers, count = _ranks(numbers * levels + ranks) if count > 1 else (ranks, levels)
    examples = np.empty(count, np.intp)
    examples[numbers] = np.arange(n)
    return numbers, examples


def _ranks(values: np.ndarray) -> tuple[Ints, int]:
    if values.dtype.kind == "i" and values.min() >= 0 and values.max() <= 4 * len(values):
        # Degrees and codes are small, so counting them beats sorting them.
        ranks = np.cumsum(np.bincount(values) > 0) - 1
        return ranks[values], int(ranks[-1]) + 1
    levels, ranks = np.unique(values, return_inverse=True)
    return ranks, len(levels)


def _as_slice(positions: Ints) -> slice | Ints:
    unbroken = positions[-1] - positions[0] == len(positions) - 1
    return slice(positions[0], positions[-1] + 1) if unbroken else positions


def _totals_over_links(network: Network, covariates: Covariates) -> Floats:
    totals = np.zeros(len(covariates.names))
    for start in range(0, network.edges, _LINKS_AT_ONCE):
        ends = (end[start : start + _LINKS_AT_ONCE] for end in (network.sources, network.targets))
        totals += [values.sum() for values in covariates.between(*ends)]
    return np.r_[network.edges, totals]


def _ranges(covariates: Covariates, n: int) -> tuple[Floats, Floats]:
    """Bounds on each column of [1 Z]. Refuses a covariate that has gaps."""
    # Seen n + 1 to a row, a square matrix has its diagonal in one column.
    off_diagonal = (
        np.ravel(matrix, "K")[1:].reshape(n - 1, n + 1)[:, :-1] for matrix in covariates.pair.values()
    )
    ranges = np.array(
        [
            (1, 1),
            *((0, 1) for _ in covariates.same),
            *((0, np.ptp(values)) for values in covariates.diff.values()),
            *((values.min(), values.max()) for values in off_diagonal),
        ],
        float,
    )
    for name, ends in zip(covariates.names, ranges[1:], strict=True):
        if not np.all(np.abs(ends) < 1e100):
            raise InputError(
                f"The covariate “{name}” has missing or infinite values. Every pair needs a number."
            )
    return ranges[:, 0], ranges[:, 1]
