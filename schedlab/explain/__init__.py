"""Why a pod is Pending, or why it landed where it did, node by node."""

from .diagnosis import explain
from .explanation import Explanation

__all__ = ["Explanation", "explain"]
