"""Checks on whether a workload's pods are running or waiting."""

from typing import Annotated, Literal

from pydantic import Field

from schedlab_clusters.kube.objects import is_ready, is_unschedulable, node_of, pod_state, uid_of
from schedlab_clusters.parts.kubelet.share import Forecast, really_runs

from ..references import Nodes, nodes_named
from ..wording import counted, listed
from .base import Count, Finding, Subject, WorkloadCheck, met, no_such_nodes, unmet
from .pods import completions, current_pods, running_pods


class Ready(WorkloadCheck):
    """All of its pods run or have completed, and there are at least `replicas` of them."""

    check: Literal["ready"] = "ready"
    replicas: Count | None = None

    def examine(self, subject: Subject) -> Finding:
        wanted = max(subject.wanted, self.replicas or 1)
        running = sum(really_runs(pod, subject.snapshot) for pod in current_pods(subject.now))
        done = completions(subject.now, subject.snapshot)
        state = "ready or completed" if done else "ready"
        if running + done >= wanted:
            return met(f"{wanted} of {wanted} {subject.name} pods are {state}.")
        if len(subject.now.active_pods) > len(current_pods(subject.now)):
            state = "up to date and ready"
        seen = f"{running + done} of {wanted} {subject.name} pods are {state}; wanted all of them."
        return unmet(" ".join([seen, *_not_counted(subject)]), self.workload.show_pods)


def _not_counted(subject: Subject) -> list[str]:
    """Say why the count may be lower than kubectl's, or low although the fix is correct."""
    workload, snapshot, notes = subject.now, subject.snapshot, []
    if old := len(workload.active_pods) - len(current_pods(workload)):
        notes.append(f"The rollout has not finished, so the count leaves out {counted(old, 'pod')} of an old template.")
    if any(is_ready(pod) and snapshot.written_by_hand("pods/status", pod) for pod in workload.pods):
        notes.append("A status that was written by hand does not count.")
    if any(uid_of(pod) in snapshot.share(Forecast).failing for pod in workload.pods):
        notes.append("A pod does not count while a probe or its memory limit is going to stop it.")
    if handmade := {node_of(pod) for pod in workload.placed_pods} - snapshot.machines.keys():
        notes.append(f"No kubelet runs on {listed(handmade)}: a Node that was created by hand has none.")
    if down := [name for name, is_up in snapshot.machines.items() if not is_up]:
        notes.append(f"These nodes are down: {listed(down)}.")
    return notes


class Pending(WorkloadCheck):
    """The scheduler found no node for all of its pods, or for `replicas` of them. Use it for a lab's symptoms."""

    check: Literal["pending"] = "pending"
    replicas: Count | None = None

    def examine(self, subject: Subject) -> Finding:
        waiting = sum(map(is_unschedulable, subject.now.pods))
        seen = f"{waiting} of {subject.wanted} {subject.name} pods are unschedulable"
        if waiting >= (self.replicas or max(subject.wanted, 1)):
            return met(f"{seen}.")
        return unmet(f"{seen}; wanted {self.replicas or 'all'} of them.", self.workload.show_pods)


class PodState(WorkloadCheck):
    """It has pods, and kubectl shows each in one of those states. Use it for a lab's symptoms."""

    check: Literal["pod-state"] = "pod-state"
    states: Annotated[list[str], Field(min_length=1)]

    def examine(self, subject: Subject) -> Finding:
        seen = set(map(pod_state, subject.now.pods))
        if seen and seen <= set(self.states):
            return met(f"The {subject.name} pods are {listed(seen)}.")
        wanted = " or ".join(self.states)
        return unmet(f"The {subject.name} pods are {listed(seen) or 'none'}; wanted {wanted}.", self.workload.show_pods)


class OnEveryNode(WorkloadCheck):
    """It has a running pod on each of those nodes."""

    check: Literal["on-every-node"] = "on-every-node"
    nodes: Nodes | None = None

    def examine(self, subject: Subject) -> Finding:
        names = set(nodes_named(self.nodes, subject.baseline))
        if not names:
            return no_such_nodes(self.nodes or [])
        if empty := names - set(map(node_of, running_pods(subject.now, subject.snapshot))):
            return unmet(f"No {subject.name} pod runs on {listed(empty)}; wanted one on each.", self.workload.show_pods)
        return met(f"{subject.name} runs on {listed(names)}.")
