"""Where a DaemonSet's controller wants pods, and when it replaces one."""

from collections.abc import Iterable

from ...kube.index import Index
from ...kube.objects import Json, dig
from ...kube.workload import Workload
from ..scheduling import LASTING_FILTERS, ClusterView, judge
from .next_pod import submitted_pod


def nodes_for(daemon_set: Json, nodes: Iterable[Json]) -> list[str]:
    """The nodes on which it creates a pod. It looks neither at their room nor at what admission will add."""
    return judge(submitted_pod(daemon_set, Index([])), ClusterView.of(nodes), LASTING_FILTERS).feasible


def updates_a_pod(daemon_set: Workload) -> bool:
    """Whether its rolling update goes on, as it does while all of its pods are ready."""
    if dig(daemon_set.obj, "spec", "updateStrategy", "type") == "OnDelete":
        return False
    updated = dig(daemon_set.obj, "status", "updatedNumberScheduled") or 0
    return updated < daemon_set.size <= len(daemon_set.ready_pods)
