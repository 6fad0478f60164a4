import pytest

from clusters.tests.model.cloud.fleet import group, view_of
from clusters.tests.model.scheduling.builders import away_from, node, node_affinity, owned_by, pod, rule, table, term
from schedlab_clusters.model.cloud.scale_up import left_without_a_node, place_all, plan_scale_up
from schedlab_clusters.model.scheduling import ClusterView

WEB = {"app": "web"}


def replicas(count, **spec):
    return [pod(f"web-{number}", WEB, meta=owned_by("ReplicaSet", "web"), **spec) for number in range(count)]


GPU = group("gpu", labels={"sku": "gpu"}, taints=["sku=gpu:NoSchedule"])
GROWTH = {
    "pods are packed onto as few nodes as hold them": (replicas(5, cpu="2"), [group()], [], ("general", 3)),
    "growth stops at the maximum": (replicas(9, cpu="4"), [group(high=2)], [], ("general", 2)),
    "a pod larger than the machine adds nothing": (replicas(1, cpu="5"), [group()], [], None),
    "a tainted group is no help without a toleration": (
        replicas(1, nodeSelector={"sku": "gpu"}),
        [group(), GPU],
        [],
        None,
    ),
    "with one it grows from zero": (
        replicas(1, nodeSelector={"sku": "gpu"}, tolerations=[{"operator": "Exists"}]),
        [group(), GPU],
        [],
        ("gpu", 1),
    ),
    "the group that wastes least wins": (
        replicas(1, cpu="3"),
        [group("big", cpu="16"), group("small")],
        [],
        ("small", 1),
    ),
    "a DaemonSet takes its share of a new node": (
        replicas(2, cpu="2"),
        [group()],
        [pod("agent", cpu="100m")],
        ("general", 2),
    ),
    "unless it would not run there": (
        replicas(2, cpu="2"),
        [group()],
        [pod("agent", cpu="1", nodeSelector={"x": "y"})],
        ("general", 1),
    ),
    "anti-affinity needs a node a pod": (replicas(3, affinity=away_from(term(WEB))), [group()], [], ("general", 3)),
    "nodes on their way are not asked for twice": (replicas(2, cpu="4"), [group(size=2, joined=False)], [], None),
    "a pod below the priority cutoff adds nothing": (replicas(1, priority=-11), [group()], [], None),
    "a pod at the cutoff does": (replicas(1, priority=-10), [group()], [], ("general", 1)),
}


@pytest.mark.parametrize(("waiting", "groups", "daemon_pods", "expected"), **table(GROWTH))
def test_growth(waiting, groups, daemon_pods, expected):
    growth = plan_scale_up(waiting, view_of(groups), groups, daemon_pods).growth
    assert (growth and (growth.group, growth.nodes)) == expected


def test_capacity_that_was_asked_for_and_not_yet_launched_counts():
    general = group()
    general.set_desired_capacity(0, 1)
    assert plan_scale_up(replicas(1, cpu="4"), view_of([general]), [general], []).unhelped == []


def test_a_refusal_counts_each_groups_reason():
    groups, [waiting] = [group("full", size=1, high=1), group("small"), GPU], replicas(1, cpu="5")
    refusal = plan_scale_up([waiting], view_of(groups), groups, []).refusal(waiting)
    assert refusal == "1 max node group size reached, 1 Insufficient cpu, 1 node(s) had untolerated taint(s)"


def test_a_second_group_takes_what_the_first_cannot():
    groups = [group("one", high=1), group("two", high=2)]
    left, future = left_without_a_node(replicas(4, cpu="4"), view_of(groups), groups, [])
    assert (len(left), len(future.nodes)) == (1, 3)


def test_siblings_bound_for_different_nodes_are_judged_apart():
    def agent(name):
        affinity = node_affinity([rule("metadata.name", "In", name)], field="matchFields")
        return pod(f"agent-{name}", meta=owned_by("DaemonSet", "agent"), affinity=affinity)

    assert place_all([agent("gone"), agent("a")], ClusterView.of([node("a")])) == [agent("gone")]


def test_planning_leaves_the_view_alone():
    groups = [group(size=1)]
    view = view_of(groups)
    plan_scale_up(replicas(3, cpu="4"), view, groups, [])
    assert [held.pods for held in view.nodes.values()] == [()]
