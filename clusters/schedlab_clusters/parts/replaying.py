"""The two ways in which a step is not done."""

from ..errors import ClusterUnavailable


class Impossible(Exception):
    """The cluster has had its chance, and is not in a state in which this step can happen. The step is skipped."""


class TimedOut(ClusterUnavailable):
    """Something was still under way when the wait for it ended. That says nothing about the step."""
