"""Node groups' sizes, and whether a workload would find room if it started afresh."""

from typing import Literal, Self

from pydantic import model_validator

from schedlab_clusters.cloud.scale_up import left_without_a_node
from schedlab_clusters.cloud.status import autoscaler_runs
from schedlab_clusters.layout import Name, Strict
from schedlab_clusters.snapshot import Snapshot

from ..what_if import fresh_pods, on_a_good_day
from .base import BaseCheck, Finding, Subject, WorkloadCheck, met, unmet


class WouldSchedule(WorkloadCheck):
    """A fresh run at the staged size, with whatever nodes a running autoscaler would add."""

    check: Literal["would-schedule"] = "would-schedule"

    def examine(self, subject: Subject) -> Finding:
        snapshot = subject.snapshot
        view = on_a_good_day(snapshot).without_pods(subject.now.pods)
        groups = snapshot.node_groups if autoscaler_runs(snapshot.of_kind("Pod")) else []
        pods = fresh_pods(subject.now, subject.staged.size)
        left, _ = left_without_a_node(pods, view, groups, snapshot.of_kind("DaemonSet"))
        if left:
            return unmet(
                f"If {subject.name} started afresh, {len(left)} of its {len(pods)} pods would find no node; "
                "wanted room for all.",
                "kubectl describe nodes",
            )
        return met("A fresh run would find room too.")


class Bounds(Strict):
    at_least: int | None = None
    at_most: int | None = None

    @model_validator(mode="after")
    def _can_be_met_and_missed(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("give at-least, at-most or both")
        if self.at_most is not None and self.at_most < (self.at_least or 0):
            raise ValueError("at-most cannot be less than at-least, or than 0")
        return self

    def missed_by(self, size: int) -> str | None:
        if self.at_least is not None and size < self.at_least:
            return f"at least {self.at_least}"
        if self.at_most is not None and size > self.at_most:
            return f"at most {self.at_most}"
        return None


class NodeGroupBounds(BaseCheck):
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
        group = next((group for group in snapshot.node_groups if group.name == self.group), None)
        if group is None:
            return unmet(f"There is no node group {self.group}.", look_at)
        for title, bounds, size in (("minimum", self.min, group.min), ("maximum", self.max, group.max)):
            if bounds and (wanted := bounds.missed_by(size)):
                return unmet(f"The {title} size of {self.group} is {size}; wanted {wanted}.", look_at)
        # No numbers here: the panel shows this from the start, and they may be the answer.
        return met(f"{self.group} is within its bounds.")
