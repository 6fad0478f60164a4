"""Notes on what affects a pod besides the filters, and on what the model does not know."""

import re
from collections.abc import Iterator

from schedlab_clusters.kube.objects import (
    DEFAULT_SCHEDULER,
    Json,
    condition,
    controller_of,
    dig,
    is_deleting,
    is_finished,
    is_ready,
    items,
    name_of,
    namespace_of,
    node_of,
)
from schedlab_clusters.kube.version import DEFAULT, Minor
from schedlab_clusters.model.admission.pods import is_stored
from schedlab_clusters.model.controllers.revisions import current_replica_set
from schedlab_clusters.model.scheduling.claims import claims_of, class_name, volume_name, waits_for_consumer
from schedlab_clusters.model.scheduling.preemption import may_preempt, preemption
from schedlab_clusters.model.scheduling.profile import promised_room
from schedlab_clusters.model.scheduling.requests import priority_of
from schedlab_clusters.model.scheduling.taint_toleration import untolerated

from .autoscaling import autoscaler_notes
from .case import Case
from .explanation import Note, some_of
from .platforms import ARCHITECTURE, OS, is_for_another_system, owner_of_taint, system_of
from .provenance import additions
from .target import is_of_an_earlier_revision

_WAITING_ADVICE = {
    "ErrImagePull": "Check the image's name, tag and pull secret.",
    "ImagePullBackOff": "Check the image's name, tag and pull secret.",
    "CrashLoopBackOff": "It starts and exits: look at kubectl logs --previous.",
}


def notes(case: Case) -> list[Note]:
    topics = {
        "not read": _unread,
        "manifest": _manifest,
        "template": _template,
        "admission": _admission,
        "platform": _platform,
        "gates": _gates,
        "scheduler": _scheduler,
        "not starting": _not_starting,
        "placement": _placement,
        "preemption": _preemption,
        "autoscaler": autoscaler_notes,
        "not modelled": _unmodelled,
    }
    return [Note(topic, text) for topic, texts in topics.items() for text in texts(case)]


def _unread(case: Case) -> Iterator[str]:
    if case.usage is not None:
        return
    by_reason: dict[str, list[str]] = {}
    for kind, reason in case.unread.items():
        by_reason.setdefault(reason, []).append(kind)
    for reason, kinds in by_reason.items():
        yield f"{', '.join(kinds)}: {reason}."
    if "Pod" in case.unread:
        yield "Pods that were not read also use resources, so nodes may be fuller than shown."
    elif _has_real_nodes(case) and len(set(map(namespace_of, case.index.of_kind("Pod")))) <= 1:
        yield "No pods of other namespaces were read. They also use resources, so save pods with kubectl get -A."
    if case.volumes_left_out:
        yield f"No {case.absent_storage_kind} was read, so the pod's volumes are left out of this result."
    elif case.absent_storage_kind:
        yield f"No {case.absent_storage_kind} was found. If a dump left that kind out, add it and try again."
    if unsized := [name for name, node in case.view.nodes.items() if "pods" not in node.allocatable]:
        yield f"status.allocatable.pods is missing on {some_of(unsized)}. The scheduler treats a missing amount as 0."


def _has_real_nodes(case: Case) -> bool:
    return any(dig(node.node, "status", "nodeInfo", "kubeletVersion") for node in case.view.nodes.values())


def _manifest(case: Case) -> Iterator[str]:
    if not is_stored(case.pod) and not is_stored(case.target.workload or case.pod):
        yield "It is checked as if applied, with the API server's defaults. Apply it before you run a suggestion."


def _template(case: Case) -> Iterator[str]:
    if successor := case.successor:
        owner = controller_of(case.pod)
        outcome = "would fit" if successor.verdict.feasible else f"would not fit either ({successor.verdict.summary})"
        yield (
            f"The template of {owner['kind']} {owner['name']} has changed since this pod was made, and its controller "
            f"does not replace a pod that waits. A pod from the present template {outcome}."
        )
    elif not case.node and not case.target.is_next:
        deployment = case.deployment
        if deployment and is_of_an_earlier_revision(case.pod, deployment, case.index):
            yield f"The pod is from an earlier revision. Explain deployment/{name_of(deployment)} for the present one."


