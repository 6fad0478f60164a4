import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import urllib3

import schedlab_clusters
from clusters.tests.sim.rig import eventually, listening, processes_in
from schedlab_clusters.controlplane import conda, programs

from .running import SCHEDLAB, in_lab_shell, named, run, schedlab


def test_stop_leaves_no_process_and_two_starts_share_one_cluster(own_home):
    starts = [subprocess.Popen([*SCHEDLAB, "playground"], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [start.wait() for start in starts] == [0, 0]
    assert len(named("/kube-apiserver", own_home)) == 1
    assert {address.ip for address in listening(processes_in(own_home.folder))} == {"127.0.0.1"}
    assert "stopped" in schedlab("stop").stdout
    assert processes_in(own_home.folder) == []
    assert "No cluster was running" in schedlab("stop").stdout


@pytest.mark.slow
def test_after_an_upgrade_each_command_says_how_to_resume_and_the_work_is_kept(own_home, tmp_path):
    earlier = shutil.copytree(Path(schedlab_clusters.__file__).parent, tmp_path / "earlier/schedlab_clusters")
    with (earlier / "errors.py").open("a") as module:
        module.write("# Another release, under the same version.\n")
    environment = os.environ | {"PYTHONPATH": str(earlier.parent)}
    run([sys.executable, "-m", "schedlab", "start", "selector-mismatch"], env=environment)
    own_home.running_variant.unlink()
    assert not in_lab_shell("kubectl create configmap mine").stderr

    for command in ("status", "check", "hint", "explain deployment/payments-api", "fail-node node-01"):
        refusal = schedlab(*command.split(), expect=2).stderr
        assert "another release" in refusal and refusal.endswith("schedlab start selector-mismatch\n")
    own_home.journal_warning.write_text("schedlab: Your work cannot be saved to work.json: No space left on device.\n")
    assert "nothing is lost yet" in schedlab("stop", expect=2).stderr
    own_home.journal_warning.write_text("")

    resumed = schedlab("start", "selector-mismatch")
    assert "Resumed" in resumed.stdout and "schedlab stop" not in resumed.stderr
    in_lab_shell("kubectl get configmap mine")
    schedlab("status")


@pytest.mark.parametrize(("moment", "number"), [("/etcd", signal.SIGINT), ("/kube-scheduler", signal.SIGTERM)])
def test_an_interrupted_start_leaves_no_process(own_home, moment, number):
    with subprocess.Popen(
        [*SCHEDLAB, "start", "asg-limit"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT, which no terminal's command has.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as start:
        eventually(lambda: named(moment, own_home))
        start.send_signal(number)
        assert "Traceback" not in start.stderr.read()
    assert start.returncode == 130
    assert processes_in(own_home.folder) == []


def test_a_failed_start_names_the_program_and_leaves_no_process(own_home, tmp_path, monkeypatch):
    real = programs.ensure(lambda done, total: None)
    if not real.is_relative_to(conda.cache_folder()):
        pytest.skip("this environment has the programs itself, so a damaged cache is never used")
    monkeypatch.setenv("SCHEDLAB_CACHE", str(tmp_path / "cache"))
    damaged = programs.cached_prefix() / "bin"
    damaged.mkdir(parents=True)
    (damaged.parent / "conda-meta").symlink_to(real.parent / "conda-meta")
    for program in set(programs.PROGRAMS) - {"kube-apiserver"}:
        (damaged / program).symlink_to(real / program)
    (damaged / "kube-apiserver").write_text("#!/bin/sh\necho out of order\nexit 1\n")
    (damaged / "kube-apiserver").chmod(0o700)

    message = schedlab("playground", expect=2).stderr
    assert "kube-apiserver ended" in message and "out of order" in message
    assert processes_in(own_home.folder) == []
    assert "kube-apiserver does not run" in schedlab("doctor", expect=1).stdout


def test_every_port_wants_a_secret(home):
    schedlab("playground")
    state = json.loads((home.folder / "sim/run/state.json").read_text())
    pool = urllib3.PoolManager(ca_certs=str(home.folder / "sim/run/server.crt"))
    assert pool.request("GET", f"https://127.0.0.1:{state['api_port']}/api/v1/nodes").status == 401
    assert pool.request("POST", f"http://127.0.0.1:{state['control_port']}/control/machines", json={}).status == 401
    assert pool.request("POST", f"http://127.0.0.1:{state['control_port']}/", body="Action=Describe").status == 403
    assert (home.folder / "sim").stat().st_mode & 0o077 == 0
