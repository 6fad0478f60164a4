"""The autoscaler's pod and its status ConfigMap."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ...kube.objects import Json, is_active, is_ready, labels_of, namespace_of
from .groups import NodeGroup

AUTOSCALER = "cluster-autoscaler"
STATUS_CONFIG_MAP = "cluster-autoscaler-status"


def is_autoscaler(pod: Json) -> bool:
    return namespace_of(pod) == "kube-system" and labels_of(pod).get("app") == AUTOSCALER


def autoscaler_runs(pods: Iterable[Json]) -> bool:
    return any(is_autoscaler(pod) and is_active(pod) and is_ready(pod) for pod in pods)


def status_report(groups: Sequence[NodeGroup], nodes: Mapping[str, Json], unneeded: Collection[str]) -> Json:
    return {
        "autoscalerStatus": "Running",
        "clusterWide": _conditions(groups, nodes, unneeded),
        "nodeGroups": [_group_report(group, nodes, unneeded) for group in groups],
    }


def _group_report(group: NodeGroup, nodes: Mapping[str, Json], unneeded: Collection[str]) -> Json:
    own = {instance.node: nodes[instance.node] for instance in group.instances if instance.node in nodes}
    report = _conditions([group], own, unneeded)
    report["health"] |= {"cloudProviderTarget": group.size, "minSize": group.min, "maxSize": group.max}
    return {"name": group.name, **report}


def _conditions(groups: Sequence[NodeGroup], nodes: Mapping[str, Json], unneeded: Collection[str]) -> Json:
    instances = [instance for group in groups for instance in group.instances]
    joining = {instance.node for instance in instances if instance.state == "joining"}
    not_ready = {name for name, node in nodes.items() if not is_ready(node)}
    unready, candidates = len(not_ready - joining), len(nodes.keys() & set(unneeded))
    growing = bool(joining) or any(group.size > len(group.instances) for group in groups)
    registered = {
        "total": len(nodes),
        "ready": len(nodes) - len(not_ready),
        "notStarted": len(not_ready & joining),
        **({"unready": {"total": unready, "resourceUnready": 0}} if unready else {}),
    }
    unregistered = sum(instance.node not in nodes for instance in instances)
    return {
        "health": {
            # The autoscaler's defaults: up to 3 unready nodes, or up to 45% of them, are still healthy.
            "status": "Unhealthy" if unready > max(3, 0.45 * len(nodes)) else "Healthy",
            "nodeCounts": {"registered": registered, "longUnregistered": 0, "unregistered": unregistered},
        },
        "scaleUp": {"status": "InProgress" if growing else "NoActivity"},
        "scaleDown": {"status": "CandidatesPresent", "candidates": candidates}
        if candidates
        else {"status": "NoCandidates"},
    }
