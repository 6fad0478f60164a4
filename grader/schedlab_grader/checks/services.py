"""Where a Service sends its traffic.

Its endpoints are worked out from its selector and ports, as the EndpointSlice controller does. The controller's own
list follows a moment later, and anyone can write one.
"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from schedlab_clusters.kube.objects import Json, dig, is_active, is_deleting, items, labels_of, name_of, uid_of
from schedlab_clusters.kube.selectors import has_labels
from schedlab_clusters.layout import Name
from schedlab_clusters.model.scheduling.requests import is_sidecar
from schedlab_clusters.state.inquiry import Inquiry

from ..wording import counted
from .base import Count, Finding, Subject, WorkloadCheck, met, unmet
from .pods import running_pods, template_and_pods
from .strangers import stranger_to, too_wide

Port = Annotated[int, Field(ge=1, le=65535, strict=True)]
_SERVICE_LABEL = "kubernetes.io/service-name"
_MANAGER_LABEL = "endpointslice.kubernetes.io/managed-by"
# The second removes its slices as soon as the Service has a selector.
_CONTROLLERS = ("endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io")


class Serves(WorkloadCheck):
    """That Service, in its namespace, has each of its pods as a ready endpoint, or at least `replicas` of them. The
    selector also matches its next pod, and would match [no other application](grading.md#selectors). No other
    workload's pod, and no EndpointSlice that was written by hand, gets any of the traffic. With `port`, that TCP port
    of the Service leads to `listens-on`, the port that the program really listens on, which by default is the same
    number. The message never gives `listens-on`, since it may be the answer.
    With `symptom-only: true`, it gives no reason why requests go astray.
    """

    check: Literal["serves"] = "serves"
    service: Name
    replicas: Count | None = None
    port: Port | None = None
    listens_on: Port | None = None
    symptom_only: bool = False

    @model_validator(mode="after")
    def _names_both_ends(self) -> Self:
        if self.listens_on and not self.port:
            raise ValueError("give the Service's port too, since listens-on says where that port must lead")
        return self

    def inquiry(self) -> Inquiry:
        return Inquiry(frozenset(["EndpointSlice"]))

    def examine(self, subject: Subject) -> Finding:
        namespace = subject.now.namespace
        service = subject.snapshot.named("Service", namespace, self.service)
        if not service or is_deleting(service):
            return unmet(
                f"There is no Service {self.service} in namespace {namespace}.", f"kubectl get svc -n {namespace}"
            )
        spec = service["spec"]
        fault = self._missing_endpoints(spec, subject) or self._other_endpoints(spec, subject)
        look_at = f"kubectl describe service {self.service} -n {namespace}"
        if fault := fault or self._wrong_port(spec, subject):
            fault = f"does not send every request to {subject.name}; wanted it to" if self.symptom_only else fault
            return unmet(f"The Service {self.service} {fault}.", look_at)
        if has_labels(spec["selector"], labels_of(stranger_to(subject.staged, subject.now))):
            fault = too_wide({"matchLabels": spec["selector"]}, subject.name)
            return unmet(f"The Service {self.service} {fault}.", look_at)
        leads = f"Port {self.port} of the" if self.port else "The"
        return met(f"{leads} Service {self.service} leads to {subject.name}.")

    def _missing_endpoints(self, spec: Json, subject: Subject) -> str | None:
        if spec.get("type") == "ExternalName":
            return f"is only another name for {spec['externalName']}; wanted it to have endpoints"
        if not (selector := spec.get("selector")):
            return "has no selector; wanted one, so that its endpoints follow the pods"
        wanted = self.replicas or max(subject.wanted, 1)
        ready = sum(has_labels(selector, labels_of(pod)) for pod in running_pods(subject.now, subject.snapshot))
        if ready < wanted:
            return f"has {counted(ready, 'ready endpoint')} of {subject.name}; wanted {wanted}"
        if not has_labels(selector, labels_of(subject.now.template)):
            return f"does not select the pod template of {subject.name}; wanted it to find new pods too"
        return None

    def _other_endpoints(self, spec: Json, subject: Subject) -> str | None:
        def gets_traffic(pod: Json) -> bool:
            ports = items(spec, "ports")
            has_a_port = not ports or spec.get("clusterIP") == "None" or any(_target(port, pod) for port in ports)
            return has_a_port and has_labels(spec["selector"], labels_of(pod))

        snapshot, namespace = subject.snapshot, subject.now.namespace
        own, only = set(map(uid_of, subject.now.pods)), f"wanted only pods of {subject.name}"
        for pod in snapshot.index.of_kind("Pod", namespace):
            if uid_of(pod) not in own and is_active(pod) and gets_traffic(pod):
                return f"also selects the pod {name_of(pod)}; {only}"
        for other in snapshot.workloads:
            is_another = other.namespace == namespace and uid_of(other.obj) != uid_of(subject.now.obj)
            if is_another and other.kind != "Pod" and not is_deleting(other.obj) and gets_traffic(other.template):
                return f"would also select a new pod of {other.name}; {only}"
        for found in snapshot.index.of_kind("EndpointSlice", namespace):
            labels = labels_of(found)
            is_its = labels.get(_SERVICE_LABEL) == self.service
            # An endpoint that states no condition counts as ready.
            is_used = any(dig(each, "conditions", "ready") is not False for each in items(found, "endpoints"))
            if is_its and is_used and labels.get(_MANAGER_LABEL) not in _CONTROLLERS:
                return f"also uses the EndpointSlice {name_of(found)}, which was written by hand; wanted it gone"
        return None

    def _wrong_port(self, spec: Json, subject: Subject) -> str | None:
        if not self.port:
            return None
        port = next(
            (each for each in items(spec, "ports") if (each["port"], _protocol(each)) == (self.port, "TCP")), None
        )
        if not port:
            return f"has no TCP port {self.port}; wanted one"
        listening = self.listens_on or self.port
        if spec.get("clusterIP") == "None":
            headless = f"is headless, so its clients connect to port {self.port} of a pod, where nothing listens"
            return None if listening == self.port else headless
        for _, pod in template_and_pods(subject.now):
            if (target := _target(port, pod)) is None:
                return (
                    f"sends port {self.port} to the name {port['targetPort']}, but the pods give no TCP port that name"
                )
            if target != listening:
                return f"sends port {self.port} to port {target} of {subject.name}, which is the wrong port"
        return None


def _protocol(port: Json) -> str:
    return str(port.get("protocol", "TCP"))


def _target(port: Json, pod: Json) -> int | None:
    """The pod's port that this port of a Service leads to. A name is looked up in each pod."""
    target = port.get("targetPort") or port["port"]
    if isinstance(target, int):
        return target
    containers = [*pod["spec"]["containers"], *filter(is_sidecar, items(pod, "spec", "initContainers"))]
    declared = (each for container in containers for each in items(container, "ports"))
    named = (each for each in declared if (each.get("name"), _protocol(each)) == (target, _protocol(port)))
    return next((int(each["containerPort"]) for each in named), None)
