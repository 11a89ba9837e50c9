"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is happening. It may raise, to cancel the work."""


def silent(share: float, message: str) -> None:
    """Report to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Let a step report 0 to 1 while it fills `start` to `end` of the whole."""
    return lambda share, message: progress(start + share * (end - start), message)
