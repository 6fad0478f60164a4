import pytest

from clusters.tests.model.scheduling.builders import (
    away_from,
    claim,
    mounts,
    near,
    node,
    node_affinity,
    pod,
    rule,
    spread,
    table,
    term,
    volume,
)
from schedlab_clusters.kube.objects import ZONE, name_of
from schedlab_clusters.model.scheduling import ClusterView, judge
from schedlab_clusters.model.scheduling.preemption import preemption

WEB = {"app": "web"}
TAINTED = node("a", taints=["x:NoSchedule"])


def named(*names):
    return node_affinity([rule("metadata.name", "In", name) for name in names], field="matchFields")


SUMMARIES = {
    "only a node's first failing plugin is counted": (pod(cpu="9"), [TAINTED], "1 node(s) had untolerated taint(s)"),
    "but every resource is": (pod(cpu="9", memory="9Gi"), [node("a")], "1 Insufficient cpu, 1 Insufficient memory"),
    "counts sort as text": (
        pod(cpu="9"),
        [*(node(f"n{i}") for i in range(10)), TAINTED, node("b", taints=["x:NoSchedule"])],
        "10 Insufficient cpu, 2 node(s) had untolerated taint(s)",
    ),
    "a missing claim hides all else": (
        pod(volumes=mounts("data")),
        [TAINTED],
        'persistentvolumeclaim "data" not found',
    ),
    "so does a missing volume": (
        pod(volumes=mounts("data")),
        [TAINTED, claim("data", volume="pv")],
        'persistentvolume "pv" not found',
    ),
    "two volumes out of reach count once": (
        pod(volumes=mounts("x", "y")),
        [node("a"), claim("x", volume="x"), claim("y", volume="y"), volume("x", zone="1"), volume("y", zone="1")],
        "1 node(s) didn't match PersistentVolume's node affinity",
    ),
    "nodes that a DaemonSet's pod does not name are not tried": (
        pod(cpu="9", affinity=named("b")),
        [TAINTED, node("b")],
        "1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity]",
    ),
    "two names at once conflict": (pod(affinity=named("a", "b")), [node("a")], "pod affinity terms conflict"),
}


@pytest.mark.parametrize(("subject", "cluster", "reasons"), **table(SUMMARIES))
def test_summary(subject, cluster, reasons):
    view = ClusterView.of(cluster)
    assert judge(subject, view).summary == f"0/{len(view.nodes)} nodes are available: {reasons}."


def test_an_empty_cluster_has_its_own_sentence():
    assert judge(pod(), ClusterView.of([])).summary == "no nodes available to schedule pods"


def test_every_failing_rule_is_listed_with_its_values():
    subject = pod(
        labels=WEB,
        cpu="2",
        nodeSelector={"sku": "gpu"},
        topologySpreadConstraints=[spread(WEB, nodeAffinityPolicy="Ignore")],
    )
    cluster = [
        node("a", {"sku": "cpu"}, zone="zone-a", taints=["team=ml:NoSchedule"], allocatable={"cpu": "8"}),
        node("b", zone="zone-b"),
        pod("w1", WEB, on="a", cpu="7300m"),
        pod("w2", WEB, on="a"),
        pod("w3", WEB, on="b"),
    ]
    assert [found.detail for found in judge(subject, ClusterView.of(cluster)).rejections["a"]] == [
        "does not tolerate team=ml:NoSchedule",
        "wants sku=gpu, has sku=cpu",
        "needs 2 CPU, 0.7 free of 8 allocatable",
        "zone-a would hold 3 against 1, maxSkew 1",
    ]


def nominee(name="nominee", **fields):
    return pod(name, WEB, status={"nominatedNodeName": "a"}, **fields)


NOMINATIONS = {
    "room is kept for a nominee of equal priority": (pod(cpu="2"), nominee(cpu="3"), []),
    "but not for a lesser one": (pod(cpu="2", priority=1), nominee(cpu="3"), ["a"]),
    "a pod is not in its own way": (pod(cpu="3"), nominee("subject", cpu="3"), ["a"]),
    "a nominee repels": (pod(affinity=away_from(term(WEB))), nominee(), []),
    "but does not attract, since it may go elsewhere": (pod(affinity=near(term(WEB))), nominee(), []),
}


@pytest.mark.parametrize(("subject", "other", "feasible"), **table(NOMINATIONS))
def test_nominated_pods(subject, other, feasible):
    assert judge(subject, ClusterView.of([node("a"), other])).feasible == feasible


TWO = [node("a", zone="1"), node("b", zone="1")]
VICTIMS = {
    "the least important pods go, and no more than needed": (
        pod(cpu="2", priority=9),
        [node("a"), pod("low", on="a", cpu="2", priority=1), pod("mid", on="a", cpu="2", priority=5)],
        {"a": ["low"]},
    ),
    "an equal is never a victim": (pod(cpu="2"), [node("a"), pod("peer", on="a", cpu="4")], {}),
    "eviction lifts no taint": (pod(cpu="2", priority=9), [TAINTED, pod("low", on="a", cpu="4")], {}),
    "victims come from the node itself, not from its zone": (
        pod(priority=9, affinity=away_from(term(WEB, ZONE))),
        [*TWO, pod("web", WEB, on="a"), pod("other", on="b")],
        {"a": ["web"]},
    ),
    "a pod cannot evict the pod that it must be near": (
        pod(cpu="2", priority=9, affinity=near(term(WEB))),
        [node("a"), pod("web", WEB, on="a", cpu="4")],
        {},
    ),
    "eviction can fix a skew": (
        pod(labels=WEB, priority=9, topologySpreadConstraints=[spread(WEB)]),
        [node("a", zone="1"), node("c", zone="2", unschedulable=True), pod("web", WEB, on="a"), pod("other", on="a")],
        {"a": ["web"]},
    ),
}


@pytest.mark.parametrize(("subject", "cluster", "victims"), **table(VICTIMS))
def test_preemption(subject, cluster, victims):
    view = ClusterView.of(cluster)
    outcome = preemption(subject, view, judge(subject, view))
    assert {name: list(map(name_of, pods)) for name, pods in outcome.victims.items()} == victims


def test_a_what_if_leaves_the_view_as_it_was():
    held = pod("held", on="a", cpu="4")
    view = ClusterView.of([node("a"), held])
    emptied = view.without_pods([held])
    assert judge(pod(cpu="4"), emptied).feasible == ["a"]
    emptied.assume(pod("x", cpu="1"), "a")
    assert judge(pod(cpu="4"), emptied).feasible == []
    assert view.nodes["a"].pods == (held,)
