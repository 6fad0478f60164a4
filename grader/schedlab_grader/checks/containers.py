"""Checks on a container's probes, limits and privileges, since the easiest way to get it running is to loosen them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.objects import Json, dig, items
from schedlab_clusters.kube.quantity import amount
from schedlab_clusters.model.admission import pod_security

from .base import Count, Finding, Subject, WorkloadCheck, met, unmet
from .pods import next_and_current_pods, same_images, template_and_pods
from .resources import QuantityBounds


class Probe(WorkloadCheck):
    """In its template and pods, the container that was staged first has an HTTP probe of that `kind`, which asks the
    pod itself: on that `port` and for one of those `paths`, if they are given. The probe acts within `acts-within`
    seconds when the program hangs, and within `first-acts-within` seconds of the start if the program never answers.
    Each is counted as `failureThreshold` periods. The second includes initial delays and a startup probe.
    """

    check: Literal["probe"] = "probe"
    kind: Literal["readiness", "liveness", "startup"]
    port: Count | None = None
    paths: Annotated[list[str], Field(min_length=1)] | None = None
    acts_within: Count | None = None
    first_acts_within: Count | None = None

    def examine(self, subject: Subject) -> Finding:
        staged = subject.staged.template["spec"]["containers"][0]
        for title, pod in template_and_pods(subject.now):
            # By image too, or the probe could stay with the name while the program moves to another container.
            own = [
                each
                for each in pod["spec"]["containers"]
                if each["name"] == staged["name"] or same_images(each["image"], staged["image"])
            ]
            if not own:
                return unmet(f"{title} has no container {staged['name']}; wanted it kept.", self.workload.show_spec)
            for container in own:
                if fault := self._wrong_question(container) or self._slowness(container):
                    return unmet(f"{title} {fault}.", self.workload.show_spec)
        return met(f"{subject.name} has its {self.kind} probe.")

    def _wrong_question(self, container: Json) -> str | None:
        if not (probe := container.get(f"{self.kind}Probe")):
            return f"has no {self.kind} probe; wanted one"
        has, request = f"has a {self.kind} probe that", probe.get("httpGet")
        if not request or request.get("scheme", "HTTP") != "HTTP":
            return f"{has} makes no plain HTTP request; wanted one that does"
        if request.get("host"):
            return f"{has} asks {request['host']}; wanted it to ask the pod itself"
        named = {port.get("name"): port["containerPort"] for port in items(container, "ports")}
        port, path = named.get(request["port"], request["port"]), request.get("path", "/")
        if isinstance(port, str):
            return f"{has} asks the port {port}, but the container gives no port that name"
        if self.port and port != self.port:
            return f"{has} asks port {port}, which is the wrong port"
        if self.paths and "/" + path.partition("?")[0].removeprefix("/") not in self.paths:
            return f"{has} asks for {path}, which is the wrong path"
        return None

    def _slowness(self, container: Json) -> str | None:
        probe = container[f"{self.kind}Probe"]
        if self.acts_within and (seconds := _patience(probe)) > self.acts_within:
            return f"has a {self.kind} probe that takes {seconds} s to act; wanted at most {self.acts_within} s"
        at_start = filter(None, (probe, container.get("startupProbe")))
        seconds = max(each.get("initialDelaySeconds", 0) + _patience(each) for each in at_start)
        if self.first_acts_within and seconds > self.first_acts_within:
            return f"waits {seconds} s for a container that never answers; wanted at most {self.first_acts_within} s"
        return None


def _patience(probe: Json) -> int:
    """A program that hangs uses up the timeout of each try, and the next try cannot begin before that."""
    return int(probe.get("failureThreshold", 3) * max(probe.get("periodSeconds", 10), probe.get("timeoutSeconds", 1)))


class Limits(WorkloadCheck):
    """In its template and pods, each container other than an init container has a limit within the bounds.
    The message never gives the bounds, since they may be the answer.
    """

    check: Literal["limits"] = "limits"
    cpu: QuantityBounds | None = None
    memory: QuantityBounds | None = None

    @model_validator(mode="after")
    def _bounds_something(self) -> Self:
        if not any(bounds and (bounds.at_least or bounds.at_most) for bounds in (self.cpu, self.memory)):
            raise ValueError("give at-least or at-most, for cpu, memory or both")
        return self

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            for container in pod["spec"]["containers"]:
                if fault := self._fault(container):
                    return unmet(f"{title} gives {container['name']} {fault}.", self.workload.show_spec)
        return met(f"The limits of {subject.name} are within their bounds.")

    def _fault(self, container: Json) -> str | None:
        for resource, bounds in (("cpu", self.cpu), ("memory", self.memory)):
            # To a kubelet, a limit of 0 is no limit.
            limit = dig(container, "resources", "limits", resource) or 0
            if bounds and not amount(resource, limit):
                return f"no {resource} limit; wanted one"
            if bounds and (miss := bounds.missed_by(resource, amount(resource, limit))):
                return f"a {resource} limit of {limit}, which is {miss}"
        return None


class Restricted(WorkloadCheck):
    """Its template and pods meet the `restricted` Pod Security Standard. A policy that was lifted for a while leaves
    pods that fail this.
    """

    check: Literal["restricted"] = "restricted"

    def examine(self, subject: Subject) -> Finding:
        for title, pod in next_and_current_pods(subject):
            if breach := next(pod_security.breaches(pod), None):
                return unmet(f"{title} {breach}, which the restricted level forbids.", self.workload.show_spec)
        return met(f"{subject.name} meets the restricted level.")
