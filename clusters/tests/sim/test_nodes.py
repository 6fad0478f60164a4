import json
import subprocess
import tempfile
from itertools import islice
from pathlib import Path

import pytest

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import UNREACHABLE, is_deleting, is_ready, node_of, taints_of
from schedlab_clusters.parts.machine.commands import Power

from .conftest import TWO_WORKERS
from .rig import deployment, eventually, pod, processes_in


def test_a_fresh_cluster_looks_like_kubeadms(rig):
    rows = [line.split() for line in rig.kubectl("get", "nodes", "-o", "wide", "--no-headers").splitlines()]
    assert [row[:3] for row in rows] == [
        ["control-plane", "Ready", "control-plane"],
        ["node-01", "Ready", "<none>"],
        ["node-02", "Ready", "<none>"],
    ]
    assert all(row[4].startswith("v1.34.") and row[-1].startswith("containerd://") for row in rows)
    pods = [line.split() for line in rig.kubectl("get", "pods", "-A", "--no-headers").splitlines()]
    assert {row[3] for row in pods} == {"Running"}
    for start in ("coredns-", "etcd-control-plane", "kube-apiserver-control-plane", "kube-scheduler-", "kube-proxy-"):
        assert any(row[1].startswith(start) for row in pods)
    assert len(rig.kubectl("get", "leases", "-n", "kube-node-lease", "-o", "name").split()) == 3
    assert "10.96.0.10" in rig.kubectl("get", "service", "kube-dns", "-n", "kube-system")
    addresses = ("get", "endpointslices", "-n", "kube-system", "-l", "k8s-app=kube-dns", "-o=jsonpath={..addresses}")
    eventually(lambda: len(rig.kubectl(*addresses).split()) == 2)


def test_component_statuses_are_not_served_since_they_would_be_read_from_ports_that_are_not_ours(rig):
    served = [each["name"] for each in json.loads(rig.kubectl("get", "--raw", "/api/v1"))["resources"]]
    assert "pods" in served and "componentstatuses" not in served


def test_kubernetes_own_controllers_deal_with_a_failed_node(rig):
    rig.apply(deployment("web", 1))
    [failing] = eventually(lambda: [node_of(p) for p in rig.pods() if is_ready(p)])
    [other] = {"node-01", "node-02"} - {failing}

    rig.cluster.call(Power.fail_node, failing)
    eventually(lambda: UNREACHABLE in [taint["key"] for taint in taints_of(rig.cluster.snapshot().nodes[failing])])
    eventually(lambda: [node_of(p) for p in rig.pods() if is_ready(p)] == [other])
    assert [node_of(p) for p in rig.pods() if is_deleting(p)] == [failing]

    rig.cluster.call(Power.restore_node, failing)
    assert is_ready(rig.cluster.snapshot().nodes[failing])
    eventually(lambda: list(map(node_of, rig.pods())) == [other])


def test_only_a_worker_that_exists_can_be_failed(rig):
    with pytest.raises(SchedlabError, match=r"No machine is called 'node-1'.*node-01"):
        rig.cluster.call(Power.fail_node, "node-1")
    with pytest.raises(SchedlabError, match="Fail a worker"):
        rig.cluster.call(Power.fail_node, "control-plane")


def test_a_node_made_by_hand_has_no_kubelet(rig):
    rig.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "made-up"}})
    rig.apply(pod("stranded", nodeName="made-up"), pod("witness", nodeName="node-01"))
    eventually(lambda: rig.shown("witness") == "Running")
    assert "containerStatuses" not in rig.pods("stranded")[0]["status"]
    snapshot = rig.cluster.snapshot()
    assert "made-up" not in snapshot.machines and not is_ready(snapshot.nodes["made-up"])


@pytest.mark.slow
def test_late_leases_do_not_fail_a_node(rig, home_folder):
    [supervisor] = processes_in(home_folder, "schedlab_clusters.sim")
    manager_log = home_folder / "sim/run/kube-controller-manager.log"
    rig.apply(deployment("web", 2))
    rig.settle()
    before, logged = {p["metadata"]["uid"] for p in rig.pods()}, len(manager_log.read_text())
    supervisor.suspend()
    try:
        eventually(lambda: "Error updating node" in manager_log.read_text()[logged:])
    finally:
        supervisor.resume()
    rig.settle()
    assert not any(event["reason"] == "NodeNotReady" for event in rig.cluster.snapshot().events)
    assert {p["metadata"]["uid"] for p in rig.pods() if is_ready(p)} == before


