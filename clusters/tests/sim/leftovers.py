"""Uses a cluster in every way that could outlast a reset, and compares it afterwards with what it was before."""

import json

from .rig import deployment, eventually

_ADMISSION = "admissionregistration.k8s.io/v1"
_RULES = [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods", "services"]}]
# They change with time, or have generated names.
_UNSTEADY = ("events", "componentstatuses", "metrics.k8s.io", "controllerrevisions", "certificatesigningrequests")
_SYSTEMS_OWN = (
    "apiservice/v1beta1.metrics.k8s.io",
    "configmap/kube-root-ca.crt",
    "configmap/kube-apiserver-legacy-service-account-token-tracking -n kube-system",
    "serviceaccount/default",
    "service/kubernetes",
    "namespace/default",
    "clusterrole/view",
)


def _named(version, kind, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


FIXED_SERVICE = _named(
    "v1",
    "Service",
    "fixed",
    spec={"type": "NodePort", "clusterIP": "10.96.7.7", "ports": [{"port": 80, "nodePort": 30080}]},
)
_WEBHOOK = {
    "name": "gone.example.test",
    "clientConfig": {"service": {"namespace": "default", "name": "gone"}},
    "rules": _RULES,
    "sideEffects": "None",
    "admissionReviewVersions": ["v1"],
}
_REFUSING = [
    _named(
        _ADMISSION,
        "ValidatingAdmissionPolicy",
        "none",
        spec={"matchConstraints": {"resourceRules": _RULES}, "validations": [{"expression": "false"}]},
    ),
    _named(
        _ADMISSION,
        "ValidatingAdmissionPolicyBinding",
        "none",
        spec={"policyName": "none", "validationActions": ["Deny"]},
    ),
]
_WEBHOOKS = [
    _named(_ADMISSION, f"{kind}WebhookConfiguration", "gone", webhooks=[_WEBHOOK])
    for kind in ("Mutating", "Validating")
]
_SCHEMA = {"openAPIV3Schema": {"type": "object"}}
_DEFINITION = _named(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.test",
    spec={
        "group": "example.test",
        "scope": "Namespaced",
        "names": {"plural": "widgets", "kind": "Widget"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": _SCHEMA}],
    },
)


def _contents(rig):
    """Each object's kind, namespace and name, and whether it has the test's label. A generated name is cut short."""
    listed = json.loads(rig.kubectl("get", "--raw", "/apis"))
    resources = rig.attempt("api-resources", "--verbs=list", "-o", "name").stdout.split()
    steady = [resource for resource in resources if not any(word in resource for word in _UNSTEADY)]
    found = [("APIGroup", group["name"]) for group in listed["groups"]]
    for obj in json.loads(rig.kubectl("get", ",".join(steady), "-A", "-o", "json"))["items"]:
        metadata = obj["metadata"]
        name = metadata.get("generateName") or metadata["name"]
        found.append((obj["kind"], metadata.get("namespace", ""), name, "used" in metadata.get("labels", {})))
    return sorted(found)


def _use(rig):
    """Returns the subjects of events that Kubernetes might write late."""
    rig.kubectl("create", "namespace", "shop")
    for number in range(8):
        rig.kubectl("create", "service", "clusterip", f"shop-{number}", "--tcp=80", "-n", "shop")
    rig.apply(FIXED_SERVICE, _DEFINITION, _named("coordination.k8s.io/v1", "Lease", "leader"), deployment("web", 0))
    rig.kubectl("wait", "--for=condition=Established", "crd/widgets.example.test")
    widget = _named("example.test/v1", "Widget", "one")
    eventually(lambda: not rig.attempt("create", "-f", "-", stdin=json.dumps(widget)).returncode)
    for target in _SYSTEMS_OWN:
        rig.kubectl("label", *target.split(), "used=yes")
    rig.apply(*_REFUSING)
    eventually(lambda: "denied" in rig.attempt("run", "probe", "--image=nginx", "--dry-run=server").stderr)
    rig.apply(*_WEBHOOKS)
    subjects = [{"kind": "Endpoints", "name": "shop-0"}, {"kind": "Pod", "name": "gone", "namespace": "default"}]
    for obj in json.loads(rig.kubectl("get", "widget/one", "lease/leader", "deployment/web", "-o", "json"))["items"]:
        subjects.append({"kind": obj["kind"], "namespace": "default", "uid": obj["metadata"]["uid"]})
    return subjects


def _late_event(name, subject):
    fields = {"type": "Warning", "reason": "Late", "source": {"component": "some-controller"}}
    return _named("v1", "Event", name, involvedObject=subject, **fields)


def assert_nothing_is_left(rig, layout):
    before = _contents(rig)
    subjects = _use(rig)
    with rig.cluster.stage(layout):
        rig.apply(FIXED_SERVICE)
        rig.kubectl("delete", "service", "fixed")
        rig.settle()

    present = {"kind": "Pod", "namespace": "kube-system", "name": "kube-scheduler-control-plane"}
    late = [_late_event(f"late-{number}", subject) for number, subject in enumerate(subjects)]
    true = _late_event("true", present) | {"metadata": {"name": "true", "namespace": "kube-system"}}
    rig.kubectl("create", "-f", "-", stdin="\n".join(map(json.dumps, [true, *late])))

    def clues():
        events = rig.cluster.snapshot().of_kind("Event")
        return [
            e["metadata"]["name"] for e in events if e["reason"] == "Late" or e["reason"] == "FailedToCreateEndpoint"
        ]

    try:
        eventually(lambda: clues() == ["true"] and _contents(rig) == before, 20)
    finally:
        print(clues(), set(_contents(rig)) ^ set(before))
    assert '"Starting"' not in rig.kubectl("logs", "-n", "kube-system", "kube-controller-manager-control-plane")
