"""A node, a pod or a rule in one line. Keyword arguments that a builder does not name go into the spec."""

from schedlab_clusters.kube.objects import HOSTNAME, ZONE
from schedlab_clusters.layout import parse_taint
from schedlab_clusters.model.scheduling.view import REQUIRED


def node(name, labels=None, *, zone=None, taints=(), allocatable=None, **spec):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOSTNAME: name, **({ZONE: zone} if zone else {}), **(labels or {})}},
        "spec": {"taints": [parse_taint(text) for text in taints], **spec},
        "status": {
            "allocatable": {"cpu": "4", "memory": "8Gi", "pods": "110", **(allocatable or {})},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }


def container(name="main", *, limits=None, **fields):
    requests = {key: fields.pop(key) for key in ("cpu", "memory") if key in fields} | fields.pop("requests", {})
    return {"name": name, "image": "app:1", "resources": {"requests": requests, "limits": limits or {}}, **fields}


def pod(name="subject", labels=None, *, on=None, namespace="default", meta=None, status=None, **spec):
    main = container(**{key: spec.pop(key) for key in ("cpu", "memory", "requests", "limits", "ports") if key in spec})
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "uid": f"uid-{name}",
            "labels": labels or {},
            **(meta or {}),
        },
        "spec": {"containers": [main], **({"nodeName": on} if on else {}), **spec},
        "status": status or {},
    }


def owned_by(kind, name):
    version = {"Job": "batch/v1", "Node": "v1"}.get(kind, "apps/v1")
    return {
        "ownerReferences": [
            {"apiVersion": version, "kind": kind, "name": name, "uid": f"uid-{name}", "controller": True}
        ]
    }


def namespace(name, labels=None):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}}}


def rule(key, operator, *values):
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


def node_affinity(*terms, field="matchExpressions"):
    return {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{field: list(term)} for term in terms]}}}


def term(labels, key=HOSTNAME, **fields):
    return {"labelSelector": {"matchLabels": labels}, "topologyKey": key, **fields}


def near(*terms):
    return {"podAffinity": {REQUIRED: list(terms)}}


def away_from(*terms):
    return {"podAntiAffinity": {REQUIRED: list(terms)}}


def spread(labels, key=ZONE, **fields):
    return {**term(labels, key), "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", **fields}


def mounts(*claims):
    return [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims]


def claim(name, *, volume=None, size="1Gi", meta=None, **spec):
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"name": name, "namespace": "default", "uid": f"uid-{name}", **(meta or {})},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": size}},
            **({"volumeName": volume} if volume else {}),
            **spec,
        },
        "status": {"phase": "Bound" if volume else "Pending"},
    }


def volume(name, labels=None, *, zone=None, size="1Gi", **spec):
    reach = {"required": {"nodeSelectorTerms": [{"matchExpressions": [rule(ZONE, "In", zone)]}]}}
    return {
        "apiVersion": "v1",
        "kind": "PersistentVolume",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": size},
            "csi": {"driver": "disk.example.com", "volumeHandle": name},
            **({"nodeAffinity": reach} if zone else {}),
            **spec,
        },
        "status": {"phase": "Available"},
    }


def storage_class(name, provisioner="disk.example.com", mode="WaitForFirstConsumer", **fields):
    kind = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass"}
    return {**kind, "metadata": {"name": name}, "provisioner": provisioner, "volumeBindingMode": mode, **fields}


def attach_limit(node_name, count):
    driver = {"name": "disk.example.com", "nodeID": node_name, "allocatable": {"count": count}}
    kind = {"apiVersion": "storage.k8s.io/v1", "kind": "CSINode"}
    return {**kind, "metadata": {"name": node_name}, "spec": {"drivers": [driver]}}


def table(cases):
    """Arguments for `parametrize`, from a mapping of a sentence to its case."""
    return {"argvalues": list(cases.values()), "ids": list(cases)}
