"""Each case: the pod, the rest of the cluster, and the nodes that take it."""

import pytest

from clusters.tests.model.scheduling.builders import (
    attach_limit,
    away_from,
    claim,
    container,
    mounts,
    namespace,
    near,
    node,
    node_affinity,
    owned_by,
    pod,
    rule,
    spread,
    storage_class,
    table,
    term,
    volume,
)
from schedlab_clusters.kube.objects import HOSTNAME, UNSCHEDULABLE, ZONE
from schedlab_clusters.model.scheduling import ClusterView, first_fit, judge

WEB, DB = {"app": "web"}, {"app": "db"}
LEAVING = {"deletionTimestamp": "2025-01-01T00:00:00Z"}


def tolerating(**toleration):
    return pod(tolerations=[toleration])


GPU = [node("a", taints=["sku=gpu:NoSchedule"])]
TAINTS = {
    "a taint keeps a pod out": (pod(), GPU, ""),
    "Equal is the default operator": (tolerating(key="sku", value="gpu"), GPU, "a"),
    "Equal needs the same value": (tolerating(key="sku", value="GPU"), GPU, ""),
    "Equal without a value is no wildcard": (tolerating(key="sku"), GPU, ""),
    "Exists takes any value": (tolerating(key="sku", operator="Exists"), GPU, "a"),
    "Exists without a key tolerates all": (tolerating(operator="Exists"), GPU, "a"),
    "the effect must be the same": (tolerating(key="sku", value="gpu", effect="NoExecute"), GPU, ""),
    "each taint needs tolerating": (tolerating(key="x"), [node("a", taints=["x:NoSchedule", "y:NoExecute"])], ""),
    "PreferNoSchedule is no filter": (pod(), [node("a", taints=["x:PreferNoSchedule"])], "a"),
    "a cordoned node takes nothing": (pod(), [node("a", unschedulable=True), node("b")], "b"),
    "unless the pod tolerates that": (tolerating(key=UNSCHEDULABLE), [node("a", unschedulable=True)], "a"),
}

DISKS = [node("a", {"disk": "ssd", "gen": "5"}), node("b", {"disk": "hdd", "gen": "10"}), node("c")]
SSD, NEWER = rule("disk", "In", "ssd"), rule("gen", "Gt", "6")
NODE_AFFINITY = {
    "nodeName allows one node": (pod(on="b"), DISKS, "b"),
    "a selector needs the label": (pod(nodeSelector={"disk": "ssd"}), DISKS, "a"),
    "an empty value is no wildcard": (pod(nodeSelector={"disk": ""}), DISKS, ""),
    "NotIn takes a node without the label": (pod(affinity=node_affinity([rule("disk", "NotIn", "ssd")])), DISKS, "bc"),
    "DoesNotExist": (pod(affinity=node_affinity([rule("disk", "DoesNotExist")])), DISKS, "c"),
    "Gt compares numbers, not text": (pod(affinity=node_affinity([NEWER])), DISKS, "b"),
    "Lt needs a number": (pod(affinity=node_affinity([rule("disk", "Lt", "6")])), DISKS, ""),
    "terms are ORed": (pod(affinity=node_affinity([SSD], [NEWER])), DISKS, "ab"),
    "a term's rules are ANDed": (pod(affinity=node_affinity([SSD, NEWER])), DISKS, ""),
    "an empty term matches nothing": (pod(affinity=node_affinity([])), DISKS, ""),
    "selector and affinity must both hold": (pod(nodeSelector={"gen": "10"}, affinity=node_affinity([SSD])), DISKS, ""),
}


def serving(name="subject", on=None, **port):
    return pod(name, on=on, ports=[{"containerPort": 80, "hostPort": 80, **port}])


LISTENER = [node("a"), serving("other", "a", hostIP="10.0.0.1")]
PORT_80 = {"ports": [{"containerPort": 80, "hostPort": 80}]}
PORTS = {
    "every address clashes with one address": (serving(), LISTENER, ""),
    "two addresses do not clash": (serving(hostIP="10.0.0.2"), LISTENER, "a"),
    "two protocols do not clash": (serving(protocol="UDP"), LISTENER, "a"),
    "a container port is not a host port": (pod(ports=[{"containerPort": 80}]), LISTENER, "a"),
    "except on the host's network": (pod(ports=[{"containerPort": 80}], hostNetwork=True), LISTENER, ""),
    "a sidecar holds its port": (pod(initContainers=[container(restartPolicy="Always", **PORT_80)]), LISTENER, ""),
    "an init container does not": (pod(initContainers=[container(**PORT_80)]), LISTENER, "a"),
}