def _platform(case: Case) -> Iterator[str]:
    if case.lacks_a_node:
        tainted: dict[str, list[str]] = {}
        for name, node in case.view.nodes.items():
            for key in {taint["key"] for taint in untolerated(case.probe, node.node)}:
                tainted.setdefault(key, []).append(name)
        for key, nodes in tainted.items():
            if owned := owner_of_taint(key):
                yield f"The taint {key} on {some_of(nodes)} belongs to {owned.owner}. {owned.meaning}."
    if (host := case.view.nodes.get(case.node)) and not is_ready(case.pod) and not is_finished(case.pod):
        said = str(case.pod.get("status")) + str(case.index.events_about(case.pod))
        if is_for_another_system(case.pod, host.node):
            yield (
                f"{case.node} runs {system_of(host.node).capitalize()}, and nothing in the pod asks for that. If its "
                f"image is for Linux, give it the nodeSelector {OS}: linux."
            )
        elif re.search("no match for platform|no matching manifest|exec format error", said):
            yield (
                f"The image is not built for {case.node}, which is "
                f"{system_of(host.node)}/{host.labels.get(ARCHITECTURE, '?')}. "
                f"Build it for that too, or choose nodes with {OS} and {ARCHITECTURE}."
            )
    elif others := [
        name
        for name in case.verdict.feasible
        if not case.node and is_for_another_system(case.pod, case.view.nodes[name].node)
    ]:
        yield (
            f"It may be placed on {some_of(others)}, which has another operating system. To prevent that, select {OS}."
        )


def _admission(case: Case) -> Iterator[str]:
    yield from case.refusals[1:]
    if case.lacks_a_node:
        yield from additions(case.pod, case.index, is_outdated=bool(case.successor))
    if not (workload := case.target.workload or case.deployment):
        return
    controller = current_replica_set(workload, case.index) or workload
    failures = [event for event in case.index.events_about(controller) if event.get("reason") == "FailedCreate"]
    failure = condition(controller, "ReplicaFailure") or condition(workload, "ReplicaFailure")
    # An event may be old, so it is used only if a pod is missing now.
    if message := (failure or (failures[-1] if failures and case.target.is_next else {})).get("message"):
        yield f"The controller's last attempt to create a pod failed: {message}"
    if case.target.is_next and not case.missing_pods:
        yield f"{workload['kind']} {name_of(workload)} is scaled to 0, so it creates no pod."


def _gates(case: Case) -> Iterator[str]:
    if case.gates:
        yield (
            f"No scheduler looks at the pod until {' and '.join(case.gates)} is removed from spec.schedulingGates. "
            "Whatever added a gate should also remove it. The table shows the filters' results without the gates."
        )


def _scheduler(case: Case) -> Iterator[str]:
    recorded = case.recorded_message
    if case.lacks_scheduler:
        yield (
            f"The pod has schedulerName {case.scheduler}, and no pod with that scheduler has been placed or rejected. "
            f"{DEFAULT_SCHEDULER} ignores such a pod, so it gets no event. The table shows the default filters."
        )
    elif case.scheduler != DEFAULT_SCHEDULER:
        yield f"The pod is scheduled by {case.scheduler}, whose filters may differ from the default ones shown here."
    if case.node or case.is_blocked or not is_stored(case.pod) or is_finished(case.pod) or "Node" in case.unread:
        return
    if is_deleting(case.pod):
        yield "The pod is being deleted, so it will not be scheduled."
    elif case.trusts_the_scheduler:
        yield "The message above is the scheduler's own. The table shows only the filters that explain models."
    elif recorded and not recorded.startswith(case.verdict.summary):
        yield (
            f"Its last message was: {recorded.partition('. ')[0].rstrip('.')}. That may be out of date, from another "
            "version or configuration, or about objects that were not read. It tries again within about five minutes."
        )
    elif not recorded and case.verdict.feasible and not case.resource_claims:
        yield "It has not placed the pod yet. If this continues, check that kube-scheduler is running."


def _not_starting(case: Case) -> Iterator[str]:
    pod, status = case.pod, case.pod.get("status") or {}
    if not case.node or status.get("phase") == "Succeeded":
        return
    if status.get("phase") == "Failed":
        if status.get("reason"):
            yield f"The pod failed with {status['reason']}: {status.get('message') or 'no message was given.'}"
        return
    host = case.view.nodes.get(case.node)
    if host is None and "Node" not in case.unread:
        yield f"There is no node {case.node}, so no kubelet will start the pod, and it will be deleted later."
    elif host and condition(host.node, "Ready") and not is_ready(host.node):
        yield f"{case.node} is not Ready, so the pod's status may be out of date and nothing starts there."
    if is_ready(pod) or is_deleting(pod) or not is_stored(pod):
        return
    statuses = items(status, "initContainerStatuses") + items(status, "containerStatuses")
    yield from filter(None, map(_container_problem, statuses))
    if not statuses:
        yield "The pod has a node, so scheduling is finished. No kubelet has reported its status yet."
    events = case.index.events_about(pod)
    if warnings := [e for e in events if e.get("type") == "Warning" and e.get("reason") != "FailedScheduling"]:
        yield f"Its latest warning is {warnings[-1].get('reason')}: {warnings[-1].get('message')}"
        lacks_configuration = re.search(r'(secret|configmap) "[^"]+" not found', warnings[-1].get("message") or "")
        beside = case.index.of_kind("Event", namespace_of(pod))
        if lacks_configuration and any(event.get("reason") == "Simulated" for event in beside):
            yield "The simulator runs no commands. If a Job or another pod should have made it, create it yourself."


