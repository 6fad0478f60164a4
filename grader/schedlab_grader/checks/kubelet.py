"""Checks on what a kubelet decides: whom it evicts, and which resources it grants."""

from typing import Literal

from schedlab_clusters.kube.objects import CRITICAL_PRIORITY, Json, condition, dig, items, name_of, uid_of
from schedlab_clusters.kube.quantity import amount, exactly
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.layout import Name, Quantity
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.kubelet.pressure import eviction_rank
from schedlab_clusters.model.scheduling.requests import pod_requests, priority_of
from schedlab_clusters.state.snapshot import Snapshot

from ..references import WorkloadRef
from ..wording import counted
from .base import Bounds, Finding, Subject, WorkloadCheck, met, unmet
from .pods import current_pods, next_and_current_pods


class EvictedAfter(WorkloadCheck):
    """On a node that is short of memory, a new pod of `other`, as it was staged, is evicted before any of its pods, as
    soon as that pod uses more than it requests. Each of its own pods is taken to use `uses`. So its template and pods
    must request that much, or have a higher priority.
    """

    check: Literal["evicted-after"] = "evicted-after"
    other: WorkloadRef
    uses: Quantity

    def examine(self, subject: Subject) -> Finding:
        if not (other := self.other.find(subject.baseline)):
            return unmet(f"The lab staged no {self.other}.", self.other.show_pods)
        rival = next_pod(other.obj, subject.snapshot.index)
        its_rank = eviction_rank(rival, used=pod_requests(rival)["memory"] + 1)
        for title, pod in next_and_current_pods(subject):
            if eviction_rank(pod, used=amount("memory", self.uses)) <= its_rank:
                return unmet(
                    f"{title} does not protect {subject.name} from being evicted first.", self.workload.show_spec
                )
        return met(f"{subject.name} would not be evicted first.")


class NotCritical(WorkloadCheck):
    """Its template and pods have neither of the two `system-` priorities, whose pods a kubelet never evicts."""

    check: Literal["not-critical"] = "not-critical"

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            if priority_of(pod) >= CRITICAL_PRIORITY:
                seen = f"{title} has the PriorityClass {pod['spec']['priorityClassName']}"
                return unmet(f"{seen}, which is for the cluster's own components.", self.workload.show_spec)
        return met(f"{subject.name} has no system priority.")


class FailedPods(WorkloadCheck):
    """The number of its pods that are still listed in the phase `Failed`, as evicted pods are, is within `count`."""

    check: Literal["failed-pods"] = "failed-pods"
    count: Bounds

    def examine(self, subject: Subject) -> Finding:
        # A staged pod is still listed after its owner reference was removed.
        own = set(map(uid_of, subject.staged.pods + subject.now.pods))
        pods = (pod for pod in subject.snapshot.of_kind("Pod") if uid_of(pod) in own)
        failed = sum(dig(pod, "status", "phase") == "Failed" for pod in pods)
        seen = f"{subject.name} has {counted(failed, 'failed pod')}"
        if wanted := self.count.missed_by(failed):
            return unmet(f"{seen}; wanted {wanted}.", self.workload.show_pods)
        return met(f"{seen}.")


class Granted(WorkloadCheck):
    """It has pods, and in each the kubelet reports that `container` runs with exactly that `cpu` request. No resize is
    pending or in progress. During a resize, a pod's spec says only what was asked for.
    """

    check: Literal["granted"] = "granted"
    container: Name
    cpu: Quantity

    def examine(self, subject: Subject) -> Finding:
        if not (pods := current_pods(subject.now)):
            return unmet(f"{subject.name} has no pods.", self.workload.show_pods)
        for pod in pods:
            if fault := self._fault(pod, subject.snapshot):
                look_at = f"kubectl get pod {name_of(pod)} -n {self.workload.namespace} -o yaml"
                return unmet(f"Pod {name_of(pod)} {fault}.", look_at)
        return met(f"{subject.name} runs with {self.cpu} of CPU.")

    def _fault(self, pod: Json, snapshot: Snapshot) -> str | None:
        if snapshot.written_by_hand("pods/status", pod):
            return "has a status that was written by hand, which does not count"
        if pending := condition(pod, "PodResizePending"):
            return f"has a resize that is {pending.get('reason')}; wanted none that waits"
        if condition(pod, "PodResizeInProgress"):
            return "has a resize that has not finished"
        running = {
            each["name"]: each for each in items(pod, "status", "containerStatuses") if "running" in each["state"]
        }
        if self.container not in running:
            return f"does not run a container {self.container}"
        has = amount("cpu", dig(running[self.container], "resources", "requests", "cpu") or 0)
        if has != amount("cpu", self.cpu):
            return f"runs with a CPU request of {exactly('cpu', has)}; wanted {self.cpu}"
        return None


class NotRestarted(WorkloadCheck):
    """No container of a staged pod has stopped or restarted since. `undisturbed` looks for pods that were replaced."""

    check: Literal["not-restarted"] = "not-restarted"

    def examine(self, subject: Subject) -> Finding:
        staged, now = _runs(subject.staged), _runs(subject.now)
        for (uid, container), run in staged.items():
            if now.get((uid, container), run) != run:
                return unmet(
                    f"The container {container} of {subject.name} was restarted; wanted it to keep running. "
                    "Only a reset undoes that.",
                    self.workload.show_pods,
                )
        return met(f"No container of {subject.name} was restarted.")


def _runs(workload: Workload) -> dict[tuple[str, str], tuple[int, bool]]:
    """The count of restarts rises only when the next run begins."""
    return {
        (uid_of(pod), each["name"]): (each["restartCount"], "running" in each["state"])
        for pod in workload.active_pods
        for each in items(pod, "status", "containerStatuses")
    }
