"""What is the author's in an object, and how it is written back."""

from copy import deepcopy

from clusters.tests.journal.entries import pod, stored, web
from grader.tests.tables import table
from schedlab_clusters.journal.user_fields import difference, patched, user_fields, with_user_fields
from schedlab_clusters.kube.objects import NOT_READY, UNREACHABLE, UNSCHEDULABLE, dig

PATCHES = {
    "equal objects need no patch": ({"a": {"b": 1}}, {"a": {"b": 1}}, {}),
    "only the changed leaf is named": ({"a": {"b": 1, "c": 2}}, {"a": {"b": 1, "c": 3}}, {"a": {"c": 3}}),
    "a removed key is null": ({"a": 1, "b": 2}, {"a": 1}, {"b": None}),
    "a list is replaced whole": ({"a": [1, 2]}, {"a": [1]}, {"a": [1]}),
    "zero and false are values": ({}, {"a": 0, "b": False}, {"a": 0, "b": False}),
    "an empty map is a value": ({}, {"emptyDir": {}}, {"emptyDir": {}}),
    "a map can take the place of a number": ({"a": 1}, {"a": {"b": 1}}, {"a": {"b": 1}}),
}


@table("old, new, patch", PATCHES)
def test_merge_patches(old, new, patch):
    before = deepcopy(old)
    assert difference(old, new) == patch
    assert patched(old, patch) == new
    assert old == before


def with_metadata(obj, **metadata):
    return obj | {"metadata": obj["metadata"] | metadata}


def taints(*keys):
    return [{"key": key, "effect": "NoSchedule"} for key in keys]


def node(*keys, **spec):
    return stored("Node", "node-1", namespace="", spec={"taints": taints(*keys), **spec})


def job(**spec):
    template = {"metadata": {"labels": JOB_LABELS}}
    return stored("Job", "etl", JOB_LABELS, spec={"selector": {"matchLabels": UIDS}, "template": template, **spec})


def service(address):
    return stored("Service", "web", spec={"clusterIP": address, "clusterIPs": [address]})


UIDS = {"controller-uid": "1", "batch.kubernetes.io/controller-uid": "1"}
JOB_LABELS = {"app": "etl", **UIDS}
DATA = [{"name": "data"}]
VOLUMES = [*DATA, {"name": "kube-api-access-r6ffj"}]
MOUNTING = [{"name": "main", "volumeMounts": VOLUMES}]
WITH_TOKEN = stored(
    "Pod", "web-1", spec={"volumes": VOLUMES, "containers": MOUNTING, "initContainers": deepcopy(MOUNTING)}
)
CLAIM = stored("PersistentVolumeClaim", "data")
FIELDS = {
    "the status is Kubernetes'": (web(), "status", None),
    "so are the UID, the versions and the owner": (
        with_metadata(web(labels={"a": "1"}), ownerReferences=[{"uid": "1"}]),
        "metadata",
        {"labels": {"a": "1"}, "annotations": {}},
    ),
    "so is the revision": (
        with_metadata(web(), annotations={"deployment.kubernetes.io/revision": "2", "a": "1"}),
        "metadata.annotations",
        {"a": "1"},
    ),
    "only the author's finalizers are kept": (
        with_metadata(CLAIM, finalizers=["kubernetes.io/pvc-protection", "orphan", "kubernetes.io/mine"]),
        "metadata.finalizers",
        ["kubernetes.io/mine"],
    ),
    "a node keeps its cordon and its author's taints": (
        node("team", NOT_READY, UNREACHABLE, UNSCHEDULABLE, "ToBeDeletedByClusterAutoscaler", unschedulable=True),
        "spec",
        {"taints": taints("team"), "unschedulable": True},
    ),
    "a node loses its addresses": (node(podCIDR="x", podCIDRs=["x"], providerID="x"), "spec", {"taints": []}),
    "a pod loses its token's volume": (WITH_TOKEN, "spec.volumes", DATA),
    "its containers lose that mount": (WITH_TOKEN, "spec.containers", [{"name": "main", "volumeMounts": DATA}]),
    "so do its init containers": (WITH_TOKEN, "spec.initContainers", [{"name": "main", "volumeMounts": DATA}]),
    "a pod loses its Job's UID": (pod(labels=JOB_LABELS), "metadata.labels", {"app": "etl"}),
    "a Job loses its generated selector": (job(), "spec", {"template": {"metadata": {"labels": {"app": "etl"}}}}),
    "a Job loses its generated labels": (job(), "metadata.labels", {"app": "etl"}),
    "a Job keeps a manual selector": (job(manualSelector=True), "spec.selector", {"matchLabels": UIDS}),
    "a Service loses its address": (service("10.96.0.9"), "spec", {}),
    "a headless Service stays headless": (service("None"), "spec.clusterIP", "None"),
    "a volume names its claim without the UID": (
        stored("PersistentVolume", "disk", spec={"claimRef": {"name": "data", "uid": "1", "resourceVersion": "2"}}),
        "spec.claimRef",
        {"name": "data"},
    ),
    "an unclaimed volume stays unclaimed": (stored("PersistentVolume", "disk", spec={}), "spec", {}),
    "a Secret keeps its values": (stored("Secret", "login", data={"password": "eA=="}), "data", {"password": "eA=="}),
    "a token loses what its controller filled in": (
        stored("Secret", "bot", type="kubernetes.io/service-account-token", data={"token": "eA==", "mine": "eA=="}),
        "data",
        {"mine": "eA=="},
    ),
    "a Secret holds no text values": (
        stored("Secret", "login", stringData={"a": "b"}),
        "stringData",
        None,
    ),
    "a ConfigMap keeps its values": (stored("ConfigMap", "settings", data={"mode": "fast"}), "data", {"mode": "fast"}),
}


