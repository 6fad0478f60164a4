"""Checks on a workload's requests, policies, priority and HorizontalPodAutoscaler."""

from itertools import product
from operator import gt, lt
from typing import Literal, Self

from pydantic import model_validator

from schedlab_clusters.kube.objects import Json, dig, items, name_of
from schedlab_clusters.kube.quantity import Resources, amount, exactly
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.layout import Name, Quantity
from schedlab_clusters.model.admission import limit_ranges
from schedlab_clusters.model.admission.quotas import overdrafts
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.scheduling.requests import container_requests, pod_requests, priority_of
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_clusters.strict import Strict

from ..references import WorkloadRef
from .base import Count, Finding, Subject, WorkloadCheck, met, unmet
from .pods import current_pods, next_and_current_pods


class QuantityBounds(Strict):
    at_least: Quantity | None = None
    at_most: Quantity | None = None

    def missed_by(self, resource: str, asked: int) -> str | None:
        if self.at_least and asked < amount(resource, self.at_least):
            return "too little"
        return "too much" if self.at_most and asked > amount(resource, self.at_most) else None


class Requests(WorkloadCheck):
    """Its template and pods request amounts within the bounds: as a whole, or in the container of that name.
    The message never gives the bounds, since they may be the answer.
    """

    check: Literal["requests"] = "requests"
    container: Name | None = None
    cpu: QuantityBounds | None = None
    memory: QuantityBounds | None = None

    @model_validator(mode="after")
    def _bounds_something(self) -> Self:
        if not any(bounds and (bounds.at_least or bounds.at_most) for bounds in (self.cpu, self.memory)):
            raise ValueError("give at-least or at-most, for cpu, memory or both")
        return self

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            if (asked := self._asked_by(pod)) is None:
                return unmet(f"{title} has no container {self.container}; wanted it kept.", self.workload.show_spec)
            for resource, bounds in (("cpu", self.cpu), ("memory", self.memory)):
                if bounds and (miss := bounds.missed_by(resource, asked[resource])):
                    seen = exactly(resource, asked[resource]) if asked[resource] else "no"
                    where = f" for {self.container}" if self.container else ""
                    return unmet(
                        f"{title} requests {seen} {resource}{where}, which is {miss}.", self.workload.show_spec
                    )
        return met(f"The requests of {self.container or subject.name} are within their bounds.")

    def _asked_by(self, pod: Json) -> Resources | None:
        if not self.container:
            return pod_requests(pod)
        named = (each for each in containers_of(pod["spec"]) if each["name"] == self.container)
        return next(map(container_requests, named), None)


class WithinPolicies(WorkloadCheck):
    """Its namespace uses no more than each ResourceQuota allows, and its pods are within the bounds of each
    LimitRange. Kubernetes tests these only when a pod is created, so a policy that was lifted for a while leaves pods
    that break it.
    """

    check: Literal["within-policies"] = "within-policies"

    def examine(self, subject: Subject) -> Finding:
        namespace, index = self.workload.namespace, subject.snapshot.index
        for quota in index.of_kind("ResourceQuota", namespace):
            if overdraft := next(overdrafts(quota), None):
                key, used, hard = overdraft
                return unmet(
                    f"The quota {name_of(quota)} counts {used} for {key}; wanted at most {hard}.",
                    f"kubectl describe quota -n {namespace}",
                )
        for pod in subject.now.active_pods:
            if refusal := next(limit_ranges.refusals(pod, index), None):
                return unmet(
                    f"Pod {name_of(pod)} would not be admitted now. {refusal.message}",
                    f"kubectl describe limitrange -n {namespace}",
                )
        return met(f"{subject.name} is within the policies of {namespace}.")


class Priority(WorkloadCheck):
    """Its template names that PriorityClass. Its pods have a higher priority than the pods of `above`, and a lower
    priority than the pods of `below`.
    """

    check: Literal["priority"] = "priority"
    class_name: Name
    above: WorkloadRef | None = None
    below: WorkloadRef | None = None

    def examine(self, subject: Subject) -> Finding:
        look_at, named = "kubectl get priorityclasses", subject.now.template["spec"].get("priorityClassName")
        if named != self.class_name:
            seen = f"the PriorityClass {named}" if named else "no PriorityClass"
            return unmet(f"{subject.name} names {seen}; wanted {self.class_name}.", self.workload.show_spec)
        if not subject.snapshot.named("PriorityClass", "", self.class_name):
            return unmet(f"There is no PriorityClass {self.class_name}.", look_at)
        ours = _priorities(subject.now, subject.snapshot)
        for ref, word, is_in_order in ((self.above, "above", gt), (self.below, "below", lt)):
            if ref and (other := ref.find(subject.baseline)):
                for own, theirs in product(ours, _priorities(other, subject.baseline)):
                    if not is_in_order(own, theirs):
                        return unmet(f"{subject.name} has priority {own}; wanted it {word} {ref.name}.", look_at)
        return met(f"{subject.name} has the right priority.")


def _priorities(workload: Workload, snapshot: Snapshot) -> list[int]:
    """Return the priority of the next pod and of each current pod, which keeps the value that it was created with."""
    return [priority_of(pod) for pod in (next_pod(workload.obj, snapshot.index), *current_pods(workload))]


class Autoscaled(WorkloadCheck):
    """Exactly one HorizontalPodAutoscaler scales it, with those limits and that target for CPU utilization."""

    check: Literal["autoscaled"] = "autoscaled"
    min: Count
    max: Count
    cpu_percent: Count

    def examine(self, subject: Subject) -> Finding:
        look_at = f"kubectl get hpa -n {self.workload.namespace}"
        target = {"apiVersion": "apps/v1", "kind": subject.now.kind, "name": subject.name}
        in_namespace = subject.snapshot.index.of_kind("HorizontalPodAutoscaler", subject.now.namespace)
        scalers = [scaler for scaler in in_namespace if scaler["spec"]["scaleTargetRef"] == target]
        if len(scalers) != 1:
            return unmet(f"{len(scalers)} HorizontalPodAutoscalers have {subject.name} as target; wanted 1.", look_at)
        name, spec = name_of(scalers[0]), scalers[0]["spec"]
        if (limits := (spec["minReplicas"], spec["maxReplicas"])) != (self.min, self.max):
            return unmet(f"{name} scales from {limits[0]} to {limits[1]}; wanted {self.min} to {self.max}.", look_at)
        sources = (metric.get("resource") or metric.get("containerResource") or {} for metric in items(spec, "metrics"))
        targets = [dig(source, "target", "averageUtilization") for source in sources if source.get("name") == "cpu"]
        if targets != [self.cpu_percent]:
            return unmet(f"{name} does not target {self.cpu_percent}% of the CPU request; wanted that target.", look_at)
        if dig(spec, "behavior", "scaleUp", "selectPolicy") == "Disabled":
            return unmet(f"{name} has scaling up turned off; wanted it on.", look_at)
        return met(f"{name} scales {subject.name}.")
