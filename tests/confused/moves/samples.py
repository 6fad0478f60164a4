"""A small valid object of each kind that can be written. Those of one name refer to each other."""

import base64
import zlib

from .keys import signing_request

_REVIEW = "It is a question, and is not stored."
LEFT_OUT = {
    "Binding": "It is not stored. It sets a pod's node, which `bind_by_hand` does.",
    "Event": "Events are not work: a resumed cluster reports its own.",
    "Node": "Machines register them. The moves in machines.py edit them.",
    "LocalSubjectAccessReview": _REVIEW,
    "SelfSubjectAccessReview": _REVIEW,
    "SelfSubjectReview": _REVIEW,
    "SelfSubjectRulesReview": _REVIEW,
    "SubjectAccessReview": _REVIEW,
    "TokenReview": _REVIEW,
}
READ_PODS = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]}
_CONFIG_MAP_WRITES = {
    "apiGroups": [""],
    "apiVersions": ["v1"],
    "resources": ["configmaps"],
    "operations": ["CREATE", "UPDATE"],
}


def encoded(data):
    return base64.b64encode(data).decode()


def pod_spec(command=("sleep", "3600"), cpu="10m", **spec):
    container = {"name": "c", "image": "busybox", "command": command, "resources": {"requests": {"cpu": cpu}}}
    return {"containers": [container], "terminationGracePeriodSeconds": 1, **spec}


def sample(kind, name, namespace="default", **fields):
    """The fields replace the sample's own."""
    return samples(name, namespace)[kind] | fields


def samples(name, namespace):
    found = {}
    for scope, groups in (({"namespace": namespace}, _namespaced(name)), ({}, _cluster_wide(name, namespace))):
        for api_version, kinds in groups.items():
            for kind, body in kinds.items():
                metadata = {"name": name, **scope, **body.get("metadata", {})}
                found[kind] = {"apiVersion": api_version, "kind": kind, **body, "metadata": metadata}
    return found


def _number(name):
    return zlib.crc32(name.encode()) % 80 + 1


