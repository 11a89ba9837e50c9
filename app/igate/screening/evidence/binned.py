"""The target regressed on an SSV's bins or levels, by generalised least squares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from igate.screening.evidence.response import Response


@dataclass(frozen=True, eq=False)
class Binned:
    """The normal equations. They fit any function of the bins with no further look at the rows."""

    counts: np.ndarray
    sums: np.ndarray
    gram: np.ndarray
    scale: float

    @classmethod
    def of(cls, codes: np.ndarray, bins: int, response: Response, strata: Sequence[int]) -> "Binned":
        """`codes` has a bin for each row, and the value `bins` where the SSV is missing."""
        size = bins + 1
        counts, sums, gram = np.zeros(bins), np.zeros(bins), np.zeros((bins, bins))
        for index in strata:
            stratum = response.strata[index]
            part = codes[stratum.members].astype(np.intp)
            count = np.bincount(part, minlength=size)
            pairs = np.diag(count * (stratum.taps @ stratum.taps))
            scaled = part * size
            for lag in range(1, len(stratum.taps)):
                table = np.bincount(scaled[lag:] + part[:-lag], minlength=size * size).reshape(size, size)
                pairs += (stratum.taps[lag:] @ stratum.taps[:-lag]) * (table + table.T)
            centring = np.eye(bins) - count[:bins] / max(count[:bins].sum(), 1)
            counts += count[:bins]
            sums += np.bincount(part, response.weights[index, stratum.members], size)[:bins] @ centring
            gram += centring.T @ pairs[:bins, :bins] @ centring
        return cls(counts, sums, gram, float(np.mean([response.scales[index] for index in strata])))

    def fit(self, functions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each function's slope and its standard error, on the scale of the target's scores."""
        information = np.maximum(np.vecdot(functions @ self.gram, functions), 1e-6)
        return self.scale * (functions @ self.sums) / information, self.scale / np.sqrt(information)
