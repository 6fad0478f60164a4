import pytest

from clusters.tests.model.cloud.fleet import group, nodes_of
from clusters.tests.model.scheduling.builders import pod
from schedlab_clusters.errors import ClusterUnavailable
from schedlab_clusters.kube.objects import name_of
from schedlab_clusters.model.cloud.groups import read_groups, state_config_map
from schedlab_clusters.model.cloud.status import autoscaler_runs, status_report

ZONES = ("us-east-1a", "us-east-1b")


def test_launches_balance_the_zones():
    assert [instance.zone[-1] for instance in group(size=3, zones=ZONES).instances] == ["a", "b", "a"]


def test_the_oldest_instance_of_the_fullest_zone_goes_first():
    three = group(size=3, zones=ZONES)
    oldest, second, _ = three.instances
    assert three.next_to_terminate() == oldest
    three.terminate(oldest, 9, shrink=True)
    assert (three.next_to_terminate(), three.size, three.is_resizing) == (second, 2, False)


def test_the_largest_group_has_no_name_twice():
    assert len({instance.node for instance in group(size=200, high=200).instances}) == 200


def test_state_survives_its_config_map():
    groups = [group(size=2, taints=["a=b:NoSchedule"])]
    assert read_groups(state_config_map(groups)) == groups


def test_a_spoilt_config_map_is_not_the_learners_verdict():
    with pytest.raises(ClusterUnavailable):
        read_groups({"data": {"groups": "[{}]"}})


def test_status_tells_a_starting_node_from_a_broken_one():
    steady, growing = group("steady", size=2), group("growing", size=2, joined=False)
    broken, idle, starting, _unregistered = nodes_of(steady, growing)
    broken["status"]["conditions"] = starting["status"]["conditions"] = []
    report = status_report([steady, growing], {name_of(n): n for n in (broken, idle, starting)}, [name_of(idle)])
    counts = report["clusterWide"]["health"]["nodeCounts"]
    assert counts["registered"] == {
        "total": 3,
        "ready": 1,
        "notStarted": 1,
        "unready": {"total": 1, "resourceUnready": 0},
    }
    assert counts["unregistered"] == 1
    assert [(each["scaleUp"]["status"], each["scaleDown"]["status"]) for each in report["nodeGroups"]] == [
        ("NoActivity", "CandidatesPresent"),
        ("InProgress", "NoCandidates"),
    ]


@pytest.mark.parametrize(
    ("namespace", "ready", "runs"),
    [("kube-system", "True", True), ("kube-system", "False", False), ("default", "True", False)],
)
def test_the_autoscaler_works_only_while_its_pod_is_ready(namespace, ready, runs):
    status = {"conditions": [{"type": "Ready", "status": ready}]}
    assert autoscaler_runs([pod("ca", {"app": "cluster-autoscaler"}, namespace=namespace, status=status)]) is runs
