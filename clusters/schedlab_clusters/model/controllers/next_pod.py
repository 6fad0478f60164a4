"""The pod that a workload's controller would create now, as the API server would store it."""

import itertools

from ...kube.index import Index
from ...kube.objects import (
    NOT_READY,
    UNREACHABLE,
    UNSCHEDULABLE,
    Json,
    dig,
    is_active,
    items,
    labels_of,
    name_of,
    namespace_of,
)
from ...kube.taints import CONDITION_TAINTS, PRESSURE_TAINTS
from ..admission import admitted
from ..admission.pods import lasting_refusals
from .revisions import current_template, first_ordinal, template_for, with_labels

# Binding and admission wrote these, and may decide otherwise for a pod that is made again.
_SET_FOR_A_POD = ("nodeName", "priority", "preemptionPolicy", "overhead")
_JOB_NAME_LABELS = ("job-name", "batch.kubernetes.io/job-name")


def next_pod(workload: Json, index: Index, ordinal: int | None = None) -> Json:
    """Return the pod with its defaults. `refusals` says whether the API server would take it.

    A StatefulSet's pod is the one with that ordinal, or else the first that is missing. Any other pod has its
    workload's name, and a DaemonSet's is not yet tied to one node. For a Pod, it is that pod if it were made again.
    """
    return admitted(submitted_pod(workload, index, ordinal), index)


def new_pods(workload: Json, index: Index, count: int) -> list[Json]:
    """The first pods that it would make if it had none, ready for the scheduler's filters."""
    if workload["kind"] == "StatefulSet":
        pods = [next_pod(workload, index, first_ordinal(workload) + number) for number in range(count)]
        return [without_unmade_claims(pod, workload, index) for pod in pods]
    pod = without_unmade_claims(next_pod(workload, index), workload, index)
    return [pod | {"metadata": pod["metadata"] | {"name": f"{name_of(pod)}-{number}"}} for number in range(count)]


def daemon_pods(index: Index) -> list[Json]:
    """The pod that each DaemonSet would give a new node that it may use."""
    pods = (next_pod(daemon_set, index) for daemon_set in index.of_kind("DaemonSet"))
    return [pod for pod in pods if not any(lasting_refusals(pod, index))]


def submitted_pod(workload: Json, index: Index, ordinal: int | None = None) -> Json:
    """The next pod before admission."""
    if workload["kind"] == "StatefulSet":
        return _stateful_pod(workload, _first_missing(workload, index) if ordinal is None else ordinal, index)
    pod = _pod_from(current_template(workload, index), workload, name_of(workload))
    if workload["kind"] == "DaemonSet":
        pod["spec"]["tolerations"] = _daemon_tolerations(pod["spec"])
    elif workload["kind"] == "Pod":
        pod["spec"] = {field: value for field, value in pod["spec"].items() if field not in _SET_FOR_A_POD}
    elif workload["kind"] == "Job" and not workload["spec"].get("manualSelector"):
        return with_labels(pod, dict.fromkeys(_JOB_NAME_LABELS, name_of(workload)) | labels_of(pod))
    return pod


def without_unmade_claims(pod: Json, workload: Json | None, index: Index) -> Json:
    """Leave out the volumes whose claims are created only with the pod. The filters would call them missing."""
    templates = {dig(claim, "metadata", "name") for claim in items(workload, "spec", "volumeClaimTemplates")}

    def is_unmade(volume: Json) -> bool:
        if volume["name"] in templates and (claim := dig(volume, "persistentVolumeClaim", "claimName")):
            return not index.named("PersistentVolumeClaim", namespace_of(pod), claim)
        return bool(volume.get("ephemeral"))

    volumes = [volume for volume in items(pod, "spec", "volumes") if not is_unmade(volume)]
    return pod | {"spec": pod["spec"] | {"volumes": volumes}}


def ordinal_of(pod: Json) -> int | None:
    suffix = name_of(pod).rpartition("-")[2]
    return int(suffix) if suffix.isdecimal() else None


def _pod_from(template: Json, workload: Json, name: str) -> Json:
    copied = {field: dig(template, "metadata", field) or {} for field in ("labels", "annotations")}
    metadata = {"namespace": namespace_of(workload), "name": name, **copied}
    return {"kind": "Pod", "metadata": metadata, "spec": dict(template["spec"])}


def _first_missing(stateful_set: Json, index: Index) -> int:
    taken = {ordinal_of(pod) for pod in index.owned("Pod", stateful_set) if is_active(pod)}
    return next(ordinal for ordinal in itertools.count(first_ordinal(stateful_set)) if ordinal not in taken)


def _stateful_pod(stateful_set: Json, ordinal: int, index: Index) -> Json:
    name = f"{name_of(stateful_set)}-{ordinal}"
    pod = _pod_from(template_for(stateful_set, ordinal, index), stateful_set, name)
    if claims := [dig(claim, "metadata", "name") for claim in items(stateful_set, "spec", "volumeClaimTemplates")]:
        volumes = [{"name": claim, "persistentVolumeClaim": {"claimName": f"{claim}-{name}"}} for claim in claims]
        pod["spec"]["volumes"] = volumes + [own for own in items(pod, "spec", "volumes") if own["name"] not in claims]
    return with_labels(pod, {"statefulset.kubernetes.io/pod-name": name, "apps.kubernetes.io/pod-index": str(ordinal)})


def _daemon_tolerations(spec: Json) -> list[Json]:
    """Each that the controller adds takes the place of a like one in the template, which may have a time limit."""
    keys = [*sorted(PRESSURE_TAINTS.values()), UNSCHEDULABLE]
    if spec.get("hostNetwork"):
        keys.append(CONDITION_TAINTS["NetworkUnavailable"])
    taints = [(NOT_READY, "NoExecute"), (UNREACHABLE, "NoExecute"), *((key, "NoSchedule") for key in keys)]
    added = [{"key": key, "operator": "Exists", "effect": effect} for key, effect in taints]
    own = []
    for toleration in items(spec, "tolerations"):
        unlimited = {field: value for field, value in toleration.items() if field != "tolerationSeconds"}
        own.append(unlimited if unlimited in added else toleration)
    return own + [toleration for toleration in added if toleration not in own]
