"""A new part needs its folder, and its name in one line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import schedlab_clusters

USE_THE_BELL = """
import json
from pathlib import Path

from schedlab_clusters.backends import open_cluster
from schedlab_clusters.journal.commands import Copies, Journaling
from schedlab_clusters.layout import Layout
from schedlab_clusters.parts.bell.commands import Ringing
from schedlab_clusters.parts.bell.share import Rings
from schedlab_clusters.parts.settling import still_changing
from schedlab_clusters.parts.steps import parse_step

cluster, journal = open_cluster("sim", Path("home").absolute()), Path("journal.json").absolute()
layout = Layout.model_validate({"nodes": [{"name": "node-a"}]})
with cluster.ephemeral():
    cluster.start(lambda done, total: None)
    with cluster.stage(layout):
        pass
    cluster.call(Journaling.save_to, {}, Copies(own=journal), {}, journal.with_name("warning"))
    print(cluster.call(Ringing.ring, 1), cluster.call(Ringing.ring, times=2))
    print(still_changing(cluster.snapshot(), ["default"]))
    cluster.call(Journaling.flush)
    steps = [parse_step(step) for step in json.loads(journal.read_text())["steps"] if step["do"] == "ring"]
    with cluster.stage(layout):
        print(cluster.snapshot().share(Rings).rings)
    with cluster.replay(steps) as replay:
        print([step.title for step in steps], replay.run_to(len(steps)))
    print(cluster.snapshot().share(Rings).rings)
"""


@pytest.mark.slow
def test_a_part_is_called_recorded_replayed_read_and_waited_for(tmp_path):
    package = shutil.copytree(Path(schedlab_clusters.__file__).parent, tmp_path / "schedlab_clusters")
    shutil.copytree(Path(__file__).with_name("example_part"), package / "parts/bell")
    registry = package / "parts/__init__.py"
    registry.write_text(registry.read_text().replace('NAMES = ("kubelet",', 'NAMES = ("bell", "kubelet",'))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", USE_THE_BELL], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    shown = ["1 3", "the bell is swinging back", "0", "['ring 1 times', 'ring 2 times'] {}", "3"]
    assert done.stdout.splitlines() == shown, done.stderr
