"""Dates and times as people read them."""

from datetime import datetime, time

from igate.words.numbers import UNKNOWN


def day(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y}" if moment else UNKNOWN


def when(moment: datetime | None) -> str:
    """A plant's own time has no zone, and needs no hour at midnight. A stored one names its zone."""
    if moment is None or (moment.tzinfo is None and moment.time() == time.min):
        return day(moment)
    return f"{day(moment)}, {moment:%H:%M %Z}".rstrip()
