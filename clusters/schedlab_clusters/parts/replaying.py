"""What a replay offers to the part that does a step again, and the two ways in which a step is not done."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from ..errors import ClusterUnavailable
from .pod_names import PodNames

Found = TypeVar("Found")


class Impossible(Exception):
    """The cluster has had its chance, and is not in a state in which this step can happen. The step is skipped."""


class TimedOut(ClusterUnavailable):
    """Something was still under way when the wait for it ended. That says nothing about the step."""


class Replaying(Protocol):
    names: PodNames

    async def until(self, find: Callable[[], Found | None], what: str, otherwise: str) -> Found:
        """What `find` returns. It is Impossible, for that reason, once the controllers have nothing left to do."""
