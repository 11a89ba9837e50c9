"""Forms arrive as text, so that one with a mistake can be shown again as it was typed."""

import math
from typing import Annotated

from fastapi import Form

from igate.errors import InputError

Field = Annotated[str, Form()]
Fields = Annotated[list[str], Form(default_factory=list)]


def number(text: str, what: str) -> float | None:
    """None for an empty field. `what` starts the message: "The aim"."""
    if not text.strip():
        return None
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{what} must be a number, such as 12.5, not “{text}”.")
    return value


def typed(value: float | None) -> str:
    """A number as a field shows it."""
    return "" if value is None else f"{value:.15g}"


def whole(text: str, what: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"{what} must be a whole number, not “{text}”.") from None