RESOURCES = {
    "an exact fit fits": (pod(cpu="1"), [node("a"), pod("x", on="a", cpu="3")], "a"),
    "one millicore more does not": (pod(cpu="1001m"), [node("a"), pod("x", on="a", cpu="3")], ""),
    "a pod that asks for nothing fits an overfull node": (pod(), [node("a"), pod("x", on="a", cpu="9")], "a"),
    "a finished pod holds nothing": (
        pod(cpu="4"),
        [node("a"), pod("x", on="a", cpu="3", status={"phase": "Failed"})],
        "a",
    ),
    "a terminating pod still does": (pod(cpu="4"), [node("a"), pod("x", on="a", cpu="3", meta=LEAVING)], ""),
    "pods are counted": (pod(), [node("a", allocatable={"pods": "1"}), pod("x", on="a")], ""),
    "an extended resource must be on offer": (
        pod(limits={"x.io/gpu": 1}),
        [node("a"), node("b", allocatable={"x.io/gpu": 1})],
        "b",
    ),
}

ZONES = [node("a", zone="1"), node("b", zone="1"), node("c", zone="2"), node("d")]
DB_ON_A = [*ZONES, pod("db", DB, on="a")]
DB_ELSEWHERE = [*ZONES, namespace("data", {"team": "x"}), pod("db", DB, on="a", namespace="data")]
POD_AFFINITY = {
    "affinity takes the whole domain": (pod(affinity=near(term(DB, ZONE))), DB_ON_A, "ab"),
    "it looks in the pod's own namespace": (pod(affinity=near(term(DB))), DB_ELSEWHERE, ""),
    "or in those it lists": (pod(affinity=near(term(DB, namespaces=["data"]))), DB_ELSEWHERE, "a"),
    "or in those it selects": (
        pod(affinity=near(term(DB, namespaceSelector={"matchLabels": {"team": "x"}}))),
        DB_ELSEWHERE,
        "a",
    ),
    "an empty namespace selector means all": (pod(affinity=near(term(DB, namespaceSelector={}))), DB_ELSEWHERE, "a"),
    "the first of its kind goes to any labelled node": (pod(labels=DB, affinity=near(term(DB, ZONE))), ZONES, "abc"),
    "the second does not": (pod(labels=DB, affinity=near(term(DB, ZONE))), DB_ON_A, "ab"),
    "one pod must meet every term": (pod(affinity=near(term(DB), term(WEB))), [*DB_ON_A, pod("web", WEB, on="a")], ""),
    "anti-affinity spares a node without the key": (pod(affinity=away_from(term(DB, ZONE))), DB_ON_A, "cd"),
    "a placed pod's anti-affinity counts": (
        pod(labels=WEB),
        [*ZONES, pod("x", on="c", affinity=away_from(term(WEB)))],
        "abd",
    ),
    "matchLabelKeys leaves other revisions out": (
        pod(labels={**DB, "rev": "2"}, affinity=away_from(term(DB, matchLabelKeys=["rev"]))),
        [*ZONES, pod("old", {**DB, "rev": "1"}, on="a"), pod("new", {**DB, "rev": "2"}, on="b")],
        "acd",
    ),
    "mismatchLabelKeys leaves its own tenant out": (
        pod(labels={"tenant": "1"}, affinity=away_from(term({}, mismatchLabelKeys=["tenant"]))),
        [*ZONES, pod("ours", {"tenant": "1"}, on="a"), pod("theirs", {"tenant": "2"}, on="b")],
        "acd",
    ),
}


def spreading(labels=WEB, selector=None, **fields):
    return pod(labels=labels, nodeSelector=selector, topologySpreadConstraints=[spread(WEB, **fields)])


WEB_ON_A = [*ZONES, pod("web", WEB, on="a")]
TAINTED_ZONE = [node("a", zone="1"), node("c", zone="2", taints=["x:NoSchedule"]), pod("web", WEB, on="a")]
SPREAD = {
    "a node without the key is refused": (spreading(), ZONES, "abc"),
    "the fuller zone is refused": (spreading(), WEB_ON_A, "c"),
    "maxSkew gives slack": (spreading(maxSkew=2), WEB_ON_A, "abc"),
    "ScheduleAnyway is no filter": (spreading(whenUnsatisfiable="ScheduleAnyway"), WEB_ON_A, "abcd"),
    "a pod outside its own selector adds nothing": (spreading(labels={}), WEB_ON_A, "abc"),
    "other namespaces do not count": (spreading(), [*ZONES, pod("web", WEB, on="a", namespace="x")], "abc"),
    "terminating pods do not count": (spreading(), [*ZONES, pod("web", WEB, on="a", meta=LEAVING)], "abc"),
    "an empty selector counts no pod": (spreading(labelSelector={}), WEB_ON_A, "abc"),
    "too few domains make the minimum 0": (spreading(minDomains=3), [*WEB_ON_A, pod("w2", WEB, on="c")], ""),
    "a tainted zone still counts": (spreading(), TAINTED_ZONE, ""),
    "unless taints are honoured": (spreading(nodeTaintsPolicy="Honor"), TAINTED_ZONE, "a"),
    "a zone that the selector excludes does not count": (spreading(selector={ZONE: "1"}), WEB_ON_A, "ab"),
    "unless affinity is ignored": (spreading(selector={ZONE: "1"}, nodeAffinityPolicy="Ignore"), WEB_ON_A, ""),
    "matchLabelKeys counts one revision": (spreading({**WEB, "rev": "2"}, matchLabelKeys=["rev"]), WEB_ON_A, "abc"),
    "a node that lacks one key is no domain for the other": (
        pod(labels=WEB, topologySpreadConstraints=[spread(WEB, maxSkew=5), spread(WEB, HOSTNAME)]),
        [*ZONES, *(pod(name, WEB, on=name) for name in "abc")],
        "abc",
    ),
}

