"""Checks on the sizes of node groups, and on whether there would be room for more pods or fewer nodes."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.objects import Json, belongs_to_node, is_active, name_of, uid_of
from schedlab_clusters.kube.workload import unbound
from schedlab_clusters.layout import Name
from schedlab_clusters.model.admission import Refusal, refusals
from schedlab_clusters.model.cloud.scale_down import objection_to_moving, plan_scale_down
from schedlab_clusters.model.cloud.scale_up import left_without_a_node, place_all
from schedlab_clusters.model.cloud.status import autoscaler_runs
from schedlab_clusters.model.controllers.next_pod import daemon_pods
from schedlab_clusters.parts.autoscaler.share import node_groups
from schedlab_clusters.state.snapshot import Snapshot

from .base import BaseCheck, Bounds, Count, Finding, Subject, WorkloadCheck, met, unmet
from .what_if import healthy_view


class WouldSchedule(WorkloadCheck):
    """If it started again, all its pods would be admitted and would fit: the staged number, or `replicas`.
    Nodes that an autoscaler would add count too.
    """

    check: Literal["would-schedule"] = "would-schedule"
    replicas: Count | None = None

    def examine(self, subject: Subject) -> Finding:
        snapshot = subject.snapshot
        view = healthy_view(snapshot).without_pods(subject.now.pods)
        groups = node_groups(snapshot) if autoscaler_runs(snapshot.of_kind("Pod")) else []
        pods = subject.new_pods(self.replicas or subject.staged.size)
        if refusal := _first_refusal(pods, subject):
            return unmet(
                f"If {subject.name} started again, the API server would refuse a pod. {refusal.message}",
                f"kubectl describe namespace {subject.now.namespace}",
            )
        left, _ = left_without_a_node(pods, view, groups, daemon_pods(snapshot.index))
        if left:
            return unmet(
                f"If {subject.name} started again, {len(left)} of its {len(pods)} pods would find no node; "
                "wanted room for all.",
                "kubectl describe nodes",
            )
        return met("Its pods would also fit if it started again.")


def _first_refusal(pods: list[Json], subject: Subject) -> Refusal | None:
    """A quota that has room for the last pod had room for those before it."""
    index, own = subject.snapshot.index, set(map(uid_of, subject.now.pods))
    others = [pod for pod in index.of_kind("Pod", subject.now.namespace) if uid_of(pod) not in own]
    return next(refusals(pods[-1], index, beside=others + pods[:-1]), None) if pods else None


class NodeGroupBounds(BaseCheck):
    """The group's minimum and maximum lie within the bounds."""

    check: Literal["node-group"] = "node-group"
    group: Name
    min: Bounds | None = None
    max: Bounds | None = None

    @model_validator(mode="after")
    def _bounds_something(self) -> Self:
        if not self.min and not self.max:
            raise ValueError("give bounds for min, max or both")
        return self

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        look_at = f"aws autoscaling describe-auto-scaling-groups --auto-scaling-group-names {self.group}"
        group = next((group for group in node_groups(snapshot) if group.name == self.group), None)
        if group is None:
            return unmet(f"There is no node group {self.group}.", look_at)
        for title, bounds, size in (("minimum", self.min, group.min), ("maximum", self.max, group.max)):
            if bounds and (wanted := bounds.missed_by(size)):
                return unmet(f"The {title} size of {self.group} is {size}; wanted {wanted}.", look_at)
        # No numbers here: the panel shows this from the start, and they may be the answer.
        return met(f"{self.group} is within its bounds.")


class WouldShrink(BaseCheck):
    """The autoscaler runs, and has shrunk the group to `to` nodes or would do so in time."""

    check: Literal["would-shrink"] = "would-shrink"
    group: Name
    to: Annotated[int, Field(ge=0, strict=True)]

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        look_at = "kubectl logs deployment/cluster-autoscaler -n kube-system --tail=20"
        group = next((group for group in node_groups(snapshot) if group.name == self.group), None)
        if group is None or not autoscaler_runs(snapshot.of_kind("Pod")):
            return unmet(f"No autoscaler manages {self.group}.", "kubectl get pods -n kube-system")
        view, budgets = healthy_view(snapshot), snapshot.of_kind("PodDisruptionBudget")
        # One node at a time, since a budget allows the next eviction only after the last evicted pod is replaced.
        while group.size > self.to and (unneeded := plan_scale_down(view, [group], budgets).unneeded):
            node, evicted = next(iter(unneeded.items()))
            del view.nodes[node]
            place_all(map(unbound, evicted), view)
            group = group.model_copy(update={"size": group.size - 1})
        if group.size > self.to:
            return unmet(f"{self.group} would stay at size {group.size}; wanted it able to reach {self.to}.", look_at)
        return met(f"{self.group} can shrink to {self.to}.")


class Movable(BaseCheck):
    """The namespace has no pod that the autoscaler never evicts, such as a pod without a controller."""

    check: Literal["movable"] = "movable"
    namespace: Name

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for pod in snapshot.index.of_kind("Pod", self.namespace):
            if is_active(pod) and not belongs_to_node(pod) and objection_to_moving(pod, has_budget=True):
                return unmet(
                    f"The autoscaler would never evict {name_of(pod)}; wanted no such pod.",
                    f"kubectl get pod {name_of(pod)} -n {self.namespace} -o yaml",
                )
        return met(f"The autoscaler may evict every pod in {self.namespace}.")