@table("obj, path, expected", FIELDS)
def test_the_authors_part(obj, path, expected):
    before = deepcopy(obj)
    assert dig(user_fields(obj["kind"], obj), *path.split(".")) == expected
    assert obj == before


RUNNING = pod(on="node-1")
TOLERATIONS = [{"operator": "Exists"}]
EDITED = {
    "spec": {"nodeName": "node-2", "tolerations": TOLERATIONS, "containers": [{"name": "main", "image": "web:2"}]}
}
FORGED = with_metadata(web(3, version=9), uid="forged", ownerReferences=[{"uid": "forged"}])
WRITTEN = {
    "the wanted spec replaces the present one": (web(paused=True), web(3), "spec", {"replicas": 3}),
    "a status cannot pass through": (web(), FORGED, "status", web()["status"]),
    "a UID cannot pass through": (web(), FORGED, "metadata.uid", "uid-web"),
    "an owner cannot pass through": (web(), FORGED, "metadata.ownerReferences", None),
    "Kubernetes' finalizers stay, and the author's are replaced": (
        with_metadata(web(), finalizers=["a.io/old", "orphan"]),
        with_metadata(web(), finalizers=["a.io/new"]),
        "metadata.finalizers",
        ["a.io/new", "orphan"],
    ),
    "Kubernetes' taints stay, and the author's are replaced": (
        node("old", UNREACHABLE),
        node("new", NOT_READY),
        "spec.taints",
        taints("new", UNREACHABLE),
    ),
    "a Service keeps its address": (service("10.96.0.9"), service("10.96.0.1"), "spec.clusterIP", "10.96.0.9"),
    "a pod stays on its node": (RUNNING, EDITED, "spec.nodeName", "node-1"),
    "a pod gets new tolerations": (RUNNING, EDITED, "spec.tolerations", TOLERATIONS),
    "a pod loses its gates": (
        RUNNING | {"spec": pod()["spec"] | {"schedulingGates": [{"name": "wait"}]}},
        pod(),
        "spec.schedulingGates",
        None,
    ),
}


@table("current, wanted, path, expected", WRITTEN)
def test_writing_the_authors_part_back(current, wanted, path, expected):
    assert dig(with_user_fields(current["kind"], current, wanted), *path.split(".")) == expected


def test_a_container_gets_its_new_image_and_keeps_its_token():
    [container] = with_user_fields("Pod", WITH_TOKEN, EDITED)["spec"]["containers"]
    assert (container["image"], container["volumeMounts"]) == ("web:2", VOLUMES)
