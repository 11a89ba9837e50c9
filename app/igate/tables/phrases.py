"""Parts of the receipt's sentences."""

from collections.abc import Sequence

from igate.names import quoted

_MOST_LISTED = 5


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def were(number: int, noun: str) -> str:
    return f"{plural(number, noun)} {'was' if number == 1 else 'were'}"


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def listed(names: Sequence[str]) -> str:
    if len(names) <= _MOST_LISTED + 1:
        return quoted(map(shortened, names))
    return (
        ", ".join(f"“{shortened(name)}”" for name in names[:_MOST_LISTED])
        + f" and {len(names) - _MOST_LISTED:,} more"
    )


def rows_named(numbers: Sequence[int]) -> str:
    """Such as "row 3 was", "rows 1 to 4 were" or "rows 2, 7 and 9 were"."""
    if len(numbers) == 1:
        return f"row {numbers[0]} was"
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"rows {numbers[0]} to {numbers[-1]} were"
    shown = [str(number) for number in numbers[:_MOST_LISTED]]
    last = f"{len(numbers) - _MOST_LISTED:,} more" if len(numbers) > _MOST_LISTED else shown.pop()
    return f"rows {', '.join(shown)} and {last} were"
