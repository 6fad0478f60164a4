"""Checks on maintenance: disruption budgets, drained nodes, and pods that were or were not disturbed."""

from typing import Literal

from schedlab_clusters.kube import budgets
from schedlab_clusters.kube.objects import belongs_to_node, dig, is_finished, name_of, node_of, uid_of
from schedlab_clusters.kube.selectors import selects
from schedlab_clusters.layout import Name
from schedlab_clusters.state.snapshot import Snapshot

from ..references import Nodes, WorkloadRef
from ..wording import counted, listed
from .base import BaseCheck, Count, Finding, NodesCheck, Subject, WorkloadCheck, met, unmet
from .pods import running_pods
from .strangers import others_than, stranger_to, too_wide


class Budget(WorkloadCheck):
    """Exactly one PodDisruptionBudget covers it, and would cover [no other application](grading.md#selectors). The
    budget keeps at least `keeps` pods, and allows an eviction.
    """

    check: Literal["budget"] = "budget"
    keeps: Count
    allows_eviction: bool = True

    def examine(self, subject: Subject) -> Finding:
        look_at, pod, size = f"kubectl get pdb -n {self.workload.namespace}", subject.next_pod, subject.now.size
        covering = [each for each in subject.snapshot.of_kind("PodDisruptionBudget") if budgets.covers(each, pod)]
        if len(covering) != 1:
            return unmet(f"{counted(len(covering), 'budget')} select the {subject.name} pods; wanted 1.", look_at)
        name, kept = name_of(covering[0]), budgets.kept_available(covering[0], size)
        # Other pods count towards the budget, and could then stand in for all of this workload's.
        for other, theirs in others_than(subject.now, subject.snapshot):
            if budgets.covers(covering[0], theirs):
                return unmet(f"The budget {name} also selects {other}; wanted only pods of {subject.name}.", look_at)
        if budgets.covers(covering[0], stranger_to(subject.staged, subject.now)):
            return unmet(f"The budget {name} {too_wide(covering[0]['spec']['selector'], subject.name)}.", look_at)
        if kept < self.keeps:
            return unmet(f"The budget {name} keeps {kept} of {size} pods; wanted at least {self.keeps}.", look_at)
        if self.allows_eviction and (
            kept >= size or not covering[0]["spec"].keys() & {"minAvailable", "maxUnavailable"}
        ):
            return unmet(f"The budget {name} lets none of {counted(size, 'pod')} be evicted; wanted one.", look_at)
        return met(f"The budget {name} keeps {kept} of {size}.")


class Drained(NodesCheck):
    """Each of those nodes is cordoned, and runs only DaemonSet and static pods."""

    check: Literal["drained"] = "drained"
    nodes: Nodes

    def examine(self, names: list[str], baseline: Snapshot, snapshot: Snapshot) -> Finding:
        for name in names:
            pods = (pod for pod in snapshot.of_kind("Pod") if node_of(pod) == name and not is_finished(pod))
            if left := [name_of(pod) for pod in pods if not belongs_to_node(pod)]:
                look_at = f"kubectl get pods -A --field-selector spec.nodeName={name}"
                return unmet(f"{name} still runs {listed(left)}; wanted it empty.", look_at)
            if not dig(snapshot.nodes.get(name), "spec", "unschedulable"):
                return unmet(f"{name} is not cordoned; wanted it to accept no new pods.", "kubectl get nodes")
        return met(f"{listed(names)} is drained.")


class Undisturbed(WorkloadCheck):
    """The pods that ran when the lab was staged have not been replaced."""

    check: Literal["undisturbed"] = "undisturbed"

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        return workload == self.workload

    def examine(self, subject: Subject) -> Finding:
        still_there = set(map(uid_of, subject.now.active_pods))
        if gone := [pod for pod in running_pods(subject.staged, subject.baseline) if uid_of(pod) not in still_there]:
            return unmet(
                f"{subject.name} lost {counted(len(gone), 'running pod')}; wanted them to keep running. "
                "Only a reset undoes that.",
                self.workload.show_pods,
            )
        return met(f"The pods of {subject.name} were not replaced.")


class NotDeletedByHand(WorkloadCheck):
    """It was never deleted or scaled to zero, and none of its pods was deleted or relabelled so that its selector
    no longer matches. Evictions, preemption and rollouts are allowed.
    """

    check: Literal["not-deleted-by-hand"] = "not-deleted-by-hand"

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        return workload == self.workload

    def examine(self, subject: Subject) -> Finding:
        owners = [subject.name, *map(name_of, subject.staged.replica_sets + subject.now.replica_sets)]
        selector = subject.staged.obj["spec"].get("selector", {})
        for write in subject.snapshot.hand_writes:
            is_its_pod = write.namespace == self.workload.namespace and write.name.rpartition("-")[0] in owners
            is_orphaned = write.resource == "pods/edit" and not selects(selector, write.labels)
            if is_its_pod and (write.resource == "pods/delete" or is_orphaned):
                return unmet(
                    f"A pod of {subject.name} was removed by force; wanted it evicted. Only a reset undoes that.",
                    f"kubectl get pdb -n {self.workload.namespace}",
                )
        return met(f"No {subject.name} pod was deleted by hand.")


class Played(BaseCheck):
    """That action of the lab has been run."""

    check: Literal["played"] = "played"
    action: Name

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if self.action in snapshot.played:
            return met(f"{self.action} is done.")
        return unmet(f"{self.action} has not been done yet.", f"schedlab act {self.action}")
