"""The scheduler's filters, as pure functions.

The real scheduler reports only counts. This model names node, filter and value, for `explain`, the grader and the
autoscaler. It never places a pod in a cluster, and it has no scores.
"""

from .profile import LASTING_FILTERS, Verdict, first_fit, judge
from .rule import Rejection
from .view import ClusterView, NodeView

__all__ = ["LASTING_FILTERS", "ClusterView", "NodeView", "Rejection", "Verdict", "first_fit", "judge"]
