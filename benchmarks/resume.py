"""Resuming an hour's work, against a cold start. The hour is 120 commands, one for each half minute."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment

from .measuring import SCHEDLAB, seconds

LAB, ROUNDS = "single-node-replicas", 3
# Twelve commands, of which five change something, and three of those make pods.
TEN_TIMES = """
kubectl get nodes; kubectl get pods -A; kubectl get events -A
kubectl create deployment try-$n --image=nginx:1.29 --replicas=2
kubectl label node node-01 try=$n --overwrite
kubectl set resources deployment try-$n --requests=cpu=10m
kubectl rollout status deployment try-$n
kubectl scale deployment try-$n --replicas=3
kubectl describe deployment try-$n; kubectl describe node node-01; kubectl get pods -o wide
kubectl delete deployment try-$n
"""


def measure(home: Home) -> tuple[float, float]:
    run = partial(subprocess.run, env=lab_environment(home, os.environ), stdout=subprocess.DEVNULL, check=True)

    def start() -> float:
        run([*SCHEDLAB, "stop"])
        return seconds(lambda: run([*SCHEDLAB, "start", LAB]))

    try:
        cold = median(start() for _ in range(ROUNDS))
        run(["bash", "-ec", f"for n in $(seq 10); do {TEN_TIMES} done"])
        return cold, median(start() for _ in range(ROUNDS))
    finally:
        run([*SCHEDLAB, "stop"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-") as root:
        cold, resumed = measure(Home(Path(root)))
    print(f"Cold start {cold:.1f} s, resuming {resumed:.1f} s: {resumed / cold:.2f} times, target 1.5")
