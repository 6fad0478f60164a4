"""What a check is."""

from abc import abstractmethod
from dataclasses import dataclass

from schedlab_clusters.layout import Strict
from schedlab_clusters.objects import is_deleting
from schedlab_clusters.snapshot import Snapshot
from schedlab_clusters.workload import Workload

from ..references import WorkloadRef


@dataclass(frozen=True)
class Finding:
    passed: bool
    message: str
    look_at: str = ""
    early: bool = False


def met(message: str) -> Finding:
    return Finding(True, message)


def unmet(message: str, look_at: str) -> Finding:
    return Finding(False, message, look_at)


def no_such_nodes(entries: list[str]) -> Finding:
    """A check about no node at all must not pass by default."""
    return unmet(f"The lab staged no node that matches {', '.join(entries)}.", "kubectl get nodes --show-labels")


class BaseCheck(Strict):
    @abstractmethod
    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding: ...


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

    @property
    def wanted(self) -> int:
        """Scaling down never lowers the bar."""
        return self.now.size if self.now.kind == "DaemonSet" else max(self.staged.size, self.now.size)


class WorkloadCheck(BaseCheck):
    workload: WorkloadRef

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        ref = self.workload
        now = ref.find(snapshot)
        if now is None or is_deleting(now.obj):
            return unmet(
                f"There is no {ref.kind} {ref.name} in namespace {ref.namespace}. Create it again, or reset the lab.",
                f"kubectl get {ref.kind.lower()}s -n {ref.namespace}",
            )
        return self.examine(Subject(ref.find(baseline) or now, now, baseline, snapshot))

    @abstractmethod
    def examine(self, subject: Subject) -> Finding: ...
