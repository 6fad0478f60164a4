"""Times starting, resetting and checking the core labs, beside the bare control plane. Run it on an idle machine."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from schedlab import session
from schedlab.home import Home
from schedlab_clusters import programs
from schedlab_clusters.sim.control_plane import bare_control_plane

ROUNDS = 3
LABS = ("selector-mismatch", "missing-toleration", "single-node-replicas", "asg-limit")


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def bare_start(folder: Path) -> float:
    """Up to the scheduler's first complaint, about one pod in a cluster with no nodes."""
    began = time.perf_counter()
    with bare_control_plane(folder) as api:
        api.add_default_account("default")
        spec = {"containers": [{"name": "web", "image": "nginx"}]}
        api.create_all([{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec}])
        while not api.request("GET", "/api/v1/events?fieldSelector=reason=FailedScheduling")["items"]:
            time.sleep(0.02)
        return time.perf_counter() - began


def measure(scratch: Path) -> dict[str, list[float]]:
    home, times = Home(scratch / "home"), defaultdict(list)
    environment = os.environ | {"SCHEDLAB_HOME": str(home.folder)}
    command = partial(subprocess.run, env=environment, stdout=subprocess.DEVNULL, check=True)
    try:
        for number in range(ROUNDS):
            times["bare control plane"].append(bare_start(scratch / f"bare-{number}"))
            for lab in LABS:
                start = partial(command, [sys.executable, "-m", "schedlab", "start", lab])
                times[f"{lab}: cold `schedlab start`"].append(seconds(start))
                running = session.Session.latest(home)
                running.check()
                times[f"{lab}: lab.reset()"].append(seconds(running.reset))
                times[f"{lab}: lab.check()"].append(seconds(running.check))
                session.stop(home)
    finally:
        session.stop(home)
    return times


if __name__ == "__main__":
    programs.ensure(lambda done, total: None)
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-") as folder:
        for what, taken in measure(Path(folder)).items():
            print(f"{what:48} median {median(taken):5.2f} s   from {min(taken):.2f} to {max(taken):.2f}")
