import pytest

from clusters.tests.model.cloud.fleet import group, nodes_of, view_of
from clusters.tests.model.scheduling.builders import node, owned_by, pod, table
from schedlab_clusters.kube.objects import HOSTNAME
from schedlab_clusters.model.cloud.scale_down import plan_scale_down
from schedlab_clusters.model.scheduling import ClusterView

PREFIX = "cluster-autoscaler.kubernetes.io"
GROUP = group(size=1)
NODE = GROUP.instances[0].node
SCRATCH = [{"name": "tmp", "emptyDir": {}}]


def resident(owner="ReplicaSet", notes=None, *, name="web", on=NODE, **spec):
    annotations = {f"{PREFIX}/{key}": value for key, value in (notes or {}).items()}
    return pod(
        name,
        {"app": "web"},
        on=on,
        meta={**(owned_by(owner, "web") if owner else {}), "annotations": annotations},
        **spec,
    )


def budget(allowed, namespace="default"):
    return {
        "metadata": {"name": "web", "namespace": namespace, "uid": "budget"},
        "spec": {"selector": {"matchLabels": {"app": "web"}}},
        "status": {"disruptionsAllowed": allowed},
    }


SAFE = {"safe-to-evict": "true"}
PINS = {
    "a replica can move": (resident(), [], None),
    "a bare pod cannot": (resident(None), [], "is not replicated"),
    "unless it is marked safe to evict": (resident(None, SAFE), [], None),
    "or is expendable": (resident(None, priority=-11), [], None),
    "a custom controller's pod cannot": (resident("Workflow"), [], "is not replicated"),
    "a DaemonSet's pod goes with its node": (resident("DaemonSet", nodeSelector={HOSTNAME: NODE}), [], None),
    "a pod can opt out": (resident(notes={"safe-to-evict": "false"}), [], "not safe to evict"),
    "local storage pins": (resident(volumes=SCRATCH), [], "local storage"),
    "unless it is listed as disposable": (
        resident(notes={"safe-to-evict-local-volumes": "x,tmp"}, volumes=SCRATCH),
        [],
        None,
    ),
    "or is memory": (resident(volumes=[{"name": "tmp", "emptyDir": {"medium": "Memory"}}]), [], None),
    "a system pod pins": (resident(namespace="kube-system"), [], "kube-system pod"),
    "unless it has a budget": (resident(namespace="kube-system"), [budget(1, "kube-system")], None),
    "a spent budget pins": (resident(), [budget(0)], "disruption budget"),
    "even a pod that is safe to evict": (resident(notes=SAFE), [budget(0)], "disruption budget"),
    "another namespace's budget does not": (resident(), [budget(0, "other")], None),
    "a pod with nowhere to go pins": (resident(nodeSelector={HOSTNAME: NODE}), [], "no other node"),
}


@pytest.mark.parametrize(("held", "budgets", "obstacle"), **table(PINS))
def test_what_pins_a_node(held, budgets, obstacle):
    plan = plan_scale_down(view_of([GROUP], node("spare"), held), [GROUP], budgets)
    assert list(plan.unneeded) == ([] if obstacle else [NODE])
    assert obstacle is None or obstacle in plan.pinned[NODE]


@pytest.mark.parametrize(("memory", "busy"), [("4095Mi", {}), ("4Gi", {NODE: ("memory", 0.5)})])
def test_a_node_is_busy_from_half_of_either_resource(memory, busy):
    assert plan_scale_down(view_of([GROUP], node("spare"), resident(memory=memory)), [GROUP], []).busy == busy


def test_the_minimum_is_kept_and_empty_nodes_go_first():
    three = group(size=3, low=2)
    first, second, third = (instance.node for instance in three.instances)
    view = view_of([three], resident(on=first), resident(name="other", on=third))
    assert list(plan_scale_down(view, [three], []).unneeded) == [second]


def test_two_nodes_never_count_on_the_same_room():
    two = group(size=2, cpu="16")
    held = [resident(name=instance.id, on=instance.node, cpu="3") for instance in two.instances]
    plan = plan_scale_down(view_of([two], node("spare"), *held), [two], [])
    assert (len(plan.unneeded), len(plan.pinned)) == (1, 1)


def test_a_node_can_opt_out():
    [marked] = nodes_of(GROUP)
    marked["metadata"]["annotations"] = {f"{PREFIX}/scale-down-disabled": "true"}
    assert list(plan_scale_down(ClusterView.of([marked]), [GROUP], []).pinned) == [NODE]


def test_a_node_that_is_still_joining_is_left_alone():
    joining = group(size=1, joined=False)
    assert plan_scale_down(view_of([joining]), [joining], []).unneeded == {}


@pytest.mark.parametrize(("requests", "is_busy"), [({"nvidia.com/gpu": "1"}, True), ({"cpu": "3"}, False)])
def test_a_node_with_gpus_is_judged_by_them_alone(requests, is_busy):
    gpus = group(size=1, extended_resources={"nvidia.com/gpu": 2})
    held = resident()
    held["spec"]["containers"] = [{"name": "main", "resources": {"requests": requests}}]
    assert plan_scale_down(view_of([gpus], held), [gpus], []).busy == (
        {NODE: ("nvidia.com/gpu", 0.5)} if is_busy else {}
    )
