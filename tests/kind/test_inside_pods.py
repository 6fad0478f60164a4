"""The same command lines on the simulator and on real kubelets, whose BusyBox is real."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from clusters.tests.sim.rig import Rig, eventually
from schedlab_clusters.backends import open_cluster
from schedlab_clusters.cluster import Needs
from schedlab_clusters.layout import Layout
from schedlab_clusters.parts.inside.commands import Looking
from schedlab_clusters.state.inquiry import Look

pytestmark = [pytest.mark.kind, pytest.mark.timeout(900)]
HERE = Path(__file__).parent
IMAGE = "busybox:1.36"
LAYOUT = {"nodes": [{"name": "control-plane", "control-plane": True}, {"name": "worker"}]}
LINES = [line for line in (HERE / "documented_tasks.sh").read_text().splitlines() if not line.startswith("#")]
LOOKS = [
    Look("main", "variable", "SERVICE_ADDRESS"),
    Look("main", "variable", "ABSENT"),
    Look("main", "file", "/etc/config/game.properties"),
    Look("main", "file", "/no/such/file"),
    Look("install", "log"),
    Look("install", "variable", "HOSTNAME"),
    Look("absent", "log"),
]


def results_on(backend, folder):
    folder.mkdir()
    cluster = open_cluster(backend, folder / "home")
    try:
        cluster.start(lambda done, total: None, Needs(Layout.model_validate(LAYOUT), [IMAGE]))
        rig = Rig(cluster, folder, LAYOUT)
        rig.kubectl("apply", "-f", HERE / "documented_tasks.yaml")
        rig.kubectl("wait", "--for=condition=Ready", "--timeout=180s", "pod/demo", "pod/counter", "pod/secure")
        rig.kubectl("wait", "--for=jsonpath={.status.phase}=Failed", "--timeout=180s", "pod/command-demo")
        eventually(lambda: "2: count" in rig.kubectl("logs", "counter", "-c", "shipper"))
        results = {look: cluster.call(Looking.look, "default", "demo", look).text for look in LOOKS}
        prelude = f'kubectl() {{ {shlex.join(map(str, rig.command))} "$@"; }}\n'
        server = {"SERVER": cluster.access().kubeconfig["clusters"][0]["cluster"]["server"]}
        for line in LINES:
            done = subprocess.run(
                ["bash", "-c", prelude + line], capture_output=True, cwd=folder, env=os.environ | server, timeout=120
            )
            results[line] = (done.returncode, done.stdout, done.stderr)
        return results
    finally:
        cluster.stop()


def test_the_documentations_command_lines_give_the_same_output_and_exit_codes(tmp_path, monkeypatch):
    if stand_in := os.environ.get("SCHEDLAB_IMAGES", "").partition("=")[2]:
        monkeypatch.setenv("SCHEDLAB_IMAGES", f"{IMAGE}={stand_in}")
    simulated, real = results_on("sim", tmp_path / "sim"), results_on("kind", tmp_path / "kind")
    differences = [
        f"{key}\n  real: {real[key]}\n  ours: {simulated[key]}" for key in real if real[key] != simulated[key]
    ]
    assert not differences, "\n".join(differences)
    assert len(LINES) >= 60 and sum(real[line][0] == 0 for line in LINES) >= 50
