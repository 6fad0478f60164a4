"""Whether a lab is fixed: a pure function of its goals, the staged baseline and a snapshot."""

from .checks import Check
from .grading import Goal, Guard, first_failure, grade
from .references import WorkloadRef
from .report import Report, Result

__all__ = ["Check", "Goal", "Guard", "Report", "Result", "WorkloadRef", "first_failure", "grade"]
