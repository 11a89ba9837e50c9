"""The one check on what people type, before it is stored."""

import re

from igate.errors import InputError

LINE_LIMIT = 200
TEXT_LIMIT = 10_000

# Postgres can't store NUL, no encoding can store half a surrogate pair, and XML refuses the other controls.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub(" ", text)


def checked_text(text: str, what: str, *, limit: int = TEXT_LIMIT, required: bool = True) -> str:
    """Free text of any number of lines. `what` starts the message: "The comment"."""
    text = storable(text).replace("\r\n", "\n").strip()
    if required and not text:
        raise InputError(f"{what} is empty.")
    if len(text) > limit:
        raise InputError(f"{what} is too long: it has {len(text):,} characters, and the limit is {limit:,}.")
    return text


def checked_line(text: str, what: str, *, required: bool = True) -> str:
    """A title or a name."""
    return checked_text(" ".join(storable(text).split()), what, limit=LINE_LIMIT, required=required)