def _role_ref(kind, name):
    return {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": name}


def _namespaced(name):
    labels = {"scratch": name}
    selector, template = {"matchLabels": labels}, {"metadata": {"labels": labels}, "spec": pod_spec()}
    workload = {"selector": selector, "template": template}
    job = {"template": {"spec": pod_spec(restartPolicy="Never")}}
    pod_address, ports = f"10.244.9.{_number(name)}", [{"port": 80}]
    node_port = {"type": "NodePort", "selector": labels, "ports": [{"port": 80, "nodePort": 30000 + _number(name)}]}
    claim = {"storageClassName": name, "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    scaled = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    devices = {"devices": {"requests": [{"name": "one", "exactly": {"deviceClassName": name}}]}}
    return {
        "v1": {
            "ConfigMap": {
                "data": {"text": "Zoë\r\n\t\u2028 \u0000", "empty": ""},
                "binaryData": {"bytes": encoded(bytes(range(256)))},
            },
            "Endpoints": {"subsets": [{"addresses": [{"ip": pod_address}], "ports": ports}]},
            "LimitRange": {"spec": {"limits": [{"type": "PersistentVolumeClaim", "max": {"storage": "9Ti"}}]}},
            "PersistentVolumeClaim": {"spec": claim},
            "Pod": template,
            "PodTemplate": {"template": template},
            "ReplicationController": {"spec": {"replicas": 2, "template": template}},
            "ResourceQuota": {"spec": {"hard": {"services.loadbalancers": "3"}}},
            "Secret": {"stringData": {"password": f"password of {name}"}},
            "Service": {"spec": node_port},
            "ServiceAccount": {"automountServiceAccountToken": False},
        },
        "apps/v1": {
            "ControllerRevision": {"revision": 1, "data": {"note": name}},
            "DaemonSet": {"spec": workload},
            "Deployment": {"spec": workload},
            "ReplicaSet": {"spec": workload},
            "StatefulSet": {"spec": workload | {"serviceName": name}},
        },
        "autoscaling/v2": {"HorizontalPodAutoscaler": {"spec": {"scaleTargetRef": scaled, "maxReplicas": 2}}},
        "batch/v1": {
            "CronJob": {"spec": {"schedule": "0 0 29 2 *", "jobTemplate": {"spec": job}}},
            "Job": {"spec": job},
        },
        "coordination.k8s.io/v1": {"Lease": {"spec": {"holderIdentity": name, "leaseDurationSeconds": 15}}},
        "discovery.k8s.io/v1": {
            "EndpointSlice": {"addressType": "IPv4", "endpoints": [{"addresses": [pod_address]}], "ports": ports}
        },
        "networking.k8s.io/v1": {
            "Ingress": {"spec": {"defaultBackend": {"service": {"name": name, "port": {"number": 80}}}}},
            "NetworkPolicy": {"spec": {"podSelector": selector, "ingress": [{"from": [{"podSelector": {}}]}]}},
        },
        "policy/v1": {"PodDisruptionBudget": {"spec": {"selector": selector, "maxUnavailable": 1}}},
        "rbac.authorization.k8s.io/v1": {
            "Role": {"rules": [READ_PODS]},
            "RoleBinding": {"roleRef": _role_ref("Role", name), "subjects": [{"kind": "User", "name": name}]},
        },
        "resource.k8s.io/v1": {
            "ResourceClaim": {"spec": devices},
            "ResourceClaimTemplate": {"spec": {"spec": devices}},
        },
        "storage.k8s.io/v1": {"CSIStorageCapacity": {"storageClassName": name, "capacity": "1Gi"}},
    }


def _definition(name):
    group = f"{name}.example.test"
    scale = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
        "subresources": {"status": {}, "scale": scale},
    }
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": group, "scope": "Namespaced", "names": names, "versions": [version]}
    return {"metadata": {"name": f"widgets.{group}"}, "spec": spec}


def _cluster_wide(name, namespace):
    driver, only_labelled = f"{name}.example.test", {"matchLabels": {"scratch": name}}
    # Only ever a Service of the lab's own cluster, and never a URL.
    service = {"name": name, "namespace": namespace}
    webhook = {
        "name": driver,
        "clientConfig": {"service": service},
        "rules": [_CONFIG_MAP_WRITES],
        "objectSelector": only_labelled,
        "failurePolicy": "Ignore",
        "timeoutSeconds": 1,
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    policy = {
        "matchConstraints": {"resourceRules": [_CONFIG_MAP_WRITES], "objectSelector": only_labelled},
        "validations": [{"expression": "has(object.data) && 'owner' in object.data"}],
    }
    served = {"group": driver, "version": "v2", "groupPriorityMinimum": 100, "versionPriority": 1, "service": service}
    request = {
        "request": encoded(signing_request(name)),
        "signerName": "kubernetes.io/kube-apiserver-client",
        "usages": ["client auth"],
    }
    volume = {
        "storageClassName": name,
        "accessModes": ["ReadWriteOnce"],
        "capacity": {"storage": "1Gi"},
        "hostPath": {"path": "/simulated"},
    }
    flow_rule = {
        "subjects": [{"kind": "User", "user": {"name": name}}],
        "nonResourceRules": [{"verbs": ["get"], "nonResourceURLs": ["/version"]}],
    }
    pool = {"name": name, "generation": 1, "resourceSliceCount": 1}
    parent = {"group": "example.test", "resource": "widgets", "name": name}
    return {
        "v1": {"Namespace": {}, "PersistentVolume": {"spec": volume}},
        "admissionregistration.k8s.io/v1": {
            "MutatingWebhookConfiguration": {"webhooks": [webhook]},
            "ValidatingAdmissionPolicy": {"spec": policy},
            "ValidatingAdmissionPolicyBinding": {"spec": {"policyName": name, "validationActions": ["Deny"]}},
            "ValidatingWebhookConfiguration": {"webhooks": [webhook]},
        },
        "apiextensions.k8s.io/v1": {"CustomResourceDefinition": _definition(name)},
        "apiregistration.k8s.io/v1": {"APIService": {"metadata": {"name": f"v2.{driver}"}, "spec": served}},
        "certificates.k8s.io/v1": {"CertificateSigningRequest": {"spec": request}},
        "flowcontrol.apiserver.k8s.io/v1": {
            "FlowSchema": {"spec": {"priorityLevelConfiguration": {"name": "workload-low"}, "rules": [flow_rule]}},
            "PriorityLevelConfiguration": {
                "spec": {"type": "Limited", "limited": {"limitResponse": {"type": "Reject"}}}
            },
        },
        "networking.k8s.io/v1": {
            "IPAddress": {"metadata": {"name": f"192.0.2.{_number(name)}"}, "spec": {"parentRef": parent}},
            "IngressClass": {"spec": {"controller": "example.test/ingress"}},
            "ServiceCIDR": {"spec": {"cidrs": [f"10.112.{_number(name)}.0/24"]}},
        },
        "node.k8s.io/v1": {"RuntimeClass": {"handler": "runc", "overhead": {"podFixed": {"cpu": "20m"}}}},
        "rbac.authorization.k8s.io/v1": {
            "ClusterRole": {"rules": [READ_PODS]},
            "ClusterRoleBinding": {
                "roleRef": _role_ref("ClusterRole", name),
                "subjects": [{"kind": "User", "name": name}],
            },
        },
        "resource.k8s.io/v1": {
            "DeviceClass": {"spec": {}},
            "ResourceSlice": {"spec": {"driver": driver, "pool": pool, "allNodes": True, "devices": [{"name": "a"}]}},
        },
        "scheduling.k8s.io/v1": {"PriorityClass": {"value": 1000 + _number(name)}},
        "storage.k8s.io/v1": {
            "CSIDriver": {"spec": {"attachRequired": False}},
            "CSINode": {"spec": {"drivers": [{"name": driver, "nodeID": name}]}},
            "StorageClass": {"provisioner": "kubernetes.io/no-provisioner"},
            "VolumeAttachment": {
                "spec": {"attacher": driver, "nodeName": name, "source": {"persistentVolumeName": name}}
            },
            "VolumeAttributesClass": {"driverName": driver, "parameters": {"speed": "fast"}},
        },
    }
