"""Whether the cluster is about to change by itself. It asks the control plane, and each part."""

from collections.abc import Collection

from ..state.control_plane_work import ControlPlaneSettling
from ..state.settling import Scope, Settling
from ..state.snapshot import Snapshot
from . import declared


def still_changing(snapshot: Snapshot, namespaces: Collection[str]) -> str | None:
    """Describe, for the learner, a change in progress on the nodes or in these namespaces."""
    return _first_change(Scope(snapshot, _components(), namespaces))


def controllers_at_work(snapshot: Snapshot) -> bool:
    """Whether anything would still change during a replay."""
    return _first_change(Scope(snapshot, _components(), (), is_replay=True)) is not None


def _components() -> list[Settling]:
    return [ControlPlaneSettling(), *declared("settling", "SETTLING")]


def _first_change(scope: Scope) -> str | None:
    return next((change for each in scope.components for change in each.changes(scope.snapshot, scope)), None)
