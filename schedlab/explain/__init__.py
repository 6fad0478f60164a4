"""Explains, for each node, why a pod is Pending or why it was placed where it is."""

from .diagnosis import explain
from .explanation import Explanation

__all__ = ["Explanation", "explain"]
