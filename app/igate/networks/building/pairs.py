"""A pair table's rows, laid out as one n × n matrix for each covariate."""

from dataclasses import dataclass

import numpy as np

from igate.errors import InputError
from igate.names import quoted
from igate.networks.building.ids import locate
from igate.networks.building.listing import Listing
from igate.networks.limits import check_size
from igate.networks.network import Flags, Floats, Ints, count_pairs

WHAT_IS_MISSING = "In a file, NA and codes such as −999 count as missing too."


@dataclass(frozen=True)
class _Cells:
    """Where each row goes in a flat matrix. Rows of no use go to cell 0, on the ignored diagonal."""

    own: Ints
    mirrored: Ints | None
    overlap: bool
    """Whether some pair may have several rows, which must then agree."""


def pair_matrices(
    listing: Listing, columns: dict[str, Floats], directed: bool
) -> tuple[dict[str, Floats], list[str]]:
    """Every pair must have a row. The notes say what was ignored or assumed."""
    if not columns or listing.pair_ends is None:
        return {}, []
    n, notes = listing.n, []
    check_size(n, len(columns))
    first, second = (locate(end, listing.nodes) for end in listing.pair_ends)
    unused = first == second
    if min(first.min(initial=0), second.min(initial=0)) < 0:
        strangers = (first < 0) | (second < 0)
        unused |= strangers
        notes.append(
            f"Rows of the pair table ignored, as their nodes are not in the network: {strangers.sum():,}."
        )
    own = _flat(first, second, n, unused)
    listed = np.zeros((n, n), dtype=bool)
    listed.ravel()[own] = True
    np.fill_diagonal(listed, False)

    pairs, mirrored = count_pairs(n, directed), None
    if not directed or (np.count_nonzero(listed) < pairs and not (listed & listed.T).any()):
        mirrored = _flat(second, first, n, unused)
        listed.ravel()[mirrored] = True
        if directed:
            notes.append("The pair table lists each pair once, so its values were used for both directions.")
    _refuse_gaps(listing, listed, directed)
    cells = _Cells(own, mirrored, len(own) - int(np.count_nonzero(unused)) > count_pairs(n, mirrored is None))
    return {name: _matrix(listing, cells, name, values) for name, values in columns.items()}, notes


def _flat(rows: Ints, columns: Ints, n: int, unused: Flags) -> Ints:
    cells = rows * n
    cells += columns
    cells[unused] = 0
    return cells


def _refuse_gaps(listing: Listing, listed: Flags, directed: bool) -> None:
    np.fill_diagonal(listed, True)
    if listed.all():
        return
    missing = (listed.size - np.count_nonzero(listed)) // (1 if directed else 2)
    raise InputError(
        f"{missing:,} of the {count_pairs(listing.n, directed):,} pairs {'is' if missing == 1 else 'are'} "
        f"missing from the pair table, such as {_pair(listing, int(listed.argmin()))}. "
        "It needs a row for every pair, linked or not."
    )


def _matrix(listing: Listing, cells: _Cells, name: str, values: Floats) -> Floats:
    known = np.isfinite(values)
    if not known.all() and (gaps := cells.own[~known & (cells.own > 0)]).size:
        raise InputError(
            f"“{name}” is missing in {gaps.size:,} of the pair table's rows, such as that of "
            f"{_pair(listing, gaps[0])}. Every pair needs a number. {WHAT_IS_MISSING}"
        )
    flat = np.zeros(listing.n**2)
    flat[cells.own] = values
    if cells.mirrored is not None:
        flat[cells.mirrored] = values
    if cells.overlap:
        _refuse_disagreement(listing, cells, name, values, flat)
    flat[:1] = 0
    return flat.reshape(listing.n, listing.n)


def _refuse_disagreement(listing: Listing, cells: _Cells, name: str, values: Floats, flat: Floats) -> None:
    rows = np.flatnonzero((flat[cells.own] != values) & (cells.own > 0))
    # The two directions of a computed distance may differ in the last digit.
    rows = rows[~np.isclose(flat[cells.own[rows]], values[rows], rtol=1e-9, atol=1e-12)]
    if rows.size:
        cell = cells.own[rows[0]]
        why = "" if cells.mirrored is None else " The two directions may differ only in a directed network."
        raise InputError(
            f"The pair table gives {_pair(listing, cell)} two values of “{name}”: "
            f"{values[rows[0]]:.10g} and {flat[cell]:.10g}.{why}"
        )


def _pair(listing: Listing, cell: int) -> str:
    return quoted(listing.labels()[list(divmod(cell, listing.n))])
