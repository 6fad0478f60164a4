"""Every kind of suggestion, pasted into a lab's shell, gets the pod scheduled on a node that it named."""

from copy import deepcopy

import pytest

from clusters.tests.model.scheduling.builders import (
    away_from,
    claim,
    container,
    mounts,
    namespace,
    near,
    node_affinity,
    pod,
    rule,
    spread,
    storage_class,
    term,
    volume,
)
from schedlab.explain import explain
from schedlab.explain.sources.dump import SAVE_COMMAND, read_dump
from schedlab.runner import waiting
from schedlab.session.explaining import explain_in_lab
from schedlab.session.progress import read_progress
from schedlab.session_factory import lab_session, playground_session
from schedlab_clusters.kube.objects import HOSTNAME, ZONE, is_active, name_of, namespace_of, node_of, uid_of
from schedlab_clusters.supervisor.client import _Staging
from tests.running import in_lab_shell

WEB = {"app": "web"}
PORT = [{"containerPort": 80, "hostPort": 80}, {"containerPort": 80, "protocol": "UDP", "name": "quic"}]
SPOT = "kubectl taint node node-01 node-02 spot=yes:NoSchedule"
NO_DEFAULT_CLASS = "kubectl delete storageclass standard"
GPU = "kubectl label node node-02 sku=gpu"
CORDON = "kubectl cordon node-02"
LOCAL_DISK = [storage_class("local", "kubernetes.io/no-provisioner"), volume("disk", storageClassName="local")]


def bare(name="subject", **spec):
    return pod(name, spec.pop("labels", WEB), **spec)


def workload(kind="Deployment", replicas=1, **spec):
    template = {"metadata": {"labels": WEB}, "spec": pod(**spec)["spec"]}
    fields = {"replicas": replicas, "selector": {"matchLabels": WEB}, "template": template}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web", "namespace": "default"}, "spec": fields}


def on_each_node(**spec):
    return [bare(f"old-{node}", on=node, **spec) for node in ("node-01", "node-02")]


QUOTA = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "team"}, "spec": {"hard": {"pods": "1"}}}
WARY = {"affinity": away_from(term(WEB))}
LOPSIDED = [bare("old", on="node-01"), bare(topologySpreadConstraints=[spread(WEB), spread(WEB, HOSTNAME, maxSkew=5)])]
# How the suggestion's title starts -> the objects, and commands to run before or after they are made.
CASES = {
    "Tolerate spot=yes:NoSchedule. ": [
        SPOT,
        bare(tolerations=[{"key": "spot", "value": "yes", "effect": "NoExecute"}]),
    ],
    "Tolerate spot=yes:NoSchedule, if the pod belongs on such nodes; and ask for sku=gpu": [
        SPOT,
        GPU,
        workload(nodeSelector={"sku": "GPU"}),
    ],
    "Remove the taint": [SPOT, workload()],
    "Uncordon": [CORDON, *LOPSIDED],
    "Label node-01 pool=web": [workload(nodeSelector={"pool": "web"})],
    "Drop pool from nodeSelector": [workload("StatefulSet", nodeSelector={"pool": "web"})],
    "Ask for sku=gpu": [GPU, workload("ReplicaSet", affinity=node_affinity([rule("sku", "In", "gup")]))],
    "Make its nodeAffinity preferred": [bare(affinity=node_affinity([rule("sku", "Exists")]))],
    "Make its podAffinity preferred": [workload(affinity=near(term({"app": "db"})))],
    "Make its podAntiAffinity preferred": [
        *on_each_node(labels={**WEB, "track": "a"}),
        bare(labels={**WEB, "track": "a"}, affinity=away_from(term(WEB, matchLabelKeys=["track"]))),
    ],
    "Let its podAffinity look in namespace data": [
        namespace("data"),
        pod("db", {"app": "db"}, namespace="data", on="node-02"),
        workload(affinity=near(term({"app": "db"}))),
    ],
    "Set nodeTaintsPolicy: Honor": [CORDON, *LOPSIDED],
    "Set maxSkew: 2": [CORDON, *LOPSIDED],
    "Drop minDomains": [workload(replicas=3, topologySpreadConstraints=[spread(WEB, minDomains=3)])],
    "Set topologyKey": [workload(topologySpreadConstraints=[spread(WEB, ZONE.replace("zone", "Zone"))])],
    "Set whenUnsatisfiable": [workload(topologySpreadConstraints=[spread(WEB, "rack", minDomains=2)])],
    "Request 500m CPU": [workload(cpu="500")],
    "Lower the pod's CPU request": [workload(limits={"cpu": "6"})],
    "Lower the pod's memory request": [bare(initContainers=[container("warm", memory="9Gi")])],
    "Drop its host ports": [*on_each_node(labels={}, ports=PORT), workload(ports=PORT)],
    "Mount claim data": [*LOCAL_DISK, claim("data", storageClassName="local"), bare(volumes=mounts("dtaa"))],
    "Give claim data the storage class local": [
        NO_DEFAULT_CLASS,
        *LOCAL_DISK,
        claim("data"),
        bare(volumes=mounts("data")),
    ],
    "Use default-scheduler": [workload(schedulerName="packer")],
    "Remove its scheduling gates": [bare(schedulingGates=[{"name": "example.com/review"}])],
    "Drop nodeName": [workload(nodeName="node-1")],
    "Delete pod": [*on_each_node(**WARY), bare("old", on="control-plane", **WARY), bare(**WARY)],
    "Raise pods in quota team to 2": [QUOTA, workload(replicas=2)],
    "Raise pods in quota team to 3; and ask for sku=gpu": [
        GPU,
        QUOTA,
        workload(replicas=2, nodeSelector={"sku": "GPU"}),
    ],
    "Set maxUnavailable: 1": [
        workload(replicas=2, affinity=away_from(term(WEB))),
        "kubectl rollout status deployment/web && kubectl set image deployment/web main=app:2",
    ],
}
# The three ways of changing a pod's spec: in place, by making it again and in its template. The rest are slow.
QUICK = ("Tolerate spot=yes:NoSchedule. ", "Make its podAntiAffinity preferred", "Drop pool from nodeSelector")


