"""What a twin keeps of a pod: all that decides where it may run, and nothing that it would do there."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from schedlab_clusters.kube.objects import (
    NOT_READY,
    UNREACHABLE,
    Json,
    dig,
    is_finished,
    is_ready,
    items,
    labels_of,
)
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.model.scheduling.taint_toleration import covers

from ..explain.suggestions.commands import unmerge_label_keys

# Any other annotation may hold a copy of the manifest, with its secrets.
_ANNOTATIONS = (
    "deployment.kubernetes.io/revision",
    "storageclass.kubernetes.io/is-default-class",
    "pv.kubernetes.io/bind-completed",
    "pv.kubernetes.io/bound-by-controller",
    "volume.kubernetes.io/selected-node",
    "volume.beta.kubernetes.io/storage-class",
    "controller.kubernetes.io/pod-deletion-cost",
    "sim.schedlab.test/cpu-usage",
    "sim.schedlab.test/memory-usage",
)
_USUAL_TOLERATION_SECONDS = (300, 5)  # Kubernetes' own, and the simulator's
_NO_IMAGE = "registry.test/unnamed:1"


def without(mapping: Json, *keys: str) -> Json:
    return {key: value for key, value in mapping.items() if key not in keys}


def filled(mapping: Json) -> Json:
    """Without the empty values."""
    return {key: value for key, value in mapping.items() if value}


def plain_metadata(obj: Json) -> Json:
    annotations = {key: text for key in _ANNOTATIONS if (text := dig(obj, "metadata", "annotations", key)) is not None}
    return filled({"labels": dict(labels_of(obj)), "annotations": annotations})


def plain_spec(original: Json, keeps_claim: Callable[[str], bool], addresses: dict[str, str]) -> Json:
    """`addresses` gives each host address that has been met a simulated one, so that ports conflict as they did."""
    spec = {key: deepcopy(value) for key, value in original.items() if value not in (None, [], {})}
    for field in ("resourceClaims", "workloadRef", "schedulingGroup", "os", "activeDeadlineSeconds"):
        spec.pop(field, None)
    # The other volumes are settings, secrets and scratch space, or name a server.
    volumes = [volume for each in spec.pop("volumes", []) if (volume := _plain_volume(each, keeps_claim))]
    for number, container in enumerate(containers_of(spec), 1):
        container.setdefault("name", f"container-{number}")
        container["image"] = container.get("image") or _NO_IMAGE
        for port in items(container, "ports"):
            if port.get("hostIP", "0.0.0.0") != "0.0.0.0":
                port["hostIP"] = addresses.setdefault(port["hostIP"], f"10.89.255.{len(addresses) % 250 + 1}")
    for holder in (spec, *containers_of(spec)):
        if dig(holder, "securityContext", "seccompProfile", "type") == "Localhost":
            holder["securityContext"]["seccompProfile"]["type"] = "RuntimeDefault"
    if volumes and "containers" in spec:
        spec["volumes"] = volumes
    unmerge_label_keys(spec)
    return spec


def _plain_volume(volume: Json, keeps_claim: Callable[[str], bool]) -> Json | None:
    if claim := dig(volume, "persistentVolumeClaim", "claimName"):
        return {"name": volume["name"], "persistentVolumeClaim": {"claimName": claim}} if keeps_claim(claim) else None
    if template := dig(volume, "ephemeral", "volumeClaimTemplate"):
        return {"name": volume["name"], "ephemeral": {"volumeClaimTemplate": {"spec": template.get("spec", {})}}}
    # A Pod Security Standard may forbid it.
    return {"name": volume["name"], "hostPath": {"path": "/imported"}} if "hostPath" in volume else None


def without_usual_tolerations(spec: Json) -> None:
    """The simulator adds its own, with which the loss of a node shows in seconds."""

    def is_usual(toleration: Json) -> bool:
        is_for_a_lost_node = toleration.get("key") in (NOT_READY, UNREACHABLE)
        return is_for_a_lost_node and toleration.get("tolerationSeconds") in _USUAL_TOLERATION_SECONDS

    if own := [toleration for toleration in spec.pop("tolerations", []) if not is_usual(toleration)]:
        spec["tolerations"] = own


def stay_on_the_node(spec: Json, taints: Sequence[Json]) -> None:
    """The real pod's time on a tainted node was running out. The twin's waits for its user."""
    for taint in (taint for taint in taints if taint["effect"] == "NoExecute"):
        covering = [toleration for toleration in items(spec, "tolerations") if covers(toleration, taint)]
        for toleration in covering:
            toleration.pop("tolerationSeconds", None)
        if not covering:
            lasting = {"key": taint["key"], "operator": "Exists", "effect": "NoExecute"}
            spec["tolerations"] = [*items(spec, "tolerations"), lasting]


def plain_status(pod: Json, spec: Json, *, is_node_down: bool) -> Json:
    """Of a pod that has a node. Messages are left out, since they may hold addresses."""
    status = pod.get("status") or {}
    # Some dumps were made with no kubelet, or without statuses.
    is_unreported = not status.get("containerStatuses") and not status.get("initContainerStatuses")
    if not is_finished(pod) and (is_ready(pod) or is_node_down or is_unreported):
        return {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    plain = {key: status[key] for key in ("phase", "reason") if key in status}
    plain["conditions"] = [{"type": "PodScheduled", "status": "True"}, {"type": "Ready", "status": "False"}]
    for containers, statuses in (("containers", "containerStatuses"), ("initContainers", "initContainerStatuses")):
        images = {container["name"]: container["image"] for container in items(spec, containers)}
        if known := [_plain_container(each, images) for each in items(status, statuses) if each.get("name") in images]:
            plain[statuses] = known
    return {"phase": "Pending"} | plain


def _plain_container(status: Json, images: dict[str, str]) -> Json:
    state = {name: without(details, "message") for name, details in status.get("state", {}).items()}
    counts = {"ready": status.get("ready", False), "restartCount": status.get("restartCount", 0)}
    return {"name": status["name"], "image": images[status["name"]], "imageID": "", **counts, "state": state}
