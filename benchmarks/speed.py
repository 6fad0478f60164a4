"""Times the core labs, each figure beside its yardstick. Run it on an idle machine. With --kind, kind is timed too."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment
from schedlab.session import stopping
from schedlab.session_factory import lab_session, latest_session
from schedlab_clusters.client.blocking import Api
from schedlab_clusters.controlplane import programs
from schedlab_clusters.kind import engine
from schedlab_clusters.kind.shape import Shape

from .bare import bare_control_plane
from .measuring import CORE_LABS, SCHEDLAB, PanelTimer, idle_percent, megabytes, seconds

ROUNDS = 5
# Start-up work goes on for a while after the first answer.
CALMING_SECONDS = 15
Samples = dict[str, list[float]]
quietly = partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def until_failed_scheduling(api: Api) -> None:
    api.add_default_account("default")
    spec = {"containers": [{"name": "web", "image": "nginx"}]}
    api.create_all([{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec}])
    while not api.request("GET", "/api/v1/events?fieldSelector=reason=FailedScheduling")["items"]:
        time.sleep(0.02)


def measure_rest(samples: Samples, name: str, folder: Path) -> None:
    time.sleep(CALMING_SECONDS)
    samples[f"{name} idle"].append(idle_percent(folder))
    samples[f"{name} memory"].append(megabytes(folder))


def measure_bare(samples: Samples, folder: Path, *, at_rest: bool) -> None:
    began = time.perf_counter()
    with bare_control_plane(folder, controllers=True) as api:
        until_failed_scheduling(api)
        samples["bare start"].append(time.perf_counter() - began)
        if at_rest:
            measure_rest(samples, "bare", folder)


def measure_lab(samples: Samples, home: Home, lab: str, *, at_rest: bool) -> None:
    command = partial(quietly, env=lab_environment(home, os.environ))
    samples[f"{lab} start"].append(seconds(partial(command, [*SCHEDLAB, "start", lab])))
    if at_rest:
        measure_rest(samples, "lab", home.folder)
    running = latest_session(home)
    running.check()
    commands = {
        "kubectl": ["kubectl", "get", "pods"],
        "import": [sys.executable, "-c", "import kubernetes"],
        "import client": [sys.executable, "-c", "from kubernetes.client import CoreV1Api"],
        **{name: [*SCHEDLAB, name] for name in ("check", "--help", "list")},
    }
    # kubectl's first call fills its cache of the API's resources.
    command(commands["kubectl"])
    for name, words in commands.items():
        samples[name].append(seconds(partial(command, words, check=name != "check")))
    samples["lab.check"].append(seconds(running.check))
    samples[f"{lab} reset"].append(seconds(running.reset))
    other = lab_session(home, CORE_LABS[CORE_LABS.index(lab) - 1], None, None)
    samples[f"{other.spec.lab} switch"].append(seconds(other.start))
    stopping.stop(home)


def measure_panel(samples: Samples, home: Home) -> None:
    running = lab_session(home, CORE_LABS[0], None, None)
    running.start()
    panel = PanelTimer(running)
    # With no pause, a change arrives while the panel pauses after the last one.
    for pause in (0, 0.1, 0.5) * 10:
        time.sleep(pause)
        samples["panel"].append(panel.seconds("node-01"))


def measure_shells(samples: Samples, home: Home) -> None:
    """In the lab that `measure_panel` has left running."""
    command = partial(quietly, env=lab_environment(home, os.environ))
    command(["kubectl", "run", "web", "--image=nginx"])
    command(["kubectl", "wait", "--for=condition=Ready", "pod/web"])
    lines = {"kubectl get pods": "kubectl get pods", "exec": "kubectl exec web -- true", "ssh": "ssh node-01 true"}
    for _ in range(4 * ROUNDS):
        for name, line in lines.items():
            samples[name].append(seconds(partial(command, line.split())))


def measure_kind(samples: Samples, folder: Path) -> None:
    """kind's own defaults, with none of a lab's settings."""
    shape = Shape.for_layout(None, folder, engine.find_engine()[0], programs.wanted_version())
    nodes = [{"role": role} for role in ("control-plane", "worker", "worker")]
    configuration = json.dumps({"apiVersion": "kind.x-k8s.io/v1alpha4", "kind": "Cluster", "nodes": nodes})
    create = [*shape.command("create", folder), "--config=-", f"--image={shape.image}"]
    kubeconfig = next(word for word in create if word.startswith("--kubeconfig"))
    kubectl = programs.ensure(lambda done, total: None) / "kubectl"
    try:
        began = time.perf_counter()
        quietly(create, input=configuration, text=True)
        quietly([kubectl, kubeconfig, "wait", "--for=condition=Ready", "nodes", "--all", "--timeout=300s"])
        samples["kind"].append(time.perf_counter() - began)
    finally:
        quietly(shape.command("delete", folder))


def report(samples: Samples) -> None:
    figures = {name: median(values) for name, values in samples.items()}

    def row(what: str, name: str, yardstick: str, target: float, unit: str = "s") -> None:
        ratio = figures[name] / figures[yardstick]
        sizes = f"{figures[name]:7.2f} {unit:2} beside {figures[yardstick]:7.2f} {unit:2} {yardstick:28}"
        print(f"{what:36}{sizes}{ratio:5.2f} times, target {target:.2f}: {'met' if ratio <= target else 'MISSED'}")

    for lab in CORE_LABS:
        row(f"cold start of {lab}", f"{lab} start", "bare start", 1.3)
        if "kind" in figures:
            row("  the same", f"{lab} start", "kind", 1 / 8)
        row("  reset", f"{lab} reset", f"{lab} start", 1 / 3)
        row("  switch to it", f"{lab} switch", f"{lab} start", 1 / 3)
    row("lab.check()", "lab.check", "kubectl", 3)
    row("kubectl exec POD -- true", "exec", "kubectl get pods", 2.5)
    row("ssh NODE true", "ssh", "kubectl get pods", 2.5)
    for yardstick in ("import", "import client"):
        row("schedlab check", "check", yardstick, 2)
        row("schedlab --help", "--help", yardstick, 1)
        row("schedlab list", "list", yardstick, 1)
    row("memory", "lab memory", "bare memory", 1.2, "MB")
    row("idle CPU", "lab idle", "bare idle", 1.5, "%")
    print(f"change to panel: median {figures['panel']:.2f} s, longest {max(samples['panel']):.2f} s, target 0.3 s")


def measure(scratch: Path, *, with_kind: bool) -> Samples:
    home, samples = Home(scratch / "home"), defaultdict(list)
    try:
        for number in range(ROUNDS):
            measure_bare(samples, scratch / f"bare-{number}", at_rest=number == 0)
            for lab in CORE_LABS:
                measure_lab(samples, home, lab, at_rest=number == 0 and lab == CORE_LABS[0])
            if with_kind and number < 3:
                measure_kind(samples, scratch)
        measure_panel(samples, home)
        measure_shells(samples, home)
    finally:
        stopping.stop(home)
    return samples


if __name__ == "__main__":
    programs.ensure(lambda done, total: None)
    # The panel's thread lasts as long as the program, and makes the home's lock file again.
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-", ignore_cleanup_errors=True) as root:
        report(measure(Path(root), with_kind="--kind" in sys.argv))
