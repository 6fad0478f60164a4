"""The fields of an object that a user sets, without those that Kubernetes generates or reports.

A journal holds only these fields, and a replay writes only these, so no status, owner or UID passes through by chance.
"""

from copy import deepcopy
from typing import Any

from ..kube.objects import Json, dig, items, taints_of
from ..kube.taints import is_managed, permanent_taints
from ..kube.templates import containers_of
from .resources import is_custom

_JOB_UIDS = ("controller-uid", "batch.kubernetes.io/controller-uid")
_REVISIONS = ("deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")
_ACCOUNT_VOLUME = "kube-api-access-"
# A controller fills these in, and each run has another key to sign a token with.
_TOKEN_FIELDS = ("token", "ca.crt", "namespace")
_GARBAGE_COLLECTORS = ("orphan", "foregroundDeletion")
_GENERATED_FINALIZERS = {
    "PersistentVolumeClaim": ("kubernetes.io/pvc-protection",),
    "PersistentVolume": (
        *("kubernetes.io/pv-protection", "kubernetes.io/pv-controller"),
        "external-provisioner.volume.kubernetes.io/finalizer",
    ),
    "Pod": ("batch.kubernetes.io/job-tracking",),
    "Service": ("service.kubernetes.io/load-balancer-cleanup",),
}
_CHANGEABLE_IN_A_POD = ("tolerations", "schedulingGates", "activeDeadlineSeconds", "nodeSelector", "affinity")


def difference(old: Json, new: Json) -> Json:
    """Return the JSON merge patch that turns `old` into `new`."""
    patch: Json = {key: None for key in old if key not in new}
    for key, value in new.items():
        if value != old.get(key):
            both_maps = isinstance(value, dict) and isinstance(old.get(key), dict)
            patch[key] = difference(old[key], value) if both_maps else value
    return patch


def patched(target: Any, patch: Any) -> Any:
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = patched(result.get(key), value)
    return result


def _is_generated_finalizer(kind: str, name: str) -> bool:
    if "." in kind:
        # It is one of the kinds that are found by discovery. Of those, Kubernetes protects some of its own.
        is_protection = not _is_custom(kind) and name.partition("/")[0].endswith(("kubernetes.io", "k8s.io"))
        return is_protection or name in _GARBAGE_COLLECTORS
    return name in (*_GARBAGE_COLLECTORS, *_GENERATED_FINALIZERS.get(kind, ()))


def _is_custom(kind: str) -> bool:
    return is_custom(kind.partition(".")[2])


def _drop(mapping: Json | None, *keys: str) -> None:
    if mapping:
        for key in keys:
            mapping.pop(key, None)


def user_fields(kind: str, obj: Json) -> Json:
    """A kind that has no row in kinds.py is named with its group."""
    # A custom resource's status is a field like any other, unless its definition makes it a subresource.
    generated = ("apiVersion", "kind") if _is_custom(kind) else ("apiVersion", "kind", "status")
    own = deepcopy({key: value for key, value in obj.items() if key not in generated})
    metadata, spec = own.pop("metadata", {}), own.get("spec", {})
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    _drop(annotations, *_REVISIONS)
    match kind:
        case "Node":
            _drop(spec, "podCIDR", "podCIDRs", "providerID")
            spec["taints"] = permanent_taints(own)
        case "Pod":
            _drop(labels, *_JOB_UIDS)
            _drop(spec, "ephemeralContainers")
            containers = containers_of(spec)
            for holder, key in [(spec, "volumes"), *((container, "volumeMounts") for container in containers)]:
                holder[key] = [entry for entry in items(holder, key) if not entry["name"].startswith(_ACCOUNT_VOLUME)]
        case "Job" if not spec.get("manualSelector"):
            _drop(spec, "selector")
            _drop(labels, *_JOB_UIDS)
            _drop(dig(spec, "template", "metadata", "labels"), *_JOB_UIDS)
        case "Service" if spec.get("clusterIP") != "None":
            _drop(spec, "clusterIP", "clusterIPs")
        case "PersistentVolume":
            # An empty UID stays: it says that the volume is only reserved.
            _drop(spec.get("claimRef"), "resourceVersion", *(["uid"] if dig(spec, "claimRef", "uid") else []))
        case "Secret":
            own.setdefault("data", {})
            _drop(own, "stringData")
            if own.get("type") == "kubernetes.io/service-account-token":
                _drop(own["data"], *_TOKEN_FIELDS)
                _drop(annotations, "kubernetes.io/service-account.uid")
    finalizers = [name for name in items(metadata, "finalizers") if not _is_generated_finalizer(kind, name)]
    # The two maps are there even when empty, so that a patch names the keys that were removed.
    kept = {"labels": labels, "annotations": annotations, **({"finalizers": finalizers} if finalizers else {})}
    return {"metadata": kept, **own}


def with_user_fields(kind: str, current: Json, wanted: Json) -> Json:
    """Return the object to write: `current`, with its user fields replaced by those of `wanted`."""
    wanted = user_fields(kind, wanted)
    result: Json = patched(current, difference(user_fields(kind, current), wanted))
    generated = [name for name in items(current, "metadata", "finalizers") if _is_generated_finalizer(kind, name)]
    result["metadata"] = result["metadata"] | {"finalizers": items(wanted, "metadata", "finalizers") + generated}
    if kind == "Node":
        taints = taints_of(wanted) + list(filter(is_managed, taints_of(current)))
        result["spec"] = result["spec"] | {"taints": taints}
    elif kind == "Pod":
        result["spec"] = current["spec"] | {key: wanted["spec"].get(key) for key in _CHANGEABLE_IN_A_POD}
        for group in ("initContainers", "containers"):
            changed = {container["name"]: container for container in items(wanted, "spec", group)}
            result["spec"][group] = [
                container | {key: changed.get(container["name"], container).get(key) for key in ("image", "resources")}
                for container in items(current, "spec", group)
            ]
    return result