def test_a_rebuild_leaves_nothing_of_what_a_learner_did(rig):
    stuck = pod("stuck")
    stuck["metadata"]["finalizers"] = ["example.test/never"]
    rig.apply(stuck, {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "mine"}})
    rig.kubectl("delete", "pod", "stuck", "--wait=false")
    rig.kubectl("label", "node", "node-01", "mine=yes")
    rig.kubectl("delete", "node", "node-02")
    rig.kubectl("delete", "daemonsets,deployments", "--all", "-n", "kube-system")
    rig.kubectl("delete", "clusterrolebinding", "system:kube-scheduler")
    webhook = {
        "name": "dead.example.test",
        "clientConfig": {"service": {"namespace": "default", "name": "nobody"}},
        "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
    rig.apply({**kind, "metadata": {"name": "dead"}, "webhooks": [webhook]})

    rig.rebuild(TWO_WORKERS)
    assert rig.kubectl("get", "validatingwebhookconfigurations,pods", "-o", "name") == ""
    assert "mine" not in rig.kubectl("get", "namespaces,nodes", "--show-labels")
    rig.apply(pod("new", nodeSelector={"kubernetes.io/hostname": "node-02"}))
    eventually(lambda: rig.shown("new") == "Running")
    assert rig.events("stuck") == {}


def test_a_rebuild_deletes_each_pod_in_a_revision_of_its_own_so_that_a_resumed_watch_misses_none(rig):
    rig.apply(deployment("web", 5))
    rig.settle()
    row = 'jsonpath={.type} {.object.metadata.resourceVersion}{"\\n"}'
    command = [*rig.command, "get", "pods", "--watch", "--output-watch-events", "-o", row]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={"KUBERC": "off"}) as watch:
        try:
            watch.stdout.readline()
            rig.rebuild(TWO_WORKERS)
            assert len(set(islice((line for line in watch.stdout if line.startswith("DELETED")), 5))) == 5
        finally:
            watch.kill()


def test_controllers_that_make_a_pod_for_the_last_lab_are_restarted_and_it_leaves_no_trace(rig, home_folder):
    uid = rig.kubectl("get", "daemonset", "kube-proxy", "-n", "kube-system", "-o", "jsonpath={.metadata.uid}")
    late = pod("late")
    owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "kube-proxy", "uid": uid, "controller": True}
    late["metadata"]["ownerReferences"] = [owner]
    [behind] = processes_in(home_folder, "kube-controller-manager")
    rig.rebuild(TWO_WORKERS)
    rig.apply(late)
    eventually(lambda: not behind.is_running())
    rig.apply(deployment("web", 1))
    eventually(lambda: [is_ready(found) for found in rig.pods("web")] == [True])
    eventually(lambda: not rig.pods("late") and not rig.events("late"))


def test_a_released_host_path_volume_never_deletes_the_real_folder(rig, home_folder):
    size = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}}
    gone = {"namespace": "default", "name": "deleted-claim", "uid": "0" * 8}
    # Kubernetes deletes only paths that have /tmp/ in them.
    with tempfile.TemporaryDirectory(dir="/tmp") as precious:
        spec = {**size, "persistentVolumeReclaimPolicy": "Delete", "hostPath": {"path": precious}, "claimRef": gone}
        rig.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "data"}, "spec": spec})
        rig.kubectl("wait", "--for=jsonpath={.status.phase}=Released", "pv/data", "--timeout=60s")
        eventually(lambda: "never reclaimed" in (home_folder / "sim/run/supervisor.log").read_text())
        assert Path(precious).is_dir()


@pytest.mark.slow
def test_the_audit_log_is_still_followed_after_a_hundred_megabytes(rig):
    big = {"apiVersion": "v1", "kind": "PodTemplate", "template": {"spec": pod("big")["spec"]}}
    big["template"]["spec"]["containers"][0]["args"] = ["x" * 10**6]
    for number in range(60):
        rig.kubectl(
            "create",
            "--validate=false",
            "--dry-run=server",
            "-f",
            "-",
            stdin=json.dumps(big | {"metadata": {"name": f"t{number}"}}),
        )
    rig.apply(pod("pinned", nodeName="node-01"))
    eventually(lambda: [write.name for write in rig.cluster.snapshot().hand_writes] == ["pinned"])


def test_half_an_audit_entry_from_a_killed_api_server_hides_no_later_one(rig, home_folder):
    with (home_folder / "sim/run/audit.log").open("ab") as log:
        log.write(b'{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Requ')
    rig.apply(pod("pinned", nodeName="node-01"))
    eventually(lambda: [write.name for write in rig.cluster.snapshot().hand_writes] == ["pinned"])


def test_a_learners_writes_in_a_components_place_are_noted(rig):
    rig.apply(pod("waiting", nodeSelector={"disk": "ssd"}))
    rig.kubectl("patch", "pod", "waiting", "--subresource=status", "-p", '{"status": {"phase": "Running"}}')
    rig.kubectl("label", "pod", "waiting", "harmless=yes")
    writes = eventually(lambda: len(noted := rig.cluster.snapshot().hand_writes) > 1 and noted)
    assert [(write.resource, write.name) for write in writes] == [("pods/status", "waiting"), ("pods/edit", "waiting")]
    assert writes[1].labels["harmless"] == "yes"
