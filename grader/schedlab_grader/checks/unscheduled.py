"""Checks on pods that get a node without the scheduler, and on whether the scheduler runs."""

from typing import Literal

from schedlab_clusters.kube.objects import MIRROR_POD, annotations_of, name_of
from schedlab_clusters.state.snapshot import Snapshot

from .base import BaseCheck, Finding, Subject, WorkloadCheck, met, unmet


class SchedulerRuns(BaseCheck):
    """The default scheduler runs."""

    check: Literal["scheduler-runs"] = "scheduler-runs"

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        if snapshot.scheduler_runs:
            return met("The scheduler runs.")
        return unmet("Nothing is placing pods.", "kubectl get pods -n kube-system")


class StaticPod(WorkloadCheck):
    """The pod is a kubelet's mirror of a file in its manifest folder."""

    check: Literal["static-pod"] = "static-pod"

    def examine(self, subject: Subject) -> Finding:
        pod = subject.now.obj
        if MIRROR_POD not in annotations_of(pod) or subject.snapshot.written_by_hand("pods/binding", pod):
            seen = f"{subject.name} was created through the API server"
            return unmet(f"{seen}; wanted a pod that its kubelet runs by itself.", self.workload.show_spec)
        return met(f"{subject.name} is a static pod.")


class BoundByHand(WorkloadCheck):
    """It has placed pods, and each was given its node by a Binding or by `nodeName`."""

    check: Literal["bound-by-hand"] = "bound-by-hand"

    def examine(self, subject: Subject) -> Finding:
        if not subject.now.placed_pods:
            return unmet(f"No {subject.name} pod has a node yet.", self.workload.show_pods)
        for pod in subject.now.placed_pods:
            if not subject.snapshot.written_by_hand("pods/binding", pod):
                return unmet(f"{name_of(pod)} was not placed by you; wanted it bound by hand.", self.workload.show_pods)
        return met(f"{subject.name} was placed by hand.")
