"""The taints that controllers add and remove. They report a node's state, and are nobody's policy."""

from .objects import MEMORY_PRESSURE, NOT_READY, TO_BE_DELETED, UNREACHABLE, UNSCHEDULABLE, Json, taints_of

PRESSURE_TAINTS = {
    "MemoryPressure": MEMORY_PRESSURE,
    "DiskPressure": "node.kubernetes.io/disk-pressure",
    "PIDPressure": "node.kubernetes.io/pid-pressure",
}
# The node controller adds each while its condition is true, and removes it otherwise.
CONDITION_TAINTS = PRESSURE_TAINTS | {"NetworkUnavailable": "node.kubernetes.io/network-unavailable"}
# By key and effect: with another effect, the node controller leaves a taint alone.
_NODE_CONTROLLERS = {
    *((key, "NoSchedule") for key in (*CONDITION_TAINTS.values(), NOT_READY, UNREACHABLE, UNSCHEDULABLE)),
    (NOT_READY, "NoExecute"),
    (UNREACHABLE, "NoExecute"),
}
_AUTOSCALERS = (TO_BE_DELETED, "DeletionCandidateOfClusterAutoscaler")


def is_the_node_controllers(taint: Json) -> bool:
    return (taint["key"], taint.get("effect")) in _NODE_CONTROLLERS


def is_managed(taint: Json) -> bool:
    return is_the_node_controllers(taint) or taint["key"] in _AUTOSCALERS


def is_being_removed(node: Json) -> bool:
    """By the cluster autoscaler."""
    return any(taint["key"] == TO_BE_DELETED for taint in taints_of(node))


def permanent_taints(node: Json) -> list[Json]:
    """Those that stay until someone removes them."""
    return [taint for taint in taints_of(node) if not is_managed(taint)]
