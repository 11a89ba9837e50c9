"""An expert's verdicts in words. The keys are stored, and used by the API."""

from igate.screening.results import Suspect
from igate.words.suspects import Units, bad_range, good_range

REASONS = {
    "leakage": "Leakage: it is another outcome",
    "not controllable": "Not controllable",
    "bad sensor": "Bad sensor",
    "known already": "Known already",
    "other": "Other reason",
}
STATUSES = {"open": "To review", "kept": "Kept", "discarded": "Discarded", "disputed": "Experts disagree"}

_BECAUSE = {"bad sensor": "as a bad sensor", "other": "for another reason"}


def decided(decision: str, reason: str, name: str = "", whose: str = "their") -> str:
    """What follows the author's name: "discarded Blast temp as leakage"."""
    if decision == "withdraw":
        return f"withdrew {whose} verdict" + (f" on {name}" if name else "")
    words = (
        ["kept", name] if decision == "keep" else ["discarded", name, _BECAUSE.get(reason, f"as {reason}")]
    )
    return " ".join(filter(None, words))


def both_ranges(suspect: Suspect, units: Units) -> str:
    return f"good {good_range(suspect, units)}, bad {bad_range(suspect, units)}"
