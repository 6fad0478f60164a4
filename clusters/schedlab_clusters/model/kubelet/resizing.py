"""Grants a running pod the resources that it now asks for, or says why not."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...kube.notice import Notice
from ...kube.objects import Json, dig
from ...kube.quantity import amount
from ...kube.templates import resources_of
from ..scheduling import NodeView
from ..scheduling.node_resources_fit import shortages
from ..scheduling.requests import pod_requests
from .admission import shortage_text

if TYPE_CHECKING:
    # Every command loads this module, and few need the shell.
    from ..containers.pod_run import PodRun


def resize(run: PodRun, node: Json, others: Iterable[Json], now: float) -> bool:
    """Returns whether its resources changed. Kubernetes 1.34 has an event only for a resize that was completed."""
    is_allocated = _allocate(run, node, others)
    run.resize_error = ""
    if run.final_phase or all(container.enforced == container.resources for container in run.containers):
        return is_allocated
    run.resize_error = _limit_below_usage(run)
    if run.resize_error:
        return is_allocated
    for container in run.containers:
        container.enforce_resources(now)
    sizes: Json = {}
    for field, container in zip(_fields(run), run.containers, strict=True):
        sizes.setdefault(field, []).append({"name": container.spec["name"], "resources": container.resources})
    run.notices.append(Notice("ResizeCompleted", f"Pod resize completed: {json.dumps(sizes, separators=(',', ':'))}"))
    return True


def _fields(run: PodRun) -> list[str]:
    return [field for field in ("initContainers", "containers") for _ in run.pod["spec"].get(field) or ()]


def _allocate(run: PodRun, node: Json, others: Iterable[Json]) -> bool:
    wanted, run.resize_pending = resources_of(run.pod), None
    if run.final_phase or wanted == [container.resources for container in run.containers]:
        return False
    run.resize_pending = resize_obstacle(run.pod, node, others)
    if run.resize_pending:
        return False
    for container, resources in zip(run.containers, wanted, strict=True):
        container.resources = resources
    return True


def resize_obstacle(pod: Json, node: Json, others: Iterable[Json]) -> Notice | None:
    """Why the node cannot grant what the pod's spec asks for."""
    requests = pod_requests(pod | {"status": {}})
    if short := next(shortages(requests, NodeView.of(node, [])), None):
        figures = f"{short.resource}, requested: {short.wanted}, capacity: {short.allocatable}"
        return Notice("Infeasible", f"Node didn't have enough capacity: {figures}")
    if short := next(shortages(requests, NodeView.of(node, others)), None):
        return Notice("Deferred", shortage_text(short))
    return None


def _limit_below_usage(run: PodRun) -> str:
    for container in run.containers:
        limit = amount("memory", dig(container.resources, "limits", "memory") or 0)
        is_lowered = dig(container.resources, "limits", "memory") != dig(container.enforced, "limits", "memory")
        if is_lowered and 0 < limit <= container.memory and not container.restarts_to_resize:
            attempt = f'attempting to set container "{container.spec["name"]}" memory limit ({limit})'
            return f"cannot decrease memory limits: {attempt} below current usage ({container.memory})"
    return ""
