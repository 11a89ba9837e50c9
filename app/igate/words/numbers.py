"""Numbers as people read them."""

import math
from collections.abc import Sequence

UNKNOWN = "–"


def figure(value: float | None, digits: int = 4) -> str:
    """`digits` significant digits, but never fewer than the whole number has."""
    if value is None or not math.isfinite(value):
        return UNKNOWN
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -6 <= magnitude < 15:
        return f"{value:.{digits}g}".replace("-", "−")
    text = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def quantity(value: float | None, unit: str | None = None, digits: int = 4) -> str:
    return f"{figure(value, digits)} {unit}" if unit and value is not None else figure(value, digits)


def span(ends: Sequence[float | None] | None, unit: str | None = None) -> str:
    """A range such as "3 to 4 bar", with enough digits to tell its ends apart. None is an open end."""
    low, high = ends or (None, None)
    if low is None:
        return UNKNOWN if high is None else f"at most {quantity(high, unit, 6)}"
    if high is None:
        return f"at least {quantity(low, unit, 6)}"
    if low == high:
        return quantity(low, unit, 6)
    # Each end is shown to a hundredth of the range's width, however far from zero the range lies.
    digits = max(4, 3 + math.floor(math.log10(max(abs(low), abs(high)) / abs(high - low))))
    return f"{figure(low, digits)} to {quantity(high, unit, digits)}"


def p_value(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    return "< 0.0001" if value < 0.0001 else figure(value, 2)


def percent(share: float | None) -> str:
    """A share from 0 to 1. One that is not quite none or all never reads as 0% or 100%."""
    if share is None:
        return UNKNOWN
    if 0 < share < 0.0005:
        return "< 0.1%"
    if 0.9995 < share < 1:
        return "> 99.9%"
    decimals = 1 if abs(share) < 0.1 or 0.99 < share < 1 else 0
    return f"{100 * share:.{decimals}f}".removesuffix(".0").replace("-", "−") + "%"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
