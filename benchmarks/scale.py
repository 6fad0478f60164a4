"""A learner scales a Deployment up in a lab: 10 nodes and 200 pods, and then ten times that.

With --loop, the larger size is measured twice: with nginx, and with a shell loop that logs a line each second.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment
from schedlab.session import stopping
from schedlab.session_factory import lab_session
from schedlab_clusters.layout import Machine

from .measuring import PanelTimer, cpu_seconds, idle_percent, megabytes, seconds

LAB = "single-node-replicas"
PODS_PER_NODE = 20
NGINX = "--image=nginx:1.29"
LOOP = "--image=busybox:1.36 -- sh -c 'i=0; while true; do echo \"$i: $(date)\"; i=$((i+1)); sleep 1; done'"


def measure(home: Home, nodes: int, container: str) -> dict[str, float]:
    """The lab's own story, goals and first machines, with more plain workers."""

    def kubectl(arguments: str) -> str:
        environment = lab_environment(home, os.environ)
        return subprocess.check_output(["kubectl", *shlex.split(arguments)], env=environment, text=True)

    running = lab_session(home, LAB, None, None)
    machines = running.scenario.layout.nodes
    machines += [Machine(name=f"extra-{n}") for n in range(nodes - len(machines))]
    figures = {"cold start, s": seconds(running.start)}
    pods, namespace = nodes * PODS_PER_NODE, next(iter(running.scenario.namespaces))
    began, busy = time.perf_counter(), cpu_seconds(home.folder)
    kubectl(f"create deployment many -n {namespace} --replicas={pods} {container}")
    kubectl(f"wait deployment/many -n {namespace} --for=jsonpath={{.status.readyReplicas}}={pods} --timeout=600s")
    figures |= {"until all pods are ready, s": time.perf_counter() - began}
    # Kubelets go on writing events for a while.
    seen = 0
    while seen != (seen := running.cluster.wait_for_change(seen, 3)):
        time.sleep(0.5)
    figures |= {"CPU for that, s": cpu_seconds(home.folder) - busy}
    figures |= {"idle CPU, % of a core": idle_percent(home.folder), "memory, MB": megabytes(home.folder)}
    figures |= {"kubectl get pods -A, s": median(seconds(lambda: kubectl("get pods -A")) for _ in range(3))}
    figures |= {"lab.check(), s": median(seconds(running.check) for _ in range(3))}
    panel = PanelTimer(running)
    figures |= {"change to panel, s": median(panel.seconds(machines[-1].name) for _ in range(5))}
    return figures | {"reset, s": seconds(running.reset)}


if __name__ == "__main__":
    columns = []
    sizes = [int(word) for word in sys.argv[1:] if word != "--loop"] or [10, 100]
    runs = [(sizes[-1], NGINX), (sizes[-1], LOOP)] if "--loop" in sys.argv else [(size, NGINX) for size in sizes]
    for size, container in runs:
        with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-", ignore_cleanup_errors=True) as root:
            try:
                columns.append(measure(Home(Path(root)), size, container))
            finally:
                stopping.stop(Home(Path(root)))
    for what in columns[0]:
        print(f"{what:30}", *(f"{column[what]:9.2f}" for column in columns))
