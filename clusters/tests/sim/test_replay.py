"""A replay's outcome does not depend on how promptly kubelets and controllers do their part."""

import threading

import pytest

from clusters.tests.journal.entries import step_of
from schedlab_clusters.cluster import Scripting
from schedlab_clusters.kube.objects import name_of, node_of, uid_of
from schedlab_clusters.parts.kubelet.share import History

from .rig import deployment, pod, processes_in


def test_an_action_returns_only_when_its_pods_are_seen_to_have_ended(rig):
    template = deployment("batch", 1, restartPolicy="Never")["spec"]["template"]
    spec = {"parallelism": 30, "completions": 30, "template": template}
    rig.apply({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "batch"}, "spec": spec})
    rig.settle()
    uids = [uid_of(each) for each in rig.pods("batch")]
    rig.cluster.call(Scripting.run_action, "finish", uids)
    seen = [each["status"]["phase"] for each in rig.cluster.cached_snapshot().of_kind("Pod") if uid_of(each) in uids]
    assert seen == ["Succeeded"] * 30


def test_a_placement_waits_for_a_controller_whose_work_shows_nowhere_yet(rig, home_folder):
    agent = deployment("agent", 1, nodeSelector={"watched": "yes"}) | {"kind": "DaemonSet"}
    del agent["spec"]["replicas"]
    rig.apply(agent)
    rig.settle()
    steps = [
        step_of(do="change", resource="nodes", name="node-02", content={"metadata": {"labels": {"watched": "yes"}}}),
        step_of(do="placed", namespace="default", name="agent-abcde", node="node-02"),
    ]
    [manager] = processes_in(home_folder, "kube-controller-manager")
    with rig.cluster.replay(steps) as replay:
        manager.suspend()
        # Longer than an idle cluster is watched, and far shorter than a late controller is waited for.
        threading.Timer(4, manager.resume).start()
        assert replay.run_to(2) == {}
    assert [(name_of(each)[:6], node_of(each)) for each in rig.pods("agent")] == [("agent-", "node-02")]


def test_a_placement_that_raced_a_taint_is_repeated_and_a_later_one_is_not(rig):
    def placed(name, time):
        return step_of(do="placed", by="scheduler", namespace="default", name=name, node="node-01", time=time)

    taint = {"spec": {"taints": [{"key": "late", "effect": "NoSchedule"}]}}
    steps = [step_of(do="create", resource="pods", namespace="default", name=n, content=pod(n), time=1) for n in "ab"]
    steps += [
        step_of(do="change", resource="nodes", name="node-01", content=taint, time=2),
        placed("a", 2.1),
        placed("b", 9),
    ]
    with rig.cluster.replay(steps) as replay:
        assert list(replay.run_to(len(steps))) == [4]
        assert {name_of(each): node_of(each) for each in rig.pods()} == {"a": "node-01", "b": ""}


@pytest.mark.parametrize("time", [None, 1], ids=["in staging", "in the learner's work"])
def test_a_pod_that_was_recorded_before_the_pod_that_it_must_join_is_placed(rig, time):
    term = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"}
    cache = pod("cache", affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})
    steps = [
        step_of(do="create", resource="pods", namespace="default", name=name_of(each), content=each, time=time)
        for each in (pod("web"), cache)
    ]
    steps += [
        step_of(do="placed", by="scheduler", namespace="default", name=name, node="node-02", time=time)
        for name in ("cache", "web")
    ]
    with rig.cluster.replay(steps) as replay:
        assert replay.run_to(len(steps)) == {}
        assert [node_of(each) for each in rig.pods()] == ["node-02", "node-02"]


def test_pods_of_a_job_and_a_daemon_set_of_one_name_keep_their_nodes(rig):
    agent = deployment("work", 1) | {"kind": "DaemonSet"}
    del agent["spec"]["replicas"]
    template = deployment("batch", 1, restartPolicy="Never")["spec"]["template"]
    job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "work"}, "spec": {"template": template}}
    placed = [("a", "node-01", "DaemonSet"), ("b", "node-02", "DaemonSet"), ("c", "node-02", "Job")]
    steps = [
        step_of(do="create", resource=resource, namespace="default", name="work", content=content)
        for resource, content in (("jobs", job), ("daemonsets", agent))
    ]
    steps += [
        step_of(do="placed", by="scheduler", namespace="default", name=f"work-{letter * 5}", node=node, owner=owner)
        for letter, node, owner in placed
    ]
    with rig.cluster.replay(steps) as replay:
        assert replay.run_to(len(steps)) == {}
        assert [node_of(each) for each in rig.pods("batch")] == ["node-02"]


@pytest.mark.parametrize("is_removed_next", [False, True])
def test_a_start_just_after_a_write_is_repeated_unless_the_controller_did_not_see_it(rig, is_removed_next):
    web = deployment("web", 1, nodeSelector={"disk": "ssd"})
    web["spec"]["strategy"] = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    rig.apply(web)
    rig.settle()
    [old] = map(name_of, rig.pods("web"))
    label = {"metadata": {"labels": {"disk": "ssd"}}}
    # Had the controller seen this while the old pod was not ready, it would have removed that pod.
    release = {"spec": {"replicas": 1, "strategy": {"rollingUpdate": {"maxUnavailable": 1}}}}
    release["spec"]["template"] = {"spec": {"nodeSelector": {"disk": "none"}}}
    about = {"namespace": "default", "name": old, "node": "node-01"}
    steps = [
        step_of(do="change", resource="nodes", name="node-01", content=label, time=1),
        step_of(do="change", resource="deployments", namespace="default", name="web", content=release, time=9),
        step_of(do="placed", by="scheduler", time=9.5, **about),
        step_of(do="ready", by="kubelet", time=10.5, **about),
        *[step_of(do="removed", by="controller", time=11, **about)] * is_removed_next,
    ]
    with rig.cluster.replay(steps) as replay:
        # The pause after the write lets the controller react, as it may at any time.
        assert replay.run_to(2) == replay.run_to(len(steps)) == {}
    assert [change.is_ready for change in rig.cluster.snapshot().share(History).readiness] == (
        [] if is_removed_next else [True, False]
    )


def test_a_start_just_after_scaling_stays_after_it_if_no_pod_was_removed(rig):
    rig.apply(deployment("web", 1, nodeSelector={"disk": "ssd"}))
    rig.settle()
    about = {"namespace": "default", "name": name_of(rig.pods("web")[0]), "node": "node-01"}
    scaling = {"resource": "deployments", "namespace": "default", "name": "web", "content": {"spec": {"replicas": 2}}}
    steps = [
        step_of(
            do="change", resource="nodes", name="node-01", content={"metadata": {"labels": {"disk": "ssd"}}}, time=1
        ),
        step_of(do="placed", by="scheduler", time=1.1, **about),
        step_of(do="change", time=9, **scaling),
        step_of(do="ready", by="kubelet", time=9.004, **about),
    ]
    with rig.cluster.replay(steps) as replay:
        assert replay.run_to(3) == {} and rig.cluster.snapshot().share(History).readiness == []
        assert replay.run_to(4) == {} and rig.cluster.snapshot().share(History).readiness
