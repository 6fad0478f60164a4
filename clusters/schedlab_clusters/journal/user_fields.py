"""The fields of an object that a user sets, without those that Kubernetes generates or reports.

A journal holds only these fields, and a replay writes only these, so no status, owner or UID can pass through.
"""

from copy import deepcopy
from typing import Any

from ..kube.objects import Json, dig, items, taints_of
from ..kube.taints import is_managed, permanent_taints
from ..kube.templates import containers_of

_JOB_UIDS = ("controller-uid", "batch.kubernetes.io/controller-uid")
_REVISIONS = ("deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation")
_ACCOUNT_VOLUME = "kube-api-access-"
# The API server refuses a Secret of a built-in type if one of these is empty. This is {} in base64.
_PLACEHOLDERS = dict.fromkeys((".dockerconfigjson", ".dockercfg", "ssh-privatekey"), "e30=")
_TOKENS_ACCOUNT = "kubernetes.io/service-account.name"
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


def _is_generated_finalizer(name: str) -> bool:
    return "kubernetes" in name or name in ("orphan", "foregroundDeletion")


def _drop(mapping: Json | None, *keys: str) -> None:
    if mapping:
        for key in keys:
            mapping.pop(key, None)


def user_fields(kind: str, obj: Json) -> Json:
    own = deepcopy({key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "status")})
    metadata, spec = own.pop("metadata", {}), own.get("spec", {})
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    _drop(annotations, *_REVISIONS)
    match kind:
        case "Node":
            _drop(spec, "podCIDR", "podCIDRs", "providerID")
            spec["taints"] = permanent_taints(own)
        case "Pod":
            _drop(labels, *_JOB_UIDS)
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
            # Journals are handed in, and a pod needs only the keys to start.
            own["data"] = {key: _PLACEHOLDERS.get(key, "") for key in own.get("data", {})}
            _drop(own, "stringData")
            annotations = {key: value for key, value in annotations.items() if key == _TOKENS_ACCOUNT}
    finalizers = [name for name in items(metadata, "finalizers") if not _is_generated_finalizer(name)]
    # The two maps are there even when empty, so that a patch names the keys that were removed.
    kept = {"labels": labels, "annotations": annotations, **({"finalizers": finalizers} if finalizers else {})}
    return {"metadata": kept, **own}


def with_user_fields(kind: str, current: Json, wanted: Json) -> Json:
    """Return the object to write: `current`, with its user fields replaced by those of `wanted`."""
    wanted = user_fields(kind, wanted)
    result: Json = patched(current, difference(user_fields(kind, current), wanted))
    generated = list(filter(_is_generated_finalizer, items(current, "metadata", "finalizers")))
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
