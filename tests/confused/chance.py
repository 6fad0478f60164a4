"""Takes from a cluster's objects what is rightly different in another run of the same work. All else is compared."""

import json
import re
from copy import deepcopy

_UID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TOKEN_VOLUME = re.compile(r"^kube-api-access-\w{5}$")
_LAST_FIXED_NODE_PORT = 30085
_COMPONENTS_CONFIG_MAPS = (
    "kube-root-ca.crt",  # this cluster's authority
    "kube-apiserver-legacy-service-account-token-tracking",  # the day of its start
    "cluster-autoscaler-status",  # a report, with its time
)

# Why, and then the kind and the path of each field. A star is any kind, key or item.
_FIELDS = {
    "The API server counts and dates the writes of each run": [
        ("*", "metadata", "uid"),
        ("*", "metadata", "resourceVersion"),
        ("*", "metadata", "generation"),
        ("*", "metadata", "creationTimestamp"),
        ("*", "metadata", "managedFields"),
        ("Node", "spec", "taints", "*", "timeAdded"),
    ],
    "The API server copies a Job's UID there, but only if the Job has no label of its own": [
        ("Job", "metadata", "labels", "controller-uid"),
        ("Job", "metadata", "labels", "batch.kubernetes.io/controller-uid"),
    ],
    "The volume controller's note to a provisioner, which it writes only if it sees the claim before its volume": [
        ("PersistentVolumeClaim", "metadata", "annotations", "volume.beta.kubernetes.io/storage-provisioner"),
        ("PersistentVolumeClaim", "metadata", "annotations", "volume.kubernetes.io/storage-provisioner"),
    ],
    "A kubelet shortens it once the containers have stopped": [("Pod", "metadata", "deletionGracePeriodSeconds")],
    "A kubelet notes when it read the manifest": [("Pod", "metadata", "annotations", "kubernetes.io/config.seen")],
    "Each cluster has its own authority, which signs with the time of day": [
        ("CertificateSigningRequest", "status", "certificate"),
        ("CertificateSigningRequest", "status", "conditions", "*", "lastUpdateTime"),
        ("CertificateSigningRequest", "status", "conditions", "*", "lastTransitionTime"),
    ],
    "A unit's history is of one run": [("Machine", "units", "*", key) for key in ("log", "since", "pid", "restarts")],
}


def _at(value, *path):
    for key in path:
        value = value.get(key, {})
    return value


def _drop(value, path):
    first, *rest = path
    if first == "*":
        for each in value.values() if isinstance(value, dict) else value:
            _drop(each, rest)
    elif not rest:
        value.pop(first, None)
    elif first in value:
        _drop(value[first], rest)


def _is_a_components_own(obj, services):
    metadata, labels = obj["metadata"], _at(obj, "metadata", "labels")
    match obj["kind"]:
        case "Lease":
            # Heartbeats.
            return metadata["namespace"] == "kube-node-lease" or "apiserver.kubernetes.io/identity" in labels
        case "ConfigMap":
            return metadata["name"] in _COMPONENTS_CONFIG_MAPS
        case "Endpoints":
            # The addresses of the pods that a Service selects.
            return bool(_at(services.get((metadata["namespace"], metadata["name"]), {}), "spec", "selector"))
        case "EndpointSlice":
            return labels.get("endpointslice.kubernetes.io/managed-by", "").endswith("-controller.k8s.io")
        case "IPAddress":
            # The address that a Service was given.
            return "ipaddress.kubernetes.io/managed-by" in labels
    return False


def _is_leaving(obj):
    """A pod in its grace period is as good as gone, and a replay does not wait for that period."""
    return obj["kind"] == "Pod" and "deletionTimestamp" in obj["metadata"] and not obj["metadata"].get("finalizers")