DATA = pod(volumes=mounts("data"))
LOCAL = [*ZONES, storage_class("local", "kubernetes.io/no-provisioner"), claim("data", storageClassName="local")]
BOUND = claim("data", volume="pv")
ONLY_ZONE_2 = [{"matchLabelExpressions": [{"key": ZONE, "values": ["2"]}]}]
SELECTED = {"annotations": {"volume.kubernetes.io/selected-node": "b"}}
SCRATCH = pod(volumes=[{"name": "tmp", "ephemeral": {"volumeClaimTemplate": {}}}])
EBS = [{"name": "disk", "awsElasticBlockStore": {"volumeID": "vol-1"}}]
SHARED_PD = [{"name": "disk", "gcePersistentDisk": {"pdName": "pd", "readOnly": True}}]


def local(name="pv", **fields):
    return volume(name, zone="2", storageClassName="local", **fields)


VOLUMES = {
    "a missing claim stops the pod": (DATA, ZONES, ""),
    "so does an unbound one": (DATA, [*ZONES, claim("data")], ""),
    "so does one that is being deleted": (DATA, [*ZONES, claim("data", volume="pv", meta=LEAVING), volume("pv")], ""),
    "a bound volume's affinity holds": (DATA, [*ZONES, BOUND, volume("pv", zone="1")], "ab"),
    "a zone label holds, except on nodes with none": (DATA, [*ZONES, BOUND, volume("pv", {ZONE: "2__3"})], "cd"),
    "a waiting claim goes where a volume is": (DATA, [*LOCAL, local()], "c"),
    "if it is large enough": (DATA, [*LOCAL, local(size="1Mi")], ""),
    "and has the access mode": (DATA, [*LOCAL, local(accessModes=["ReadOnlyMany"])], ""),
    "and is nobody else's": (DATA, [*LOCAL, local(claimRef={"namespace": "default", "name": "x"})], ""),
    "two claims cannot share one volume": (
        pod(volumes=mounts("data", "log")),
        [*LOCAL, local(), claim("log", storageClassName="local")],
        "",
    ),
    "a provisioner serves its allowed topologies": (
        DATA,
        [*ZONES, storage_class("s", allowedTopologies=ONLY_ZONE_2), claim("data", storageClassName="s")],
        "c",
    ),
    "provisioning under way fixes the node": (
        DATA,
        [*ZONES, storage_class("s"), claim("data", storageClassName="s", meta=SELECTED)],
        "b",
    ),
    "an ephemeral claim must be the pod's own": (
        SCRATCH,
        [node("a"), claim("subject-tmp", volume="pv"), volume("pv")],
        "",
    ),
    "and then serves": (
        SCRATCH,
        [node("a"), claim("subject-tmp", volume="pv", meta=owned_by("Pod", "subject")), volume("pv")],
        "a",
    ),
    "ReadWriteOncePod serves one pod in the cluster": (
        DATA,
        [
            *ZONES,
            claim("data", volume="pv", accessModes=["ReadWriteOncePod"]),
            volume("pv"),
            pod("x", on="a", volumes=mounts("data")),
        ],
        "",
    ),
    "an EBS disk cannot be mounted twice on a node": (pod(volumes=EBS), [*ZONES, pod("x", on="a", volumes=EBS)], "bcd"),
    "a read-only GCE disk can": (pod(volumes=SHARED_PD), [node("a"), pod("x", on="a", volumes=SHARED_PD)], "a"),
    "a node attaches only so many volumes": (
        DATA,
        [*ZONES, BOUND, volume("pv"), attach_limit("a", 0), attach_limit("b", 1)],
        "bcd",
    ),
    "one that is attached already is free": (
        DATA,
        [node("a"), BOUND, volume("pv"), attach_limit("a", 1), pod("x", on="a", volumes=mounts("data"))],
        "a",
    ),
}


@pytest.mark.parametrize(
    ("subject", "cluster", "feasible"),
    **table(TAINTS | NODE_AFFINITY | PORTS | RESOURCES | POD_AFFINITY | SPREAD | VOLUMES),
)
def test_feasible_nodes(subject, cluster, feasible):
    view = ClusterView.of(cluster)
    assert judge(subject, view).feasible == list(feasible)
    assert first_fit(subject, view) == (feasible[:1] or None)
