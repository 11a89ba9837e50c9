"""Finding the column or level that a user means."""

from collections.abc import Iterable
from difflib import get_close_matches

from igate.errors import InputError

_LISTED = 12


def match_name(wanted: str, names: Iterable[str], what: str = "column") -> str:
    """The one of `names` that is `wanted`, ignoring surrounding spaces and, if unambiguous, letter case."""
    names = list(names)
    if wanted in names:
        return wanted
    for fold in (str.strip, _folded):
        found = [name for name in names if fold(name) == fold(wanted)]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"“{wanted}” could be the {what} {quoted(found, 'or')}. Give its exact name.")
    by_fold = {_folded(name): name for name in names}
    close = [by_fold[name] for name in get_close_matches(_folded(wanted), by_fold)]
    hint = f"Did you mean {quoted(close, 'or')}?" if close else f"The choices are {quoted(names)}."
    raise InputError(f"There is no {what} “{wanted}”. {hint if names else ''}".strip())


def quoted(names: Iterable[object], last: str = "and") -> str:
    """Names for a message: “a”, “b” and “c”. A long list is cut short."""
    words = [f"“{name}”" for name in names]
    if len(words) > _LISTED:
        words[_LISTED - 1 :] = [f"{len(words) - _LISTED + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def _folded(name: str) -> str:
    return name.strip().casefold()


def as_names(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """A keyword that takes one name, several or none."""
    return () if given is None else (given,) if isinstance(given, str) else tuple(map(str, given))
