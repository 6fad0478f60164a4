from grader.tests.builders import ETL, check, cluster, deployment, job, node
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.model.cloud.groups import NodeGroup, state_config_map

AUTOSCALER = deployment("a", name="autoscaler", namespace="kube-system", app="cluster-autoscaler", cpu="100m")
# One worker fills a node, so the three need two nodes more than there are.
WAITING = job("a", None, None, size=3, cpu="3")


def cloud(low, high):
    group = NodeGroup(name="workers", instance_type="m", machine={"cpu": "4"}, min=low, max=high, size=low, created=0)
    for _ in range(low):
        group.mark_joined(group.launch(0, []), 0)
    return state_config_map([group])


@table(
    "parts, expected",
    {
        "the group can grow far enough": ([cloud(0, 2), AUTOSCALER, node("a")], PASSES),
        "it cannot": ([cloud(0, 1), AUTOSCALER, node("a")], "1 of its 3"),
        "nothing would grow it": ([cloud(0, 2), node("a")], "2 of its 3"),
        "its own pods' room counts as free": ([node("a"), node("b"), node("c")], PASSES),
        "a node that is about to go can be replaced": (
            [node("a"), node("b"), node("c", "ToBeDeletedByClusterAutoscaler=1:NoSchedule")],
            PASSES,
        ),
    },
)
def test_would_schedule(parts, expected):
    now = cluster(*parts, WAITING)
    assert_outcome(check("would-schedule", workload=ETL).run(now, now), expected)


@table(
    "now, expected",
    {
        "the bounds are inclusive": (cluster(cloud(1, 8)), PASSES),
        "the maximum is too high": (cluster(cloud(1, 9)), "maximum size of workers is 9; wanted at most 8"),
        "the minimum is too low": (cluster(cloud(0, 8)), "minimum size of workers is 0; wanted at least 1"),
        "there is no such group": (cluster(), "no node group"),
    },
)
def test_node_group(now, expected):
    bounds = check("node-group", group="workers", min={"at-least": 1}, max={"at-most": 8})
    assert_outcome(bounds.run(now, now), expected)
