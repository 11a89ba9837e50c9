"""Evidence from all screening rows, allowing for time. docs/methods/evidence.md explains the method."""

from igate.screening.evidence.grade_columns import looks_like_grade
from igate.screening.evidence.results import Change, Evidence, GradeEffect
from igate.screening.evidence.weighing import weigh

__all__ = ["Change", "Evidence", "GradeEffect", "looks_like_grade", "weigh"]
