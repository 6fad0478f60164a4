"""Holds the model of the controllers to the real controller manager."""

import random

import pytest

from clusters.tests.sim.rig import Rig, deployment
from schedlab_clusters.kube.objects import name_of, node_of
from schedlab_clusters.model.controllers import daemon_sets, jobs
from schedlab_clusters.model.controllers.deployments import Sizes, rollout_step

LAYOUT = {"nodes": [{"name": "control-plane", "control-plane": True}, {"name": "node-01"}, {"name": "node-02"}]}
BROKEN = {"image": "nginx:no-such-tag"}
LIMITS = [(1, 0), (0, 1), (2, 1), ("25%", "25%"), ("50%", 0), (0, "10%"), (9, "50%"), (0, "100%")]


def like_a_deployment(kind, name, replicas, fields, **pod_fields):
    made = deployment(name, replicas, **pod_fields)
    return made | {"kind": kind, "spec": made["spec"] | fields}


def rolled_out(**pod_fields):
    chance = random.Random(0)
    for number, (surge, unavailable) in enumerate(LIMITS):
        strategy = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
        yield like_a_deployment(
            "Deployment", f"web{number}", chance.randint(1, 5), {"strategy": strategy}, **pod_fields
        )


def stateful_sets(replicas, **pod_fields):
    for policy in ("OrderedReady", "Parallel"):
        yield like_a_deployment("StatefulSet", policy.lower(), replicas, {"podManagementPolicy": policy}, **pod_fields)


@pytest.mark.slow
def test_the_controllers_stop_where_the_model_says(cluster, tmp_path):
    """Settling asks the model, so it would never end if the model expected more than the controllers do."""
    rig, agent = Rig(cluster, tmp_path, LAYOUT), like_a_deployment("DaemonSet", "agent", 1, {})
    del agent["spec"]["replicas"]
    template = deployment("etl", 1, restartPolicy="Never", container={"command": ["sleep", "999"]})["spec"]["template"]
    spec = {"parallelism": 3, "completions": 2, "template": template}
    etl = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl"}, "spec": spec}
    rig.kubectl("cordon", "node-02")
    rig.apply(*rolled_out(), *stateful_sets(1), agent, etl)
    rig.settle()
    rig.apply(*rolled_out(container=BROKEN), *stateful_sets(3, container=BROKEN))
    rig.settle()

    snapshot = cluster.snapshot()
    found = {workload.name: workload for workload in snapshot.workloads}
    for workload in (found[name_of(each)] for each in rolled_out()):
        new = workload.current_replica_set["spec"]["replicas"]
        old = sum(each["spec"]["replicas"] for each in workload.replica_sets) - new
        assert rollout_step(workload, Sizes(0, workload.size), 0) == (new, old), workload.obj["spec"]["strategy"]
    assert (len(found["orderedready"].pods), len(found["parallel"].pods)) == (2, 3)
    served = sorted(map(node_of, found["agent"].pods))
    assert served == sorted(daemon_sets.nodes_for(agent, snapshot.nodes.values())) == ["node-01", "node-02"]
    assert len(found["etl"].pods) == jobs.wanted_pods(found["etl"].obj, 0) == 2

    rig.apply(*stateful_sets(1))
    rig.settle()
    assert [name_of(pod) for pod in rig.pods("orderedready") + rig.pods("parallel")] == ["orderedready-0", "parallel-0"]
