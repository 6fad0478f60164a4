"""A real Node as a twin has it, and the machine that reports it."""

from schedlab_clusters.kube.objects import (
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    Json,
    condition,
    dig,
    labels_of,
    name_of,
    taint_text,
    taints_of,
)
from schedlab_clusters.kube.quantity import is_extended, thousandths
from schedlab_clusters.kube.taints import CONDITION_TAINTS, is_the_node_controllers

from .pod_specs import filled


def is_down(node: Json) -> bool:
    keys = {taint["key"] for taint in taints_of(node)}
    return condition(node, "Ready").get("status") in ("False", "Unknown") or bool(keys & {NOT_READY, UNREACHABLE})


def plain_node(node: Json) -> Json:
    is_cordoned = dig(node, "spec", "unschedulable")
    keys = {taint["key"] for taint in taints_of(node) if is_the_node_controllers(taint)}
    troubles = [
        kind for kind, key in CONDITION_TAINTS.items() if key in keys or condition(node, kind).get("status") == "True"
    ]
    taints = own_taints(node) + [{"key": CONDITION_TAINTS[kind], "effect": "NoSchedule"} for kind in troubles]
    if is_cordoned:
        taints.append({"key": UNSCHEDULABLE, "effect": "NoSchedule"})
    if is_down(node):
        taints += [{"key": UNREACHABLE, "effect": effect} for effect in ("NoSchedule", "NoExecute")]
    capacity = dig(node, "status", "capacity") or {}
    allocatable = dig(node, "status", "allocatable") or capacity or {"pods": "0"}
    conditions = [{"type": kind, "status": "True"} for kind in troubles]
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name_of(node), "labels": dict(labels_of(node))},
        "spec": {"taints": taints} | ({"unschedulable": True} if is_cordoned else {}),
        "status": {
            "allocatable": dict(allocatable),
            "capacity": allocatable | capacity,
            "conditions": [*conditions, {"type": "Ready", "status": "Unknown" if is_down(node) else "True"}],
        },
    }


def own_taints(node: Json) -> list[Json]:
    return [taint for taint in taints_of(node) if not is_the_node_controllers(taint)]


def machine_of(node: Json) -> Json:
    """Its entry in a layout."""
    allocatable, capacity = node["status"]["allocatable"], node["status"]["capacity"]
    imported = {
        "allocatable": allocatable,
        "capacity": {name: size for name, size in capacity.items() if size != allocatable.get(name)},
        "cordoned": dig(node, "spec", "unschedulable"),
        "down": is_down(node),
        "conditions": [kind for kind in CONDITION_TAINTS if condition(node, kind)],
    }
    counts = {name: thousandths(size) // 1000 for name, size in allocatable.items() if is_extended(name)}
    machine = {
        "name": name_of(node),
        "labels": labels_of(node),
        "taints": list(map(taint_text, own_taints(node))),
        **{resource: capacity.get(resource) for resource in ("cpu", "memory")},
        "extended-resources": {name: count for name, count in counts.items() if count > 0},
        "imported": filled(imported),
    }
    return filled(machine)
