"""How two tables are to be joined."""

import re
from dataclasses import dataclass

import numpy as np

from igate.errors import InputError
from igate.names import quoted

STATISTICS = ("mean", "min", "max", "spread")
_SECONDS = {"d": 86400, "h": 3600, "min": 60, "s": 1}
_UNIT = r"(d)(?:ays?)?|(h)(?:rs?|ours?)?|(m)(?:in(?:ute)?s?)?|(s)(?:ec(?:ond)?s?)?"
_PART = rf"(\d{{1,9}}(?:,\d\d?|\.\d+)?) *(?:{_UNIT}) *"
_LONGEST_DAYS = 3660


@dataclass(frozen=True)
class JoinOptions:
    """With a `key` and anything about time as well, the join is by time within each key."""

    key: str | None = None
    readings_key: str | None = None
    """Where the readings call the key otherwise."""
    time: str | None = None
    readings_time: str | None = None
    """A table's only time column is used without being named."""
    delay: str | None = None
    """How long material takes from the sensors to the sample, such as "45 min"."""
    window: str | None = None
    """How long before that the readings are gathered. By default, the usual time between samples."""
    statistics: tuple[str, ...] = ("mean",)
    """Of STATISTICS. The spread is the standard deviation."""

    def __post_init__(self) -> None:
        if not self.statistics or set(self.statistics) - set(STATISTICS):
            raise InputError(f"Choose the statistics from {quoted(STATISTICS)}.")
        if self.readings_key and not self.key:
            raise InputError("Name the samples' key as well as that of the readings.")
        duration(self.delay, "The delay")
        duration(self.window, "The window")

    @property
    def by_time(self) -> bool:
        return not self.key or any((self.time, self.readings_time, self.delay, self.window))


def duration(text: str | None, what: str) -> np.timedelta64:
    text = (text or "0").strip().lower()
    if text.startswith(("-", "−")):
        raise InputError(f"{what} can't be negative: readings from after a sample are never used.")
    if text != "0" and not re.fullmatch(f"(?:{_PART})+", text, re.ASCII):
        raise InputError(
            f"{what} must be a length of time with its unit, such as 30 min, 2 h or 1 d, not “{text}”."
        )
    seconds = sum(
        float(amount.replace(",", "."))
        * next(size for size, unit in zip(_SECONDS.values(), units, strict=True) if unit)
        for amount, *units in re.findall(_PART, text)
    )
    if seconds > _LONGEST_DAYS * 86400:
        raise InputError(f"{what} must be under ten years.")
    return np.timedelta64(round(seconds * 1e6), "us")


def duration_name(length: np.timedelta64) -> str:
    """Such as "1 h 30 min"."""
    seconds, parts = float(length / np.timedelta64(1, "s")), []
    for unit, size in _SECONDS.items():
        amount, seconds = (seconds, 0) if size == 1 else divmod(seconds, size)
        if amount:
            parts.append(f"{amount:g} {unit}")
    return " ".join(parts) or "0 min"
