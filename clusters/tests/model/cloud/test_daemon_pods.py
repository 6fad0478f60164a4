from clusters.tests.model.cloud.fleet import group, view_of
from clusters.tests.model.scheduling.builders import pod
from grader.tests.builders import defaults, thing
from grader.tests.tables import table
from schedlab_clusters.kube.index import Index
from schedlab_clusters.model.cloud.scale_up import plan_scale_up
from schedlab_clusters.model.controllers.next_pod import daemon_pods

AGENT = thing("DaemonSet", "agent", spec={"template": {"spec": {"containers": [{"name": "main"}]}}})
TOO_HIGH = thing("LimitRange", "whole", spec={"limits": [{"type": "Pod", "min": {"cpu": "2"}}]})


@table(
    "policies, nodes",
    {
        "it requests nothing": ([], 1),
        "a LimitRange gives it a request": ([defaults(cpu="1")], 2),
        "it would be refused": ([defaults(cpu="1"), TOO_HIGH], 1),
    },
)
def test_a_new_node_loses_what_a_daemon_sets_admitted_pod_requests(policies, nodes):
    groups = [group()]
    plan = plan_scale_up(
        [pod("one", cpu="2"), pod("two", cpu="2")], view_of(groups), groups, daemon_pods(Index([AGENT, *policies]))
    )
    assert plan.growth.nodes == nodes
