"""Times `schedlab explain --from` on a large JSON dump, and on a tenth of it: python -m benchmarks.large_dump"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from schedlab_clusters.kube.objects import HOSTNAME, NOT_READY, UNREACHABLE, ZONE, Json
from schedlab_clusters.model.scheduling.view import REQUIRED

PODS_PER_NODE = 10
_STAMP = "2026-01-01T00:00:00Z"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    mebibytes: float


def _metadata(name: str, labels: dict[str, str]) -> Json:
    return {"creationTimestamp": _STAMP, "labels": labels, "name": name, "resourceVersion": "1", "uid": f"uid-{name}"}


def _conditions(*kinds: str) -> list[Json]:
    return [{"lastProbeTime": None, "lastTransitionTime": _STAMP, "status": "True", "type": kind} for kind in kinds]


def _node(number: int) -> Json:
    name, size = f"node-{number:04}", {"cpu": "8", "memory": "32Gi", "ephemeral-storage": "80Gi", "pods": "110"}
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": _metadata(name, {HOSTNAME: name, ZONE: f"zone-{number % 3}", "kubernetes.io/os": "linux"}),
        "spec": {"taints": [{"key": "dedicated", "value": "ml", "effect": "NoSchedule"}]} if number % 10 == 9 else {},
        "status": {"allocatable": size, "capacity": size, "conditions": _conditions("Ready")},
    }


def _pod(name: str, app: str, cpu: str, node: str | None) -> Json:
    """Build a pod with a spread constraint, anti-affinity, and the fields that an API server and a kubelet fill in."""
    selector = {"labelSelector": {"matchLabels": {"app": app}}}
    resources = {"limits": {"memory": "1Gi"}, "requests": {"cpu": cpu, "memory": "1Gi"}}
    container = {
        "image": "registry.example/app:1",
        "imagePullPolicy": "IfNotPresent",
        "name": "main",
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "resources": resources,
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    }
    spec = {
        "affinity": {"podAntiAffinity": {REQUIRED: [{**selector, "topologyKey": HOSTNAME}]}},
        "containers": [container],
        "dnsPolicy": "ClusterFirst",
        "enableServiceLinks": True,
        "preemptionPolicy": "PreemptLowerPriority",
        "priority": 0,
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
        "tolerations": [
            {"effect": "NoExecute", "key": key, "operator": "Exists", "tolerationSeconds": 300}
            for key in (NOT_READY, UNREACHABLE)
        ],
        "topologySpreadConstraints": [
            {**selector, "maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        ],
    }
    running = {
        "conditions": _conditions(
            "PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"
        ),
        "containerStatuses": [
            {"name": "main", "ready": True, "restartCount": 0, "state": {"running": {"startedAt": _STAMP}}}
        ],
        "phase": "Running",
        "qosClass": "Burstable",
        "startTime": _STAMP,
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {**_metadata(name, {"app": app}), "namespace": "shop"},
        "spec": {**spec, "nodeName": node} if node else spec,
        "status": running if node else {"phase": "Pending"},
    }


def write_dump(path: Path, nodes: int) -> None:
    """The pod `subject` fits no node, so that preemption and suggestions are computed too."""
    objects = [_node(number) for number in range(nodes)]
    for number in range(nodes):
        for slot in range(PODS_PER_NODE):
            app = "web" if slot == 0 and number % 2 == 0 else f"app-{slot}-{number // 50}"
            objects.append(_pod(f"pod-{number}-{slot}", app, f"{600 + number % 7 * 20}m", f"node-{number:04}"))
    objects.append(_pod("subject", "web", "3", None))
    path.write_text(json.dumps({"apiVersion": "v1", "items": objects, "kind": "List"}, indent=4))


def run_once(dump: Path) -> Run:
    began = time.perf_counter()
    command = [sys.executable, "-m", "schedlab", "explain", "subject", "--from", str(dump)]
    # An installed schedlab has its bytecode compiled.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(dump.with_name("bytecode"))}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status or b"Suggestion 1" not in output:
        sys.exit("explain failed, or suggested nothing.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[100, 300, 1000])
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    print(f"Median of {arguments.runs} runs\n nodes    pods  dump MiB  seconds  CPU seconds  peak MiB")
    # The dump is made in another process, since a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory(prefix="schedlab-large-dump-") as scratch, ProcessPoolExecutor(1) as writer:
        dump = Path(scratch) / "dump.json"
        for nodes in arguments.nodes:
            writer.submit(write_dump, dump, nodes).result()
            _warming_up, *runs = (run_once(dump) for _ in range(1 + arguments.runs))
            seconds, processor_seconds, peak = map(statistics.median, zip(*runs, strict=True))
            size = dump.stat().st_size / 2**20
            print(f"{nodes:6}{nodes * PODS_PER_NODE:8}{size:10.1f}{seconds:9.2f}{processor_seconds:13.2f}{peak:10.0f}")


if __name__ == "__main__":
    main()
