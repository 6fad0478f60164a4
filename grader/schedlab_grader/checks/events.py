"""Checks on the events that Kubernetes components have written about a workload's pods."""

from typing import Annotated, Literal

from pydantic import Field

from schedlab_clusters.kube.objects import Json, condition, name_of, parse_time

from .base import Finding, Subject, WorkloadCheck, met, unmet
from .pods import current_pods

# Components write events in the background, after the change that they report.
_WRITING_SECONDS = 10


class Event(WorkloadCheck):
    """Each current pod has a component's event with that reason, or is older than the last deletion of events."""

    check: Literal["event"] = "event"
    reason: Annotated[str, Field(pattern=r"^[A-Za-z]+$")]

    def examine(self, subject: Subject) -> Finding:
        snapshot, pods = subject.snapshot, current_pods(subject.now)
        look_at = f"kubectl get events -n {self.workload.namespace}"
        if not pods:
            return unmet(f"{subject.name} has no pod; wanted a {self.reason} event about each.", look_at)
        lacking = [
            pod
            for pod in pods
            if not snapshot.events_about(pod, self.reason) and _created(pod) >= snapshot.events_since
        ]
        if not lacking:
            return met(f"No {self.reason} event is missing.")
        early = all(snapshot.time - _last_scheduling_change(pod) < _WRITING_SECONDS for pod in lacking)
        return Finding(False, f"{name_of(lacking[0])} has no {self.reason} event; wanted one.", look_at, early)


def _created(pod: Json) -> float:
    return parse_time(pod["metadata"]["creationTimestamp"])


def _last_scheduling_change(pod: Json) -> float:
    stamp = condition(pod, "PodScheduled").get("lastTransitionTime")
    return parse_time(stamp) if stamp else _created(pod)
