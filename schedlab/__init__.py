"""Hands-on, graded labs for Kubernetes pod scheduling. What is not named here is private."""

from typing import TYPE_CHECKING, Any

from schedlab_clusters.errors import SchedlabError

if TYPE_CHECKING:
    from .lab import Lab, labs

__all__ = ["Lab", "SchedlabError", "labs"]


def __getattr__(name: str) -> Any:
    # Imported late, so that `schedlab --help` and a new terminal do not wait for the grader.
    if name in ("Lab", "labs"):
        from . import lab

        return getattr(lab, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
