"""Covariates from the columns of the node and pair tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from igate.errors import InputError
from igate.names import match_name, quoted
from igate.networks.building.listing import Listing, some_nodes
from igate.networks.building.pairs import WHAT_IS_MISSING, pair_matrices
from igate.networks.covariates import Covariates
from igate.networks.network import Floats, Ints

_YES_NO = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


def covariates_of(
    listing: Listing,
    directed: bool,
    same: Sequence[str] = (),
    diff: Sequence[str] = (),
    pair: Sequence[str] = (),
) -> tuple[Covariates, list[str]]:
    """The covariates, and notes on how the pair table was read."""
    nodes, pairs = listing.graph.nodes, listing.graph.pairs
    same_columns = _complete(listing, _columns(nodes, 1, same, "node table"))
    diff_columns = _complete(listing, _columns(nodes, 1, diff, "node table"))
    pair_values = {name: _numbers(column) for name, column in _columns(pairs, 2, pair, "pair table").items()}
    matrices, notes = pair_matrices(listing, pair_values, directed)
    for name, column in same_columns.items():
        if len(levels_of(column)[1]) < column.nunique():
            notes.append(f"Values of “{name}” that differ only in letter case or spaces were taken as one.")
    if pairs is not None and not pair:
        notes.append("The pair table gives no covariate, because none of its columns was chosen.")
    covariates = Covariates(
        same={name: levels_of(column)[0] for name, column in same_columns.items()},
        diff={name: _numbers(column) for name, column in diff_columns.items()},
        pair=matrices,
    )
    return covariates, notes


def _columns(table: pd.DataFrame | None, ids: int, wanted: Sequence[str], what: str) -> dict[str, pd.Series]:
    if not wanted:
        return {}
    if table is None:
        raise InputError(f"There is no {what} to take {quoted(wanted)} from. Give one.")
    places = {str(name).strip(): place for place, name in enumerate(table.columns) if place >= ids}
    names = [match_name(str(name), places, f"{what} column") for name in wanted]
    return {name: table.iloc[:, places[name]].rename(name) for name in names}


def _complete(listing: Listing, columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    for name, column in columns.items():
        codes, levels = levels_of(column)
        infinite = np.flatnonzero(levels.astype(object).isin([np.inf, -np.inf]))
        gaps = np.flatnonzero(np.isin(codes, [-1, *infinite]))
        if gaps.size:
            raise InputError(
                f"The attribute “{name}” is missing for {some_nodes(listing.nodes.at(gaps))}. Fill it in or "
                f"leave the attribute out: dropping nodes would bias the fit. {WHAT_IS_MISSING}"
            )
    return columns


def levels_of(column: pd.Series) -> tuple[Ints, pd.Index]:
    """Each row's level, −1 where it is missing, and the levels.

    "Boston" and "boston " are one level, but codes as short as "a" and "A" are two.
    """
    codes, levels = pd.factorize(column)
    if pd.api.types.is_numeric_dtype(column):
        return codes, levels
    names = levels.astype(str).str.strip()
    keys = names.where(names.str.len() <= 2, names.str.casefold()).where(names != "")
    return np.append(pd.factorize(keys)[0], -1)[codes], names[~keys.duplicated() & keys.notna()]


def _numbers(column: pd.Series) -> Floats:
    """NaN where a value is missing. Dates count in days, and yes or no as 1 or 0."""
    if column.dtype.kind in "mM":
        return _days(column)
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float)
    codes, levels = pd.factorize(column)
    words = pd.Series(levels.astype(str)).str.strip().str.casefold()
    values = pd.to_numeric(words, errors="coerce").fillna(words.map(_YES_NO)).to_numpy(dtype=float)
    if len(values) and np.isnan(values).all():
        values = _days(
            pd.to_datetime(pd.Series(levels.astype(str)), format="ISO8601", errors="coerce", utc=True)
        )
    if (unread := np.flatnonzero(np.isnan(values))).size:
        raise InputError(
            f"“{column.name}” must hold numbers, but it has values such as “{levels[unread[0]]}”. "
            "A node attribute that is a category can be used as “same value”."
        )
    return np.append(values, np.nan)[codes]


def _days(times: pd.Series) -> Floats:
    return ((times - times.min()) / pd.Timedelta(days=1)).to_numpy(dtype=float)
