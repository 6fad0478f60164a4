"""Puts a pod on a node while the scheduler is paused. Each gives False if the pod has gone, or has a node already."""

from ...client.asynchronous import AsyncApi
from ...kube.binding import binding_of, scheduled_notice
from ...kube.objects import DEFAULT_SCHEDULER, Json, pod_path
from ..base import Runtime


async def bind_as_the_scheduler(runtime: Runtime, pod: Json, node: str, annotations: Json) -> bool:
    if is_bound := await _bind(runtime.api, pod, node, annotations):
        runtime.events.record(pod, scheduled_notice(pod, node), DEFAULT_SCHEDULER)
    return is_bound


async def bind_by_hand(runtime: Runtime, pod: Json, node: str, annotations: Json) -> bool:
    """In the learner's name, so that the grader sees it as it did live."""
    return await _bind(runtime.learner, pod, node, annotations)


async def _bind(api: AsyncApi, pod: Json, node: str, annotations: Json) -> bool:
    binding = binding_of(pod, node, annotations)
    return bool(await api.request("POST", f"{pod_path(pod)}/binding", binding, tolerate=(404, 409)))
