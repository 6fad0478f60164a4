"""Whatever befalls a running lab, the work is kept, the verdict is true and no process is left."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from dataclasses import replace

import pytest

from clusters.tests.sim.rig import eventually, processes_in
from schedlab_clusters.backends import open_cluster
from schedlab_clusters.controlplane.run_state import RunState
from schedlab_clusters.errors import ClusterUnavailable

from .running import FIX, SCHEDLAB, in_lab_shell, named, run, schedlab

pytestmark = pytest.mark.slow

LAB = "selector-mismatch"
LABEL, PATCH = FIX.strip().split("\n", 1)
COMPONENTS = ["/etcd", "/kube-apiserver", "/kube-controller-manager", "/kube-scheduler"]
SUPERVISOR = "schedlab_clusters.sim"
DEAD_WEBHOOK = {
    "apiVersion": "admissionregistration.k8s.io/v1",
    "kind": "MutatingWebhookConfiguration",
    "metadata": {"name": "dead"},
    "webhooks": [
        {
            "name": "dead.example.test",
            "clientConfig": {"service": {"namespace": "default", "name": "nobody"}},
            "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*/*"]}],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }
    ],
}
SABOTAGE = {
    "kube-system": "kubectl delete all,cm,sa,roles,rolebindings,leases --all -n kube-system --wait=false",
    "nodes": "kubectl delete nodes --all",
    "permissions": "kubectl delete clusterrolebindings,clusterroles --all --wait=false || true",
    "apis": "kubectl delete apiservices --all --wait=false || true",
    "finalizer": """
        kubectl patch deployment payments-api -n payments-prod -p '{"metadata": {"finalizers": ["example.test/x"]}}'
        kubectl delete namespace payments-prod --wait=false""",
    "webhook": f"echo '{json.dumps(DEAD_WEBHOOK)}' | kubectl create -f -",
}


def half_done():
    schedlab("start", LAB)
    in_lab_shell(LABEL)
    schedlab("check", expect=1)


def finish(home):
    """Passes only if the first half of the work is still there."""
    in_lab_shell(PATCH)
    schedlab("check")
    schedlab("stop")
    assert processes_in(home.folder) == []


def grades_again():
    """Until the cluster is back, a check may say that it could not, but never that the work is wrong."""
    status = subprocess.run([*SCHEDLAB, "check"], capture_output=True, text=True)
    assert status.returncode != 1 and "Traceback" not in status.stderr, status.stdout + status.stderr
    return status.returncode == 0


def test_each_killed_component_comes_back_with_the_work(own_home):
    schedlab("start", LAB)
    in_lab_shell(FIX)
    schedlab("check")
    for number, component in enumerate(COMPONENTS):
        (victim,) = named(component, own_home)
        victim.kill()
        eventually(lambda: set(named(component, own_home)) - {victim})  # noqa: B023
        eventually(grades_again)
        in_lab_shell(f"kubectl create deployment d{number} --image=nginx; kubectl rollout status deployment/d{number}")
    schedlab("stop")
    schedlab("start", LAB)
    assert len(in_lab_shell("kubectl get deployments -o name").stdout.split()) == len(COMPONENTS)
    schedlab("check")


def test_after_a_killed_supervisor_kubectl_tells_the_way_back_to_the_work(own_home):
    half_done()
    named(SUPERVISOR, own_home)[0].kill()
    eventually(lambda: not processes_in(own_home.folder))
    assert "No cluster is running" in schedlab("check", expect=2).stderr
    eventually(lambda: f"schedlab start {LAB}" in in_lab_shell("! kubectl get nodes").stderr)
    assert "Resumed" in schedlab("start", LAB).stdout
    named(SUPERVISOR, own_home)[0].kill()
    assert "Resumed" in schedlab("start", LAB).stdout
    finish(own_home)


@pytest.mark.parametrize("component", [SUPERVISOR, *COMPONENTS])
def test_a_kill_during_a_start_loses_nothing(own_home, component):
    half_done()
    schedlab("stop")
    with subprocess.Popen(
        [*SCHEDLAB, "start", LAB], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as start:
        eventually(lambda: named("/etcd", own_home))
        eventually(lambda: named(component, own_home))[0].kill()
        message = start.stderr.read()
    if start.returncode:
        assert start.returncode == 2 and message and "Traceback" not in message
        assert processes_in(own_home.folder) == []
        schedlab("start", LAB)
    finish(own_home)


@pytest.mark.timeout(900)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("first_moment", [1, 2, 3])
def test_a_resume_that_is_ended_at_any_moment_loses_nothing(own_home, number, first_moment):
    half_done()
    schedlab("stop")
    began = time.monotonic()
    schedlab("start", LAB)
    # With a fixed step, a machine half as fast would need four times as long.
    step = (time.monotonic() - began) / 12
    for moment in range(first_moment, 60, 3):
        schedlab("stop")
        assert processes_in(own_home.folder) == []
        with subprocess.Popen(
            [*SCHEDLAB, "start", LAB],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as start:
            # The delay is the input here: it chooses the moment.
            time.sleep(moment * step)
            start.send_signal(number)
            assert "Traceback" not in start.stderr.read()
        if start.returncode == 0:
            break
        assert "Resumed" in schedlab("start", LAB).stdout
    assert moment > 3
    finish(own_home)


def test_a_cluster_that_is_paused_for_a_minute_keeps_its_nodes_and_pods(own_home):
    schedlab("start", LAB)
    in_lab_shell(FIX)
    schedlab("check")
    pods = "kubectl get pods -A -o custom-columns=:.metadata.uid,:.spec.nodeName,:.metadata.deletionTimestamp"
    before, group = in_lab_shell(pods).stdout, os.getpgid(named("/etcd", own_home)[0].pid)
    os.killpg(group, signal.SIGSTOP)
    time.sleep(60)
    os.killpg(group, signal.SIGCONT)
    # Longer than a silent node takes to lose its pods.
    watched_until = time.monotonic() + 20
    while time.monotonic() < watched_until:
        grades_again()
    schedlab("check")
    assert in_lab_shell(pods).stdout == before


def test_after_a_reboot_a_stranger_with_the_old_process_id_is_spared(own_home):
    half_done()
    os.killpg(os.getpgid(named("/etcd", own_home)[0].pid), signal.SIGKILL)
    eventually(lambda: not processes_in(own_home.folder))
    with subprocess.Popen(["sleep", "300"], start_new_session=True) as stranger:
        try:
            (own_home.folder / "sim/run/group").write_text(f"{stranger.pid}\n")
            assert "No cluster is running" in schedlab("check", expect=2).stderr
            schedlab("start", LAB)
            finish(own_home)
            assert stranger.poll() is None
        finally:
            stranger.kill()


def test_a_port_that_is_taken_at_the_last_moment_is_given_up(own_home, monkeypatch):
    fresh, cluster = RunState.fresh, open_cluster("sim", own_home.folder)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = [taken.getsockname()[1]]

        def unlucky(*arguments):
            return replace(fresh(*arguments), api_port=ports.pop()) if ports else fresh(*arguments)

        monkeypatch.setattr(RunState, "fresh", unlucky)
        cluster.start(lambda done, total: None)
    assert not ports and len(named("/kube-apiserver", own_home)) == 1


@pytest.fixture
def small_disk(own_home):
    own_home.folder.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", own_home.folder], capture_output=True
    ).returncode:
        pytest.skip("only root can make a small disk")
    yield own_home
    open_cluster("sim", own_home.folder).stop()
    run(["umount", "--lazy", own_home.folder])


def fill(folder):
    """Writes until refused, since the cluster writes too and so no measure of the free space holds."""
    filler = folder / "filler"
    with pytest.raises(OSError, match="No space left"):
        filler.write_bytes(bytes(shutil.disk_usage(folder).total))
    return filler


def test_a_full_disk_is_named_and_loses_nothing(small_disk):
    half_done()
    schedlab("check", expect=1)
    filler = fill(small_disk.folder)
    assert "space" in (message := schedlab("check", expect=2).stderr) or "too full" in message
    eventually(lambda: not processes_in(small_disk.folder))
    assert "space" in (message := schedlab("start", LAB, expect=2).stderr) or "too full" in message
    os.truncate(filler, filler.stat().st_size - 20 * 10**6)
    assert "too full" in schedlab("start", LAB, expect=2).stderr
    filler.unlink()
    assert "Resumed" in schedlab("start", LAB).stdout
    finish(small_disk)


@pytest.mark.parametrize("stops_first", [True, False])
def test_a_write_as_the_disk_fills_is_refused_or_comes_back(small_disk, stops_first):
    schedlab("start", LAB)
    # The loop ends when the cluster refuses. By then the disk has been full for some writes.
    script = f"""
        cat /dev/zero > {shlex.quote(str(small_disk.folder))}/filler 2> /dev/null &
        for number in $(seq 500); do kubectl create configmap mine-$number -o name 2> /dev/null || break; done; wait
    """
    made = set(in_lab_shell(script).stdout.split())
    assert 0 < len(made) < 500
    schedlab("check", expect=2)
    (small_disk.folder / "filler").unlink()
    if stops_first:
        schedlab("stop")
    schedlab("start", LAB)
    assert made <= set(in_lab_shell("kubectl get configmaps -o name").stdout.split())


def test_a_full_disk_is_named_after_etcd_gave_back_its_spare_log(small_disk):
    schedlab("start", LAB)
    filler = fill(small_disk.folder)
    eventually(lambda: not processes_in(small_disk.folder))
    # A process that is ending may still hold a file that it has removed.
    in_files = sum(path.lstat().st_blocks * 512 for path in small_disk.folder.rglob("*"))
    eventually(lambda: shutil.disk_usage(small_disk.folder).used < in_files + 10**7)
    # Whether etcd has its spare at that moment, and gives it back, is a matter of timing.
    os.truncate(filler, filler.stat().st_size - max(64 * 10**6 - shutil.disk_usage(small_disk.folder).free, 0))
    assert shutil.disk_usage(small_disk.folder).free > 60 * 10**6
    assert "too full" in schedlab("check", expect=2).stderr
    with pytest.raises(ClusterUnavailable, match="too full"):
        open_cluster("sim", small_disk.folder).snapshot()


def test_a_request_that_a_full_disk_cuts_short_names_the_disk(small_disk):
    schedlab("start", LAB)
    cluster, seen = open_cluster("sim", small_disk.folder), 0
    fill(small_disk.folder)
    with pytest.raises(ClusterUnavailable, match="too full"):
        while True:
            seen = cluster.wait_for_change(seen, 30)
    with pytest.raises(ClusterUnavailable, match="too full"):
        cluster.snapshot()


def test_a_long_home_a_proxy_and_another_kubectl_change_nothing(own_home, tmp_path, monkeypatch):
    deep = replace(own_home, folder=own_home.folder.joinpath(*["Überall ein längerer Name " * 3 + "é"] * 5))
    (tmp_path / "kubectl").write_text("#!/bin/sh\necho the wrong kubectl >&2\nexit 1\n")
    (tmp_path / "kubectl").chmod(0o700)
    monkeypatch.setenv("SCHEDLAB_HOME", str(deep.folder))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, "" if name == "no_proxy" else f"http://127.0.0.1:{proxy.getsockname()[1]}")
        try:
            schedlab("start", "asg-limit")
            assert "MaxSize" in in_lab_shell("aws autoscaling describe-auto-scaling-groups").stdout
            half_done()
            finish(deep)
        finally:
            schedlab("stop")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@pytest.mark.parametrize("sabotage", SABOTAGE)
def test_reset_undoes_any_sabotage(own_home, sabotage):
    schedlab("start", LAB)
    inventory = "kubectl get nodes,clusterroles,clusterrolebindings,apiservices,mutatingwebhookconfigurations -o name"
    inventory += "; kubectl get deployments,daemonsets,serviceaccounts,roles,services -A -o name"
    staged = in_lab_shell(inventory).stdout
    in_lab_shell(SABOTAGE[sabotage])
    schedlab("reset")
    eventually(lambda: in_lab_shell(inventory).stdout == staged)
    assert json.loads(schedlab("check", "--json", expect=1).stdout)["score"] == 0
    in_lab_shell(FIX)
    schedlab("check")
    schedlab("reset")


def test_reset_replaces_a_cluster_that_cannot_be_fixed(own_home):
    schedlab("start", LAB)
    (own_home.folder / "sim/run/kube-scheduler.log").unlink()
    before = named("/etcd", own_home)[0]
    schedlab("reset")
    assert before not in named("/etcd", own_home)
    in_lab_shell(LABEL)
    finish(own_home)
