"""Validation that can say no: gains on unseen rows, shifts between periods, and the confirming trial."""

from igate.screening.validation.checking import validate
from igate.screening.validation.results import (
    BandCheck,
    Bands,
    Check,
    GradeShare,
    Period,
    Shift,
    Trial,
    Validation,
    Verdict,
    Worth,
)

__all__ = [
    "BandCheck",
    "Bands",
    "Check",
    "GradeShare",
    "Period",
    "Shift",
    "Trial",
    "Validation",
    "Verdict",
    "Worth",
    "validate",
]
