"""Whether a workload's pods run, or wait."""

from typing import Literal

from schedlab_clusters.objects import is_ready, is_unschedulable, node_of

from ..pods import completions, current_pods
from ..wording import counted, listed
from .base import Finding, Subject, WorkloadCheck, met, unmet


class Ready(WorkloadCheck):
    check: Literal["ready"] = "ready"

    def examine(self, subject: Subject) -> Finding:
        running = sum(map(subject.snapshot.really_runs, current_pods(subject.now)))
        done = completions(subject.now, subject.snapshot)
        state = "ready or completed" if done else "ready"
        if running + done >= subject.wanted:
            return met(f"{subject.wanted} of {subject.wanted} {subject.name} pods are {state}.")
        seen = f"{running + done} of {subject.wanted} {subject.name} pods are {state}; wanted all of them."
        return unmet(" ".join([seen, *_not_counted(subject)]), self.workload.show_pods)


def _not_counted(subject: Subject) -> list[str]:
    """Why the count may be lower than kubectl's, or low through no fault of the fix."""
    workload, snapshot, notes = subject.now, subject.snapshot, []
    if old := len(workload.active_pods) - len(current_pods(workload)):
        notes.append(f"The rollout has not finished, and that leaves out {counted(old, 'pod')} of an older template.")
    if any(is_ready(pod) and snapshot.written_by_hand("pods/status", pod) for pod in workload.pods):
        notes.append("A status that was written by hand does not count.")
    if handmade := {node_of(pod) for pod in workload.placed_pods} - snapshot.machines.keys():
        notes.append(f"No machine stands behind {listed(handmade)}.")
    if down := [name for name, is_up in snapshot.machines.items() if not is_up]:
        notes.append(f"Down at the moment: {listed(down)}.")
    return notes


class Pending(WorkloadCheck):
    """A symptom: the scheduler has tried every pod, and placed none."""

    check: Literal["pending"] = "pending"

    def examine(self, subject: Subject) -> Finding:
        waiting = sum(map(is_unschedulable, subject.now.pods))
        seen = f"{waiting} of {subject.wanted} {subject.name} pods are unschedulable"
        if waiting >= max(subject.wanted, 1):
            return met(f"{seen}.")
        return unmet(f"{seen}; wanted all of them.", self.workload.show_pods)
