"""Each field that an explanation or a twin reads, by kind.

A field that is not named here never reaches the model from a dump. A suggestion may rewrite a whole list of
tolerations, affinity terms, spread constraints or ports, so those are named in full.
"""

import re
from typing import Any

from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_clusters.kube.templates import CONTROLLERS
from schedlab_clusters.model.scheduling.view import PREFERRED, REQUIRED

from .shape import InvalidField, checker, quantities, texts


def _text_fields(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, str)


_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_POLICIES = ("Honor", "Ignore")
_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")

_LINK = _text_fields("kind", "name", "namespace", "uid")
_METADATA = {
    **_text_fields("name", "generateName", "namespace", "uid", "creationTimestamp", "deletionTimestamp"),
    "labels": texts,
    "annotations": texts,
    "ownerReferences": [{"kind!": str, "name!": str, "uid": str, "controller": bool}],
}
_CONDITIONS = [_text_fields("type!", "status", "reason", "message")]
_SELECTOR = {"matchLabels": texts, "matchExpressions": [{"key!": str, "operator!": _OPERATORS, "values": [str]}]}
_NODE_REQUIREMENTS = [{"key!": str, "operator!": (*_OPERATORS, "Gt", "Lt"), "values": [str]}]
_NODE_TERM = {"matchExpressions": _NODE_REQUIREMENTS, "matchFields": _NODE_REQUIREMENTS}
_NODE_SELECTOR = {"nodeSelectorTerms": [_NODE_TERM]}
_SELECTION = {"labelSelector": _SELECTOR, "topologyKey!": str, "matchLabelKeys": [str]}
_POD_TERM = {**_SELECTION, "mismatchLabelKeys": [str], "namespaces": [str], "namespaceSelector": _SELECTOR}
_POD_AFFINITY = {REQUIRED: [_POD_TERM], PREFERRED: [{"weight": int, "podAffinityTerm!": _POD_TERM}]}
_TOLERATIONS = [
    {
        **_text_fields("key", "value"),
        "operator": ("Equal", "Exists", "Gt", "Lt", ""),
        "effect": (*_EFFECTS, ""),
        "tolerationSeconds": int,
    }
]
_RESOURCES = {"requests": quantities, "limits": quantities}
_SECURITY = {
    **dict.fromkeys(["runAsNonRoot", "privileged", "allowPrivilegeEscalation"], bool),
    "runAsUser": int,
    "capabilities": {"add": [str], "drop": [str]},
    "seccompProfile": {"type": str},
}
_STORAGE = {**_text_fields("storageClassName", "volumeMode", "volumeAttributesClassName"), "accessModes": [str]}
_CLAIM_SPEC = {**_STORAGE, "volumeName": str, "resources": _RESOURCES, "selector": _SELECTOR}
_CLAIM_TEMPLATE = {"metadata": _METADATA, "spec": _CLAIM_SPEC}
_CONTAINER = {
    **_text_fields("name", "image", "restartPolicy"),
    "securityContext": _SECURITY,
    "resources": _RESOURCES,
    "ports": [{**_text_fields("name", "protocol", "hostIP"), "containerPort": int, "hostPort": int}],
}
_DISK = {
    **_text_fields("pdName", "volumeID", "diskName", "volumePath", "iqn", "image", "pool"),
    "monitors": [str],
    "readOnly": bool,
}
_VOLUME = {
    "name!": str,
    "persistentVolumeClaim": {"claimName!": str},
    "ephemeral": {"volumeClaimTemplate!": _CLAIM_TEMPLATE},
    "hostPath": {},
    **dict.fromkeys(["gcePersistentDisk", "awsElasticBlockStore", "iscsi", "rbd"], _DISK),
    **dict.fromkeys(["azureDisk", "cinder", "portworxVolume", "vsphereVolume"], _DISK),
}
_POD_SPEC = {
    **_text_fields("nodeName", "schedulerName", "priorityClassName", "runtimeClassName", "preemptionPolicy"),
    "containers!": [_CONTAINER],
    "initContainers": [_CONTAINER],
    "resources": _RESOURCES,
    "overhead": quantities,
    "priority": int,
    "activeDeadlineSeconds": int,
    **dict.fromkeys(["hostNetwork", "hostPID", "hostIPC"], bool),
    "restartPolicy": str,
    "os": {"name": str},
    "securityContext": {key: _SECURITY[key] for key in ("runAsNonRoot", "runAsUser", "seccompProfile")},
    "nodeSelector": texts,
    "affinity": {
        "nodeAffinity": {REQUIRED: _NODE_SELECTOR, PREFERRED: [{"weight": int, "preference": _NODE_TERM}]},
        "podAffinity": _POD_AFFINITY,
        "podAntiAffinity": _POD_AFFINITY,
    },
    "tolerations": _TOLERATIONS,
    "topologySpreadConstraints": [
        {
            **_SELECTION,
            "maxSkew!": int,
            "minDomains": int,
            "whenUnsatisfiable": ("DoNotSchedule", "ScheduleAnyway"),
            "nodeAffinityPolicy": _POLICIES,
            "nodeTaintsPolicy": _POLICIES,
        }
    ],
    "volumes": [_VOLUME],
    "schedulingGates": [{"name!": str}],
    "resourceClaims": [{"name!": str}],
    "workloadRef": {"name": str},
    "schedulingGroup": {"podGroupName": str},
}
_CONTAINER_STATUS = {
    "name": str,
    "ready": bool,
    "restartCount": int,
    "state": {
        "waiting": _text_fields("reason", "message"),
        "running": {},
        "terminated": {"exitCode": int, "reason": str},
    },
    "resources": {"requests": quantities},
    "allocatedResources": quantities,
}
_POD = {
    "spec!": _POD_SPEC,
    "status": {
        **_text_fields("phase", "reason", "message", "nominatedNodeName", "startTime"),
        "conditions": _CONDITIONS,
        "containerStatuses": [_CONTAINER_STATUS],
        "initContainerStatuses": [_CONTAINER_STATUS],
    },
}


