"""Loading a twin of 200 nodes and 4,000 pods, against creating as many in a playground."""

import os
import subprocess
import tempfile
from pathlib import Path

from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment
from schedlab.session import stopping
from tests.twin.clusters import large_cluster, saved

from .measuring import SCHEDLAB, seconds

NODES, PODS_PER_NODE = 200, 20


def _schedlab(home: Home, *arguments: str) -> None:
    subprocess.run([*SCHEDLAB, *arguments], env=os.environ | {"SCHEDLAB_HOME": str(home.folder)}, check=True)


def create(home: Home) -> None:
    pods = NODES * PODS_PER_NODE
    _schedlab(home, "playground", "--nodes", str(NODES - 1))
    for arguments in (
        f"create deployment many --image=nginx:1.29 --replicas={pods}",
        f"wait deployment/many --for=jsonpath={{.status.readyReplicas}}={pods} --timeout=900s",
    ):
        subprocess.run(["kubectl", *arguments.split()], env=lab_environment(home, os.environ), check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="schedlab-benchmark-") as root:
        dump, home = saved(Path(root), large_cluster(NODES, PODS_PER_NODE)), Home(Path(root, "home"))
        try:
            created = seconds(lambda: create(home))
            stopping.stop(home)
            loaded = seconds(lambda: _schedlab(home, "playground", "--from", str(dump)))
        finally:
            stopping.stop(home)
    print(f"Created in {created:.0f} s, loaded in {loaded:.0f} s: {loaded / created:.2f} times.")
