"""The largest problems that are taken on. Larger ones are refused before any work is done."""

from igate.errors import InputError

MAX_NODES = 20_000_000
MAX_PAIR_VALUES = 250_000_000
"""Pair covariates × n². Each value takes 8 bytes, and is held twice during a fit."""
MAX_PROFILES = 100_000
"""Different combinations of node attributes. Time, though not memory, grows with their square."""


def check_size(n: int, pair_covariates: int = 0) -> None:
    """Call this before making arrays for n nodes."""
    if n > MAX_NODES:
        raise InputError(
            f"A network of {n:,} nodes is too large for memory. The limit is {MAX_NODES:,} nodes."
        )
    if pair_covariates * n * n > MAX_PAIR_VALUES:
        raise InputError(
            f"Pair covariates for {n:,} nodes are too large for memory: they would take "
            f"{16e-9 * pair_covariates * n * n:,.1f} GB, and the limit is {16e-9 * MAX_PAIR_VALUES:.0f} GB. "
            "Use fewer of them, or use node attributes, which need no table of pairs."
        )


def check_profiles(profiles: int) -> None:
    if profiles > MAX_PROFILES:
        raise InputError(
            f"The problem is too large: the nodes have {profiles:,} different combinations of attributes, "
            f"and the limit is {MAX_PROFILES:,}. Round the numeric attributes, or use fewer attributes."
        )
