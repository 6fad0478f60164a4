"""Builds hypothetical clusters and pods, to ask the filter model whether a fix would keep working."""

from dataclasses import replace

from schedlab_clusters.kube.objects import HOSTNAME, Json, labels_of
from schedlab_clusters.kube.taints import permanent_taints
from schedlab_clusters.model.scheduling import (
    LASTING_FILTERS,
    ClusterView,
    inter_pod_affinity,
    judge,
    node_ports,
    pod_topology_spread,
)
from schedlab_clusters.state.snapshot import Snapshot

# NodeResourcesFit is left out: a node that is full at the moment is not a placement constraint.
PLACEMENT_FILTERS = (*LASTING_FILTERS, node_ports.prepare, pod_topology_spread.prepare, inter_pod_affinity.prepare)
# More replicas than this would show nothing new, and only slow a check down.
MAX_REPLICAS = 50


def healthy_view(snapshot: Snapshot) -> ClusterView:
    """Return the cluster with every machine up and uncordoned, and without the Nodes that have no machine."""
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
    """Return the nodes that the pod's selectors and tolerations allow."""
    return judge(pod, view, LASTING_FILTERS).feasible
