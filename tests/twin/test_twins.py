"""`schedlab playground --from`, on the real control plane."""

import json

import pytest

from clusters.tests.model.scheduling.builders import node, pod
from clusters.tests.model.scheduling.puzzles import FOLDER, VERDICTS
from schedlab import Lab
from schedlab.explain import explain
from schedlab.scenario.catalog import list_labs
from schedlab.session_factory import lab_session, latest_session
from schedlab.twin.importing import import_cluster
from schedlab.twin.source import from_objects
from schedlab.twin.store import GATE
from schedlab_clusters.kube.objects import condition, is_ready, name_of, node_of, pod_state

from ..explain.test_pasting import paste_and_wait
from ..running import in_lab_shell, schedlab
from .clusters import RUNNING, dumped, large_cluster, replica, saved, state_of, states_in, twin_of

QUICK = ("volumes-in-two-zones.yaml", "preemption-frees-too-little.yaml")
# Each has something that a twin could lose: a rollout, a dead node, an old pod of a StatefulSet, a quota, a DaemonSet.
TELLING = (
    "rollout-deadlock",
    "node-not-ready",
    "stuck-statefulset",
    "no-pod-at-all",
    "agent-on-every-node",
    "crash-loop",
)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in VERDICTS]
)
def test_the_twins_scheduler_repeats_the_recorded_verdict(home, name):
    session, recorded = twin_of(home, FOLDER / name), VERDICTS[name]
    subject = session.snapshot().named("Pod", "case", "subject")
    scheduled = condition(subject, "PodScheduled")
    assert (scheduled.get("reason"), scheduled.get("message")) == (recorded["reason"], recorded["message"])
    assert not node_of(subject) or node_of(subject) in recorded["feasible"]
    assert "Refused" not in session.differences and "Controllers" not in session.differences


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", VERDICTS)
def test_every_suggestion_seats_the_pod_on_the_twin(home, name):
    session = twin_of(home, FOLDER / name)
    for suggestion in explain(session.snapshot().objects, "subject").suggestions:
        assert paste_and_wait(session, suggestion, "case", "subject") & set(suggestion.nodes)
        session.reset()


def assert_survives_the_round_trip(home, folder):
    before = latest_session(home).snapshot()
    dump = dumped(folder)
    session = twin_of(home, dump)
    after = session.snapshot()
    assert state_of(after) == state_of(before), session.differences
    troubled = {
        name: state for name, state in states_in(json.loads(dump.read_text())["items"]).items() if state != "Completed"
    }
    assert troubled.items() <= states_in(after.objects).items()
    assert session.wait_until_settled() is None


@pytest.mark.parametrize(
    "lab",
    [
        pytest.param(lab.name, marks=pytest.mark.slow if lab.name in TELLING else pytest.mark.exhaustive)
        for lab in list_labs()
        # A twin has a scheduler that runs, and no pod on an absent node. Its account says what follows from each.
        if lab.name not in ("scheduler-down", "pinned-by-name")
    ],
)
def test_a_lab_survives_the_round_trip(home, tmp_path, lab):
    lab_session(home, lab, 0, "sim").start()
    assert_survives_the_round_trip(home, tmp_path)


@pytest.mark.exhaustive
def test_a_pod_on_an_absent_node_is_replaced_by_one_that_waits_there_too(home, tmp_path):
    def places(session):
        return sorted((name_of(p)[:7], node_of(p), pod_state(p)) for p in session.snapshot().of_kind("Pod"))

    (lab := lab_session(home, "pinned-by-name", 0, "sim")).start()
    before = places(lab)
    twin = twin_of(home, dumped(tmp_path))
    assert ("reports", "node-00", "Pending") in before and places(twin) == before
    assert "pod whose node is not in the dump (1)" in twin.differences


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(30))
def test_a_drill_survives_the_round_trip(home, tmp_path, seed):
    schedlab("drill", "--seed", seed, "--level", seed % 3 + 1)
    assert_survives_the_round_trip(home, tmp_path)


