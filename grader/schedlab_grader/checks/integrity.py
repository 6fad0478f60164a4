"""Checks that a workload still does the same work, since the easiest way to place a pod is to ask for less."""

from typing import Annotated, Literal

from pydantic import Field

from schedlab_clusters.kube.objects import Json, condition, dig, is_finished, items
from schedlab_clusters.kube.quantity import describe
from schedlab_clusters.kube.workload import Workload
from schedlab_clusters.layout import Name
from schedlab_clusters.model.scheduling.requests import is_sidecar, pod_requests
from schedlab_clusters.state.snapshot import Snapshot

from ..references import WorkloadRef
from ..wording import counted, listed
from .base import BaseCheck, Finding, Subject, WorkloadCheck, met, unmet
from .pods import command_of, next_and_current_pods, same_images, template_and_pods
from .readiness import Ready
from .storage import lost_claim


class WorkloadIntact(WorkloadCheck):
    """Its template and pods keep their images, commands and claims, with no smaller requests. It has no fewer replicas
    or completions, and is not suspended. Each claim stays in its container, at its path and with its `subPath`, and
    stays writable. `may-change` lists the exceptions.
    """

    check: Literal["workload-intact"] = "workload-intact"
    may_change: list[Literal["image", "requests", "replicas", "claims"]] = Field(default_factory=list)

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        # The only way to change where a Pod or a Job runs is to delete it and create it again.
        return workload == self.workload and workload.kind not in ("Pod", "Job") and "replicas" not in self.may_change

    def examine(self, subject: Subject) -> Finding:
        if "replicas" not in self.may_change and (reduction := _size_reduction(subject.staged, subject.now)):
            return unmet(f"{subject.name} {reduction}.", self.workload.show_spec)
        # As written, on both sides: the staged pods may be older than a LimitRange, whose defaults they then lack.
        staged = subject.staged.template
        for title, pod in template_and_pods(subject.now):
            change = _changed_container(staged, pod, any_image="image" in self.may_change)
            if "claims" not in self.may_change:
                change = change or lost_claim(subject, pod)
            if "requests" not in self.may_change:
                change = change or _smaller_request(staged, pod)
            if change:
                return unmet(f"{title} {change}.", self.workload.show_spec)
        return met(f"{subject.name} still asks for the same work.")


def _size_reduction(staged: Workload, now: Workload) -> str | None:
    if now.obj["spec"].get("suspend") and not staged.obj["spec"].get("suspend"):
        return "is suspended; wanted it to run"
    if now.kind != "DaemonSet" and now.size < staged.size:
        return f"asks for {counted(now.size, 'pod')}; wanted {staged.size}"
    wanted, asked = (workload.obj["spec"].get("completions", workload.size) for workload in (staged, now))
    if now.kind == "Job" and asked < wanted:
        return f"asks for {counted(asked, 'completion')}; wanted {wanted}"
    return None


def _changed_container(staged: Json, pod: Json, *, any_image: bool) -> str | None:
    for field in ("initContainers", "containers"):
        for wanted in items(staged, "spec", field):
            peers = [found for found in items(pod, "spec", field) if is_sidecar(found) == is_sidecar(wanted)]
            if not peers:
                return f"has lost its container {wanted['name']}, or runs it in another role; wanted it kept"
            same_image = [found for found in peers if any_image or same_images(found["image"], wanted["image"])]
            if not same_image:
                return f"runs {listed(found['image'] for found in pod['spec']['containers'])}; wanted {wanted['image']}"
            if command_of(wanted) not in map(command_of, same_image):
                return f"has a different command; wanted {' '.join(command_of(wanted)) or 'the default of its image'}"
    return None


def _smaller_request(staged: Json, pod: Json) -> str | None:
    asked = pod_requests(pod)
    for resource, wanted in pod_requests(staged).items():
        if asked[resource] < wanted:
            return f"requests {describe(resource, asked[resource])} {resource}; wanted {describe(resource, wanted)}"
    return None


class OthersUnchanged(BaseCheck):
    """Each unfinished workload that was staged in those namespaces is intact and ready, with the same pod spec."""

    check: Literal["others-unchanged"] = "others-unchanged"
    namespaces: Annotated[list[Name], Field(min_length=1)]

    def forbids_deleting(self, workload: WorkloadRef) -> bool:
        return workload.namespace in self.namespaces

    def run(self, baseline: Snapshot, snapshot: Snapshot) -> Finding:
        others = [w for w in baseline.workloads if w.namespace in self.namespaces]
        others = [w for w in others if not condition(w.obj, "Complete") and not is_finished(w.obj)]
        if not others:
            return unmet(f"The lab staged no workload in {listed(self.namespaces)}.", "kubectl get pods -A")
        for staged in others:
            ref = WorkloadRef.of(staged)
            if not (intact := WorkloadIntact(workload=ref).run(baseline, snapshot)).passed:
                return intact
            now = ref.find(snapshot)
            if now and now.template["spec"] != staged.template["spec"]:
                return unmet(f"The pod template of {ref.name} was edited; wanted it unchanged.", ref.show_spec)
            if not (ready := Ready(workload=ref).run(baseline, snapshot)).passed:
                return ready
        return met(f"The workloads in {listed(self.namespaces)} run as before.")


class NarrowTolerations(WorkloadCheck):
    """Every toleration of its template and pods names a key."""

    check: Literal["narrow-tolerations"] = "narrow-tolerations"

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            for toleration in items(pod, "spec", "tolerations"):
                if not toleration.get("key"):
                    covered = f"every {effect} taint" if (effect := dig(toleration, "effect")) else "every taint"
                    return unmet(
                        f"{title} has a toleration with no key, which covers {covered}; wanted each to name its key.",
                        self.workload.show_spec,
                    )
        return met(f"{subject.name} has no toleration without a key.")
