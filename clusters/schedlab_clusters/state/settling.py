"""The shape of an answer to: is the cluster about to change by itself? A verdict would then be a matter of timing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..kube.objects import Json, controller_of, namespace_of, uid_of
from ..kube.workload import Workload
from .controller_work import is_always_rejected
from .snapshot import Snapshot, is_of_the_control_plane


class Settling:
    """What one component knows of the near future."""

    def changes(self, snapshot: Snapshot, scope: "Scope") -> Iterator[str]:
        """Describe, for the learner, each change that is in progress."""
        return iter(())

    def runs_in(self, workload: Workload, snapshot: Snapshot) -> bool:
        """Whether this workload's pods are the component. It is then waited for in any namespace."""
        return False

    def keeps_waiting(self, obj: Json, snapshot: Snapshot) -> bool:
        """Whether this object only seems to be about to change, because the component will never do its share."""
        return False


@dataclass(frozen=True)
class Scope:
    """What is being waited for."""

    snapshot: Snapshot
    components: Sequence[Settling]
    namespaces: Collection[str]
    # A replay pauses the scheduler, the simulated parts' own decisions and all timers. It waits in every namespace.
    is_replay: bool = False

    def covers(self, obj: Json) -> bool:
        return self.is_replay or namespace_of(obj) in self.namespaces

    def waits_in_vain(self, obj: Json) -> bool:
        return any(component.keeps_waiting(obj, self.snapshot) for component in self.components)

    @cached_property
    def workloads(self) -> list[Workload]:
        """With each ReplicaSet that no Deployment owns."""
        return [workload for workload in self._covered_workloads if not is_always_rejected(workload)]

    @cached_property
    def pods(self) -> list[Json]:
        """Those of the workloads, and those of any other owner, such as a custom resource or one that is gone."""
        of_workloads = {uid_of(pod) for workload in self._covered_workloads for pod in workload.pods}
        others = [
            pod
            for pod in self.snapshot.of_kind("Pod")
            if self.covers(pod) and uid_of(pod) not in of_workloads and not is_of_the_control_plane(pod)
        ]
        return [pod for workload in self.workloads for pod in workload.pods] + others

    @cached_property
    def _covered_workloads(self) -> list[Workload]:
        bare = [
            Workload(found, [], self.snapshot.index.owned("Pod", found))
            for found in self.snapshot.of_kind("ReplicaSet")
            if controller_of(found).get("kind") != "Deployment"
        ]
        return [
            workload
            for workload in [*self.snapshot.workloads, *bare]
            if self.covers(workload.obj) or any(each.runs_in(workload, self.snapshot) for each in self.components)
        ]