def _count_or_share(value: Any) -> None:
    if not re.fullmatch(r"[0-9]{1,9}%?", str(value) if isinstance(value, int | str) else ""):
        raise InvalidField("must be a number of pods, or a percentage such as 25%.")


_STRATEGY = {
    "type": str,
    "rollingUpdate": {"maxUnavailable": _count_or_share, "maxSurge": _count_or_share, "partition": int},
}
_WORKLOAD = {
    "spec!": {
        **dict.fromkeys(["replicas", "parallelism", "completions", "backoffLimit"], int),
        **dict.fromkeys(["paused", "suspend"], bool),
        **_text_fields("serviceName", "podManagementPolicy"),
        "selector": _SELECTOR,
        "template!": {"metadata": _METADATA, "spec!": _POD_SPEC},
        "strategy": _STRATEGY,
        "updateStrategy": _STRATEGY,
        "ordinals": {"start": int},
        "volumeClaimTemplates": [_CLAIM_TEMPLATE],
    },
    "status": {
        "conditions": _CONDITIONS,
        **_text_fields("currentRevision", "updateRevision"),
        "succeeded": int,
        "updatedNumberScheduled": int,
    },
}
_NODE = {
    "spec": {"unschedulable": bool, "taints": [{"key!": str, "value": str, "effect!": _EFFECTS}]},
    "status": {
        "capacity": quantities,
        "allocatable": quantities,
        "conditions": _CONDITIONS,
        "nodeInfo": _text_fields("kubeletVersion", "operatingSystem", "architecture"),
    },
}
_CLAIM = {"spec!": _CLAIM_SPEC, "status": {"phase": str}}
_PERSISTENT_VOLUME = {
    "spec!": {
        **_STORAGE,
        "capacity": quantities,
        "claimRef": _LINK,
        "persistentVolumeReclaimPolicy": str,
        "csi": _text_fields("driver!", "volumeHandle!"),
        "nodeAffinity": {"required": _NODE_SELECTOR},
    },
    "status": {"phase": str},
}
_STORAGE_CLASS = {
    "provisioner!": str,
    "reclaimPolicy": str,
    "volumeBindingMode": ("Immediate", "WaitForFirstConsumer"),
    "allowedTopologies": [{"matchLabelExpressions": [{"key!": str, "values": [str]}]}],
}
_CSI_NODE = {"spec": {"drivers": [{"name!": str, "allocatable": {"count": int}}]}}
_SCOPE = {**_text_fields("scopeName", "operator"), "values": [str]}
_QUOTA = {
    "spec": {"hard": quantities, "scopes": [str], "scopeSelector": {"matchExpressions": [_SCOPE]}},
    "status": {"used": quantities},
}
_LIMITS = {
    "type": str,
    **dict.fromkeys(["default", "defaultRequest", "min", "max", "maxLimitRequestRatio"], quantities),
}
_PRIORITY_CLASS = {"value!": int, "globalDefault": bool, "preemptionPolicy": str}
_RUNTIME_CLASS = {
    "overhead": {"podFixed": quantities},
    "scheduling": {"nodeSelector": texts, "tolerations": _TOLERATIONS},
}
_EVENT = {
    **_text_fields("type", "reason", "message", "lastTimestamp", "eventTime"),
    "involvedObject": _LINK,
    "series": {"lastObservedTime": str},
}
_BUDGET = {
    "spec": {
        **dict.fromkeys(["minAvailable", "maxUnavailable"], _count_or_share),
        "selector": _SELECTOR,
        "unhealthyPodEvictionPolicy": str,
    }
}


def _port_or_name(value: Any) -> None:
    if type(value) not in (int, str):
        raise InvalidField("must be a port's number or its name.")


_SERVICE_PORT = {**_text_fields("name", "protocol"), "port": int, "targetPort": _port_or_name}

_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(CONTROLLERS, _WORKLOAD),
    "Node": _NODE,
    "Pod": _POD,
    "PersistentVolumeClaim": _CLAIM,
    "PersistentVolume": _PERSISTENT_VOLUME,
    "StorageClass": _STORAGE_CLASS,
    "CSINode": _CSI_NODE,
    "ResourceQuota": _QUOTA,
    "LimitRange": {"spec": {"limits": [_LIMITS]}},
    "PriorityClass": _PRIORITY_CLASS,
    "RuntimeClass": _RUNTIME_CLASS,
    "Event": _EVENT,
    "PodDisruptionBudget": _BUDGET,
    "Service": {"spec": {"selector": texts, "ports": [_SERVICE_PORT]}},
}
# Nodes matter most, so they are the first to be read, and to be named if they cannot be.
KINDS = dict(sorted(kinds_for(Use.EXPLAIN).items(), key=lambda entry: entry[0] != "Node"))
TWIN_KINDS = KINDS | kinds_for(Use.TWIN)
# For a kind that has no entry above, only the metadata is read.
SHAPES = {
    name: checker({"apiVersion": str, "kind": str, "metadata!": _METADATA, **_FIELDS.get(name, {})})
    for name in TWIN_KINDS
}
