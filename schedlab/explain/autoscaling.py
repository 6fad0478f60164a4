"""Says what the cluster autoscaler will do for the pod: computed on the simulator, and read from events elsewhere."""

from collections.abc import Iterator
from dataclasses import replace

from schedlab_clusters.kube.objects import Json, is_unschedulable, uid_of
from schedlab_clusters.layout import MAX_NODES
from schedlab_clusters.model.cloud.groups import STATE_CONFIG_MAP, NodeGroup, read_groups
from schedlab_clusters.model.cloud.scale_up import is_expendable, left_without_a_node, plan_scale_up
from schedlab_clusters.model.cloud.status import autoscaler_runs
from schedlab_clusters.model.scheduling import ClusterView

from .case import Case

_EVENT_REASONS = ("TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp")


def autoscaler_notes(case: Case) -> Iterator[str]:
    if not case.lacks_a_node or case.is_blocked or case.is_pinned:
        return
    if not (groups := _groups(case)):
        if events := [e for e in case.index.events_about(case.pod) if e.get("reason") in _EVENT_REASONS]:
            yield f"Its last event was: {events[-1].get('message')}"
    elif not autoscaler_runs(case.index.of_kind("Pod")):
        yield "Its pod in kube-system is not running, so no node will be added."
    elif is_expendable(case.pod):
        yield "It adds no node for a pod with a priority below -10."
    else:
        yield _forecast(case, groups)


def will_get_a_node(case: Case) -> bool:
    groups = _groups(case)
    return bool(groups) and autoscaler_runs(case.index.of_kind("Pod")) and not _stays_pending(case, groups)


def higher_maximums(case: Case) -> Iterator[tuple[str, int]]:
    """Yield each group whose maximum size blocks the pod, with the lowest maximum that fits its waiting pods."""
    groups = _groups(case)
    if not groups or not autoscaler_runs(case.index.of_kind("Pod")) or not _stays_pending(case, groups):
        return
    for group in groups:
        growth = plan_scale_up(*_demand(case), [group.model_copy(update={"max": MAX_NODES})], case.daemon_pods).growth
        if growth and (wanted := group.size + growth.nodes) > group.max:
            raised = [other.model_copy(update={"max": wanted}) if other is group else other for other in groups]
            if not _stays_pending(case, raised):
                yield group.name, wanted


def _forecast(case: Case, groups: list[NodeGroup]) -> str:
    plan = plan_scale_up(*_demand(case), groups, case.daemon_pods)
    if case.probe not in plan.unhelped:
        return "A new node that the pod fits is being launched."
    if plan.growth and case.probe in plan.growth.pods:
        return f"It will grow {plan.growth.group} by {plan.growth.nodes}, and the pod fits a new node."
    if not _stays_pending(case, groups):
        return "It will grow another group first, and then one whose new node the pod fits."
    causes = [f"{group.name} is at its maximum of {group.max}" for group in groups if group.name in plan.at_maximum]
    for name, misfit in plan.misfits.get(uid_of(case.probe), {}).items():
        causes.append(
            f"the pod would not fit a new node of {name} ({misfit.detail})"
            if misfit.plugin
            else f"{name} will reach its maximum first"
        )
    return f"It will add no node for this pod: {'; '.join(causes) or 'other pods will fill the groups first'}."


def _groups(case: Case) -> list[NodeGroup]:
    state = case.index.named("ConfigMap", "kube-system", STATE_CONFIG_MAP)
    return read_groups(state) if state else []


def _demand(case: Case) -> tuple[list[Json], ClusterView]:
    waiting = [case.probe if pod is case.pod else pod for pod in case.index.of_kind("Pod") if is_unschedulable(pod)]
    return waiting if case.probe in waiting else [*waiting, case.probe], replace(case.view, nominated={})


def _stays_pending(case: Case, groups: list[NodeGroup]) -> bool:
    return is_expendable(case.pod) or case.probe in left_without_a_node(*_demand(case), groups, case.daemon_pods)[0]
