"""Finds the pods that reserve a node's room, and the workloads among them that use little of it."""

import math
from collections.abc import Iterator
from copy import deepcopy
from functools import partial

from schedlab_clusters.kube.budgets import share
from schedlab_clusters.kube.objects import Json, belongs_to_node, dig, is_active, namespace_of, node_of, uid_of
from schedlab_clusters.kube.quantity import describe, exactly
from schedlab_clusters.kube.workload import unbound
from schedlab_clusters.model.scheduling import ClusterView, NodeView, first_fit
from schedlab_clusters.model.scheduling.node_resources_fit import Shortage, shortages
from schedlab_clusters.model.scheduling.requests import container_requests, pod_requests

from ..case import Case
from ..target import deployment_name, pods_of
from .commands import compact
from .edit import Cost, Edit

_STEPS = {"cpu": 10, "memory": 16 * 2**20}
# A new request is this many times what is in use, and is suggested only if the present one is at least twice that.
_MARGIN = 1.5


def _size(resource: str, value: int) -> str:
    """CPU is written as in a manifest and in `kubectl top`."""
    return exactly(resource, value) if resource == "cpu" else describe(resource, value)


def _used(case: Case, pod: Json, resource: str) -> int | None:
    containers = (case.usage or {}).get(uid_of(pod))
    return sum(used[resource] for used in containers.values()) if containers and resource in _STEPS else None


def reservations(case: Case) -> Iterator[str]:
    """On the node that comes nearest, the pod that holds most of what is short."""
    requests = pod_requests(case.probe)
    only_full = (node for name, node in case.view.nodes.items() if len(case.verdict.rejections[name]) == 1)
    options = [(short, node) for node in only_full for short in shortages(requests, node) if short.resource != "pods"]
    if options := [(short, node) for short, node in options if short.wanted <= short.allocatable]:
        short, node = min(options, key=lambda option: option[0].held - option[0].allocatable)
        largest = max(node.pods, key=lambda pod: pod_requests(pod)[short.resource])
        held, used = pod_requests(largest)[short.resource], _used(case, largest, short.resource)
        use = "" if used is None else f", and uses {_size(short.resource, used)}"
        yield (
            f"On {node.name}, {case.title_of(largest)} reserves the most {short.resource}: "
            f"{_size(short.resource, held)}{use}. The scheduler counts requests, whatever is in use."
        )


def right_size(case: Case, node: NodeView, shortage: Shortage) -> Iterator[Edit]:
    resource, step = shortage.resource, _STEPS.get(shortage.resource)
    if not step or not case.usage:
        return
    owners = [(namespace_of(pod), deployment_name(pod) or "") for pod in node.pods if not belongs_to_node(pod)]
    for namespace, name in dict.fromkeys(owners):
        deployment = case.index.named("Deployment", namespace, name)
        if not deployment or deployment is case.deployment or namespace == "kube-system":
            continue
        pods, sizes = list(filter(is_active, pods_of(deployment, case.index))), {}
        for container in deployment["spec"]["template"]["spec"]["containers"]:
            uses = [dig(case.usage, uid_of(pod), container["name"], resource) for pod in pods]
            size = math.ceil(max(uses) * _MARGIN / step) * step if uses and all(uses) else math.inf
            if container_requests(container)[resource] >= 2 * size:
                sizes[container["name"]] = exactly(resource, int(size))
        if sizes and _can_roll_out(deployment, _resized(pods[0], resource, sizes), case.view):
            containers = [{"name": each, "resources": {"requests": {resource: size}}} for each, size in sizes.items()]
            patch = compact({"spec": {"template": {"spec": {"containers": containers}}}})
            before, used = pod_requests(pods[0])[resource], _used(case, pods[0], resource) or 0
            yield Edit(
                f"lower the {'CPU' if resource == 'cpu' else resource} request of {name} from "
                f"{_size(resource, before)} "
                f"to {' and '.join(sizes.values())}, if its present use of {_size(resource, used)} is usual",
                Cost.CLUSTER,
                to_view=partial(_resize, pods, resource, sizes),
                arguments=("patch", "deployment", name, "-n", namespace, "-p", patch),
            )


def _can_roll_out(deployment: Json, pod: Json, view: ClusterView) -> bool:
    limits = dig(deployment, "spec", "strategy", "rollingUpdate")
    may_stop_one = not limits or share(limits.get("maxUnavailable", "25%"), deployment["spec"].get("replicas", 1)) >= 1
    return may_stop_one or bool(first_fit(unbound(pod), view))


def _resized(pod: Json, resource: str, sizes: dict[str, str]) -> Json:
    spec = deepcopy(pod["spec"])
    for container in spec["containers"]:
        if size := sizes.get(container["name"]):
            container["resources"]["requests"][resource] = size
    return {"kind": "Pod", "metadata": pod["metadata"], "spec": spec}


def _resize(pods: list[Json], resource: str, sizes: dict[str, str], view: ClusterView) -> None:
    view.nodes = view.without_pods(pods).nodes
    for pod in (pod for pod in pods if node_of(pod) in view.nodes):
        view.assume(_resized(pod, resource, sizes), node_of(pod))