def _has_a_learners_status(obj):
    """Any other status is a component's report, which it makes again. The score shows whether that is the same."""
    group = obj["apiVersion"].rpartition("/")[0]
    is_custom = "." in group and not group.endswith(".k8s.io")
    return is_custom or obj["kind"] == "CertificateSigningRequest"


def _steady_name(obj):
    """A generated name keeps its prefix. A StatefulSet's pods have a prefix too, but their names are not drawn."""
    name, prefix = obj["metadata"]["name"], obj["metadata"].get("generateName")
    return f"{prefix}*" if prefix and not re.fullmatch(r"\d{1,3}", name.removeprefix(prefix)) else name


def _with_steady_texts(value, owners):
    """A UID becomes the name of the object that has it, so a reference to the wrong object still shows."""
    if isinstance(value, dict):
        steady = {key: _with_steady_texts(each, owners) for key, each in value.items()}
        # Kubernetes makes no difference between an empty map and none.
        return {key: each for key, each in steady.items() if each != {} or key not in ("labels", "annotations")}
    if isinstance(value, list):
        return [_with_steady_texts(each, owners) for each in value]
    if isinstance(value, str):
        return owners.get(value) or _TOKEN_VOLUME.sub("kube-api-access-*", _UID.sub("(a UID)", value))
    return value


def _drop_what_was_assigned(obj):
    spec = obj.get("spec", {})
    match obj["kind"]:
        case "Service" if spec.get("clusterIP") != "None":
            # The API server draws the address. It draws node ports too, but from above the band for fixed ones.
            _drop(spec, ["clusterIP"])
            _drop(spec, ["clusterIPs"])
            for port in spec.get("ports", []):
                if port.get("nodePort", 0) > _LAST_FIXED_NODE_PORT:
                    port["nodePort"] = "drawn"
            if obj["metadata"]["name"] == "kubernetes":
                # The API server listens on any free port.
                _drop(spec, ["ports", "*", "targetPort"])
        case "ConfigMap" if obj["metadata"]["name"] == "simulated-cloud":
            # The rest is dates and history. The instances are compared as nodes.
            groups = json.loads(obj["data"]["groups"])
            obj["data"] = {group["name"]: [group[key] for key in ("min", "size", "max")] for group in groups}
        case "Secret" if obj["type"] == "kubernetes.io/service-account-token":
            # A controller fills it, and signs with this cluster's key.
            obj["data"] = sorted(obj.get("data", {}))
        case "Pod":
            # The Job controller holds a pod until it has counted its end, which may come at any moment.
            finalizers = obj["metadata"].get("finalizers", [])
            obj["metadata"]["finalizers"] = [name for name in finalizers if name != "batch.kubernetes.io/job-tracking"]
        case "Node":
            # Two controllers taint a node that has gone silent, and either may be first.
            spec.get("taints", []).sort(key=lambda taint: (taint["key"], taint["effect"]))
        case "PersistentVolume":
            _drop(spec, ["claimRef", "resourceVersion"])


def _steady(obj, owners):
    obj = deepcopy(obj)
    metadata = obj["metadata"]
    metadata["name"] = _steady_name(obj)
    if "deletionTimestamp" in metadata:
        metadata["deletionTimestamp"] = "set"
    if not _has_a_learners_status(obj):
        obj.pop("status", None)
    for kind, *path in (field for fields in _FIELDS.values() for field in fields):
        if kind in ("*", obj["kind"]):
            _drop(obj, path)
    _drop_what_was_assigned(obj)
    return _with_steady_texts(obj, owners)


def without_chance(objects):
    services = {(o["metadata"]["namespace"], o["metadata"]["name"]): o for o in objects if o["kind"] == "Service"}
    owners = {
        obj["metadata"]["uid"]: f"(the UID of {obj['kind']} {_UID.sub('*', _steady_name(obj))})"
        for obj in objects
        if "uid" in obj["metadata"]
    }
    return [_steady(obj, owners) for obj in objects if not (_is_a_components_own(obj, services) or _is_leaving(obj))]
