"""Clusters and pods that do not exist, for asking the filter model whether a fix would hold."""

from dataclasses import replace

from schedlab_clusters.kube.objects import HOSTNAME, NOT_READY, UNREACHABLE, UNSCHEDULABLE, Json, labels_of, taints_of
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.scheduling import (
    LASTING_RULES,
    ClusterView,
    inter_pod_affinity,
    judge,
    node_ports,
    pod_topology_spread,
)
from schedlab_clusters.state.snapshot import Snapshot

# Free room is left out: a node that happens to be full is no rule.
PLACEMENT_FILTERS = (*LASTING_RULES, node_ports.prepare, pod_topology_spread.prepare, inter_pod_affinity.prepare)
# Beyond this, more replicas tell nothing new and only slow a check.
MAX_REPLICAS = 50
# Controllers put these on and take them off. They tell a node's state, not anyone's policy.
_TRANSIENT_TAINTS = {
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    "DeletionCandidateOfClusterAutoscaler",
    "ToBeDeletedByClusterAutoscaler",
}


def permanent_taints(node: Json) -> list[Json]:
    return [taint for taint in taints_of(node) if taint["key"] not in _TRANSIENT_TAINTS]


def healthy_view(snapshot: Snapshot) -> ClusterView:
    """Every machine up and uncordoned, and no Node that lacks a machine."""
    nodes = {
        name: replace(held, node={**held.node, "spec": {"taints": permanent_taints(held.node)}})
        for name, held in snapshot.view.nodes.items()
        if name in snapshot.machines
    }
    return replace(snapshot.view, nodes=nodes)


def new_node_like(node: Json, name: str, labels: dict[str, str]) -> Json:
    metadata = {"name": name, "labels": {**labels_of(node), HOSTNAME: name, **labels}}
    return {**node, "metadata": metadata, "spec": {"taints": permanent_taints(node)}}


def allowed_nodes(pod: Json, view: ClusterView) -> list[str]:
    """Those that its selectors and tolerations allow."""
    return judge(pod, view, LASTING_RULES).feasible


def new_pods(workload: Workload, count: int) -> list[Json]:
    pod = workload.next_pod()
    return [{**pod, "metadata": {**pod["metadata"], "name": f"{workload.name}-{number}"}} for number in range(count)]
