"""Staging steps and extended resources, with real kubelets. Run these by way of the rig: see rig/README.md."""

import pytest

from clusters.tests.sim.rig import deployment
from schedlab.runner.staging import stage
from schedlab_clusters.backends import open_cluster
from schedlab_clusters.parts.machine.commands import Power

from ..test_extended_resources import GPU, ONE_GPU
from ..test_staging_steps import ON_NODE_A, SCENARIO, budget, cordoned, lab, nodes_of

pytestmark = [pytest.mark.kind, pytest.mark.timeout(900)]
IMAGE = {"image": "nginx:1.29-alpine"}


def test_pods_are_placed_and_drained_to_the_node_with_gpus_and_the_staging_is_repeated(tmp_path):
    objects = [
        deployment("web", 2, container=IMAGE | ONE_GPU, terminationGracePeriodSeconds=1),
        budget(maxUnavailable=1),
    ]
    steps = [ON_NODE_A.replace("node-a, ", "", 1), "drain: node-a"]
    text = SCENARIO.replace("cpu: 2}", f"extended-resources: {{{GPU}: 2}}}}", 2)
    scenario = lab(tmp_path, steps, objects, text=text.replace("    - {name: late, joins-later: true}\n", ""))
    cluster = open_cluster("kind", tmp_path / "home")
    try:
        cluster.start(lambda done, total: None, scenario.needs(print))
        first = stage(cluster, scenario, None)
        for staged in (first, stage(cluster, scenario, first.choices)):
            assert staged.is_as_earlier and cordoned(staged.baseline) == ["node-a"]
            assert nodes_of(staged.baseline, "web") == ["node-b", "node-b"]
            assert staged.baseline.nodes["node-b"]["status"]["allocatable"][GPU] == "2"
        # A kubelet that starts again sets them to 0.
        cluster.call(Power.fail_node, "node-a")
        cluster.call(Power.restore_node, "node-a")
        assert cluster.snapshot().nodes["node-a"]["status"]["allocatable"][GPU] == "2"
    finally:
        cluster.stop()