def _container_problem(status: Json) -> str | None:
    name, state = status.get("name"), status.get("state") or {}
    if (reason := dig(state, "waiting", "reason")) and reason != "PodInitializing":
        message = f": {text.rstrip('.')}" if (text := dig(state, "waiting", "message")) else ""
        advice = "" if "platform" in message else _WAITING_ADVICE.get(reason, "")
        return f"Container {name} is waiting with {reason}{message}. {advice}".strip()
    if code := dig(state, "terminated", "exitCode"):
        return f"Container {name} exited with code {code}."
    if state.get("running") is not None and not status.get("ready"):
        return f"Container {name} is running, but is not ready or has not finished."
    return None


def _placement(case: Case) -> Iterator[str]:
    if case.is_pinned:
        yield (
            f"spec.nodeName sends the pod to {node_of(case.pod)} without a scheduler. Its kubelet checks resources, "
            "host ports, node affinity and NoExecute taints, and rejects the pod if a check fails."
        )
    elif case.node and case.view.nodes:
        text = "The table shows what the filters would decide if the pod were created again now."
        if case.verdict.rejections.get(case.node) and not is_finished(case.pod):
            text += f" {case.node} would reject it, but filters apply only during scheduling and never move a pod."
        yield text


def _preemption(case: Case) -> Iterator[str]:
    if not case.lacks_a_node or case.is_blocked or case.is_pinned:
        return
    for node in case.view.nominated:
        if case.verdict.rejections.get(node) and (others := promised_room(case.probe, case.view, node)):
            yield f"Room on {node} is reserved for {some_of(list(map(case.title_of, others)))}, and counts as used."
    if nominated := dig(case.pod, "status", "nominatedNodeName"):
        yield f"The pod is nominated for {nominated}, and is waiting for the pods that it evicted there to stop."
        return
    outcome, priority = preemption(case.probe, case.view, case.verdict), priority_of(case.pod)
    if outcome.victims:
        node, victims = min(outcome.victims.items(), key=lambda entry: len(entry[1]))
        eviction = f"Evicting {some_of(list(map(case.title_of, victims)))} from {node} would make room"
        if not may_preempt(case.pod):
            yield f"{eviction}, but the pod has preemptionPolicy: Never."
        elif len(outcome.victims) > 1:
            yield f"It can help, on {some_of(list(outcome.victims))}. {eviction}, for example."
        else:
            yield f"It can help. {eviction}."
        return
    causes = {
        "the pod is rejected for a reason that evicting pods does not change": outcome.not_helpful,
        f"no pod has a priority below {priority}": outcome.no_victims,
        "the pod would not fit even if every pod of lower priority were evicted": outcome.too_little,
    }
    causes = {cause: nodes for cause, nodes in causes.items() if nodes}
    if len(causes) == 1:
        yield f"It cannot help: {next(iter(causes))}."
    else:
        places = {cause: nodes[0] if len(nodes) == 1 else f"{len(nodes)} nodes" for cause, nodes in causes.items()}
        yield " ".join(["It cannot help.", *(f"On {place}, {cause}." for cause, place in places.items())])


def _unmodelled(case: Case) -> Iterator[str]:
    spec = case.pod["spec"]
    if case.resource_claims:
        yield (
            f"The pod has resource claims ({some_of(case.resource_claims)}). A node that fits here may lack the "
            "devices, and the pod is not scheduled until its claims exist."
        )
    if case.mounts_a_cloud_disk:
        yield "The pod mounts a cloud disk directly. The node's limit on such disks is not checked."
    if case.node:
        return
    if case.pod_group:
        yield f"The pod belongs to the group {case.pod_group}. It may wait until enough of that group's pods fit."
    if (newest := max((Minor(*node.release[:2]) for node in case.view.nodes.values()), default=DEFAULT)) > DEFAULT:
        yield (
            f"The nodes run Kubernetes {newest}, and the model is of {DEFAULT}. It does not check the features that "
            "nodes declare, or whether a volume's driver is installed on a node."
        )
    waiting = [claim for claim in claims_of(case.pod, case.view) if waits_for_consumer(claim, case.view)]
    for driver in sorted({case.view.storage_classes[class_name(claim)]["provisioner"] for claim in waiting}):
        if driver != "kubernetes.io/no-provisioner":
            yield f"A volume still has to be created. explain assumes that {driver} is running and has room for it."
    for claim in claims_of(case.pod, case.view):
        if not is_stored(claim) and not volume_name(claim) and claim not in waiting:
            yield f"Claim {name_of(claim)} is treated as unbound. After you apply it, it may get a volume."
    if not is_stored(case.pod):
        is_ephemeral = any(volume.get("ephemeral") for volume in items(spec, "volumes"))
        if is_ephemeral or dig(case.target.workload, "spec", "volumeClaimTemplates"):
            yield "The claims that would be created for this pod are left out."
        for field, kind in (("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")):
            name = spec.get(field)
            if name and not name.startswith("system-") and not case.index.named(kind, "", name):
                yield f"{kind} {name} was not read, so it is left out. If it does not exist, the pod is refused."
