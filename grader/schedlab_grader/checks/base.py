"""The base classes of checks, and their result."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_clusters.kube.objects import Json, dig, is_deleting, node_of
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.model.controllers.next_pod import new_pods, next_pod
from schedlab_clusters.state.inquiry import Inquiry
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

from ..references import Nodes, ObjectRef, WorkloadRef, nodes_named

ON_REQUEST = frozenset(kinds_for(Use.ON_REQUEST))


@dataclass(frozen=True)
class Finding:
    passed: bool
    message: str
    look_at: str = ""
    early: bool = False
    graded: bool = True


def met(message: str) -> Finding:
    return Finding(True, message)


def unmet(message: str, look_at: str) -> Finding:
    return Finding(False, message, look_at)


def no_such_nodes(entries: list[str]) -> Finding:
    """A check whose `nodes` match nothing must fail."""
    return unmet(f"The lab staged no node that matches {', '.join(entries)}.", "kubectl get nodes --show-labels")


Count = Annotated[int, Field(ge=1, strict=True)]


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

    def missed_by(self, size: float) -> str | None:
        if self.at_least == self.at_most:
            return None if size == self.at_least else str(self.at_least)
        if self.at_least is not None and size < self.at_least:
            return f"at least {self.at_least}"
        if self.at_most is not None and size > self.at_most:
            return f"at most {self.at_most}"
        return None


class BaseCheck(Strict):
    """Each check's docstring says when it passes, and is its entry in the manual."""

    @abstractmethod
    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding: ...

    def inquiry(self) -> Inquiry:
        """What the caller must add to both snapshots. By default, the kinds of the objects that the check names."""
        values = (each for _, value in self for each in (value if isinstance(value, list) else [value]))
        named = (each for each in values if isinstance(each, ObjectRef))
        return Inquiry(frozenset(each.kind for each in named if not each.is_in_every_snapshot))

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        """Whether deleting that workload is itself a harm that this check looks for."""
        return False


class NodesCheck(BaseCheck):
    nodes: Nodes | None = None

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        names = nodes_named(self.nodes, baseline)
        return self.examine(names, baseline, snapshot) if names else no_such_nodes(self.nodes or [])

    @abstractmethod
    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding: ...


@dataclass(frozen=True)
class Subject:
    """One workload, as it was staged and as it is now."""

    staged: Workload
    now: Workload
    baseline: Snapshot
    snapshot: Snapshot

    @property
    def name(self) -> str:
        return self.now.name

    @cached_property
    def next_pod(self) -> Json:
        """With what admission would add to it."""
        return next_pod(self.now.obj, self.snapshot.index)

    @property
    def next_pod_title(self) -> str:
        return f"The paused revision of {self.name}" if self.now.is_paused else f"The pod template of {self.name}"

    def new_pods(self, count: int) -> list[Json]:
        """The first pods that it would make if it had none."""
        return new_pods(self.now.obj, self.snapshot.index, count)

    @property
    def wanted(self) -> int:
        """The number of pods that must run. Scaling the workload down does not lower it."""
        if self.now.kind != "DaemonSet":
            return max(self.staged.size, self.now.size)
        # Its status goes on counting a deleted node until the pod there is collected, about a minute later.
        lost = sum(node_of(pod) not in self.snapshot.nodes for pod in self.now.placed_pods)
        counted_now = dig(self.now.obj, "status", "currentNumberScheduled") or 0
        return self.now.size - min(lost, max(counted_now - (len(self.now.active_pods) - lost), 0))


class WorkloadCheck(BaseCheck):
    workload: WorkloadRef

    def find(self, snapshot: Snapshot) -> Workload | None:
        found = self.workload.find(snapshot)
        return None if found is None or is_deleting(found.obj) else found

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        ref = self.workload
        if (now := self.find(snapshot)) is None:
            advice = " Create it again, or reset the lab." if ref.find(baseline) else ""
            return unmet(
                f"There is no {ref.kind} {ref.name} in namespace {ref.namespace}.{advice}",
                f"kubectl get {ref.kind.lower()}s -n {ref.namespace}",
            )
        return self.examine(Subject(ref.find(baseline) or now, now, baseline, snapshot))

    @abstractmethod
    def examine(self, subject: Subject) -> Finding: ...