def wait_for(session, holds):
    _, obstacle = waiting.wait_for(session.cluster, lambda snapshot: None if holds(snapshot) else "not yet", 60)
    assert obstacle is None


def create(session, *objects):
    """As a lab is staged: without kubectl's start-up time, and with a service account in each new namespace."""
    _Staging(session.cluster, session.cluster._connect()[2]).create(objects)


def wait_until_the_scheduler_knows_the_nodes(session):
    """The scheduler watches nodes and pods separately, each in order. A probe pod shows when it has caught up."""
    in_lab_shell("kubectl label node control-plane probe=yes")
    probe = pod("probe", namespace="kube-system", nodeSelector={"probe": "yes"}, tolerations=[{"operator": "Exists"}])
    create(session, probe)
    wait_for(session, lambda snapshot: any(name_of(p) == "probe" and node_of(p) for p in snapshot.of_kind("Pod")))
    in_lab_shell("kubectl delete pod probe -n kube-system --now; kubectl label node control-plane probe-")


def suggestion_titled(opening, session, target, home=None):
    def matching(snapshot):
        suggestions = explain(snapshot.objects, target, home).suggestions
        return [found for found in suggestions if f"{found.title} ".startswith(opening)]

    wait_for(session, matching)
    return matching(session.snapshot())[0]


def paste_and_wait(session, suggestion, home, prefix):
    def placed(snapshot):
        ours = [p for p in snapshot.of_kind("Pod") if namespace_of(p) == home and name_of(p).startswith(prefix)]
        return {uid_of(p): node_of(p) for p in ours if is_active(p) and node_of(p) in snapshot.nodes}

    before = placed(session.snapshot())
    in_lab_shell(suggestion.command)
    wait_for(session, lambda snapshot: placed(snapshot).keys() - before.keys())
    return {node for uid, node in placed(session.snapshot()).items() if uid not in before}


@pytest.mark.parametrize("title", [pytest.param(t, marks=() if t in QUICK else pytest.mark.exhaustive) for t in CASES])
def test_a_pasted_suggestion_gets_the_pod_scheduled(home, tmp_path, title):
    session = playground_session(home, 2, 2, "sim")
    session.start()
    for step in CASES[title]:
        if isinstance(step, str):
            in_lab_shell(step)
            if step in (SPOT, CORDON):
                wait_until_the_scheduler_knows_the_nodes(session)
        else:
            create(session, deepcopy(step))
            session.wait_until_settled()
    last = [step for step in CASES[title] if isinstance(step, dict)][-1]
    target = f"{last['kind']}/{name_of(last)}"
    suggestion = suggestion_titled(title, session, target)

    in_lab_shell(f"{SAVE_COMMAND} > {tmp_path}/dump.json")
    from_dump = explain(read_dump([f"{tmp_path}/dump.json"], None), target).suggestions
    assert suggestion in from_dump

    assert paste_and_wait(session, suggestion, "default", name_of(last)) & set(suggestion.nodes)


@pytest.mark.parametrize(
    ("lab", "target", "title"),
    [
        ("selector-mismatch", "deployment/payments-api", "Label"),
        pytest.param("asg-limit", "job/overnight-etl", "Raise the maximum", marks=pytest.mark.slow),
    ],
)
def test_in_a_lab_suggestions_cost_a_hint_and_get_the_pod_scheduled(home, lab, target, title):
    session = lab_session(home, lab, 0, "sim")
    session.start()
    answer = explain_in_lab(session, target, None)
    assert read_progress(home)[lab].hints == 1
    assert answer.suggestions[0].title.startswith(title)
    assert paste_and_wait(session, answer.suggestions[0], answer.namespace, target.partition("/")[2])


def test_a_placed_pod_has_the_real_schedulers_scores(home):
    session = playground_session(home, 2, 2, "sim")
    session.start()
    create(session, bare("heavy", on="node-01", cpu="3", memory="6Gi"), bare(cpu="500m", memory="1Gi"))
    session.wait_until_settled()
    answer = explain_in_lab(session, "subject", None)
    assert (answer.node, list(answer.chart().totals)) == ("node-02", ["node-02", "node-01"])
    assert answer.scores["node-02"]["NodeResourcesFit"] > answer.scores["node-01"]["NodeResourcesFit"]
    assert answer.scores["node-01"]["TaintToleration"] == 300