def test_a_dump_of_nodes_and_pods_can_be_drained_and_reset(home, tmp_path):
    managed = pod("db-0", namespace="shop", on="a") | {"status": RUNNING}
    managed["metadata"]["ownerReferences"] = [{"kind": "Postgres", "name": "db", "controller": True}]
    claiming = pod("gpu", namespace="shop", resourceClaims=[{"name": "gpu"}])
    refusal = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    claiming["status"] = {
        "conditions": [refusal | {"message": "0/2 nodes are available: 2 cannot allocate all claims."}]
    }
    secret = {"kind": "Secret", "metadata": {"name": "login"}, "data": {"password": "bWFya2Vy"}}
    web = replica("web", 1, "a")
    web["spec"]["containers"][0] |= {"env": [{"name": "TOKEN", "value": "marker"}], "command": ["marker"]}
    web["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": "marker"}
    dump = saved(tmp_path, [node("a"), node("b"), web, managed, claiming, secret])

    shown = " ".join(schedlab("playground", "--from", dump).stdout.split())
    assert all(words in shown for words in ("Secret (1)", "Postgres", GATE, "cannot allocate all claims"))
    assert not any(
        "marker" in path.read_text() or "bWFya2Vy" in path.read_text() for path in home.folder.glob("twins/*")
    )
    session = latest_session(home)

    def places():
        assert session.wait_until_settled() is None
        return sorted((name_of(p)[:3], node_of(p), is_ready(p)) for p in session.snapshot().of_kind("Pod"))

    assert places() == [("db-", "a", True), ("gpu", "", False), ("web", "a", True)]
    in_lab_shell("kubectl drain a")
    assert places() == [("gpu", "", False), ("web", "b", True)]
    dump.unlink()
    schedlab("reset")
    assert places() == [("db-", "a", True), ("gpu", "", False), ("web", "a", True)]
    assert "no goals" in schedlab("check", expect=2).stderr


def test_a_full_quota_holds_from_the_first_moment(home, tmp_path):
    Lab.playground()
    in_lab_shell(
        "kubectl create quota few --hard=pods=2 && kubectl wait quota/few --for=jsonpath={.status.hard.pods}=2"
    )
    in_lab_shell("kubectl create deployment web --image=nginx --replicas=4")
    in_lab_shell("kubectl wait deployment/web --for=condition=ReplicaFailure")
    session = twin_of(home, dumped(tmp_path))
    [replica_set] = (found for found in session.snapshot().of_kind("ReplicaSet") if name_of(found).startswith("web"))
    assert "used: pods=2, limited: pods=2" in condition(replica_set, "ReplicaFailure").get("message", "")
    assert "Controllers" not in session.differences


def test_a_large_cluster_is_refused_at_once_or_cut_down(home, tmp_path):
    dump = saved(tmp_path, large_cluster(210, 2))
    assert "Name the namespaces that matter with -n" in schedlab("playground", "--from", dump, expect=2).stderr
    assert "Did you mean shop" in schedlab("playground", "--from", dump, "-n", "shpo", expect=2).stderr
    assert not list(home.folder.glob("session.json"))


@pytest.mark.slow
def test_a_cut_down_twin_keeps_the_verdict(home, tmp_path):
    lab = Lab.playground(source=saved(tmp_path, large_cluster(210, 2)), namespaces=["shop", "team1"])
    assert lab.explain("deployment/late").summary == "0/200 nodes are available: 200 Insufficient cpu."
    assert len(lab.core.list_namespaced_pod("team1").items) == 22


def test_a_pod_with_a_volume_and_no_container_is_imported_for_the_api_server_to_refuse():
    empty = pod("empty", on="a")
    empty["spec"] |= {"containers": [], "volumes": [{"name": "logs", "hostPath": {}}]}
    imported = import_cluster(from_objects([node("a"), empty]))
    assert [name_of(obj) for obj in imported.objects if obj["kind"] == "Pod"] == ["empty"]
