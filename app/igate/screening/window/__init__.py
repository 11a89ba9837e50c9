"""The operating window: its search, and its figures on the screening rows."""

from igate.screening.window.finding import MOST_LIMITS, Candidate, check_settings, find_window
from igate.screening.window.measuring import measure
from igate.screening.window.results import MAX_LIMITS, MIN_COVERAGE, Limit, Option, Step, Window

__all__ = [
    "MAX_LIMITS",
    "MIN_COVERAGE",
    "MOST_LIMITS",
    "Candidate",
    "Limit",
    "Option",
    "Step",
    "Window",
    "check_settings",
    "find_window",
    "measure",
]
