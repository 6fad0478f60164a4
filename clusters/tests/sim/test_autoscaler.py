import boto3
import pytest
import yaml
from botocore.config import Config
from botocore.exceptions import ClientError

from schedlab_clusters.kube.objects import controller_of, is_ready, name_of, node_of, taints_of
from schedlab_clusters.parts.autoscaler.share import node_groups

from .rig import Rig, asking, deployment, eventually


def group(name, size, most, **machine):
    machine = {"cpu": 4, "memory": "16Gi", **machine}
    return {"name": name, "instance-type": "m5.xlarge", "min": size, "size": size, "max": most, "machine": machine}


@pytest.fixture
def rig(cluster, tmp_path):
    groups = [group("general", 1, 2), group("gpu", 0, 5, taints=["sku=gpu:NoSchedule"])]
    return Rig(cluster, tmp_path, {"style": "eks", "node-groups": groups})


@pytest.fixture
def cloud(rig, tmp_path, monkeypatch):
    """Makes a boto3 client, with the run's key or another."""
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    access = rig.cluster.access()

    def client(service="autoscaling", key=access.cloud_key):
        session = boto3.Session(key, "simulated", region_name="us-east-1")
        return session.client(service, endpoint_url=access.cloud_url, config=Config(proxies={}))

    return client


def sizes(rig):
    return {found.name: found.size for found in node_groups(rig.cluster.snapshot())}


def test_add_ons_take_the_workers_in_turn_so_that_every_run_has_the_same_room(cluster, tmp_path):
    groups = [group("general", 3, 3), group("gpu", 1, 1, taints=["sku=gpu:NoSchedule"])]
    Rig(cluster, tmp_path, {"style": "eks", "node-groups": groups}).settle()
    snapshot = cluster.snapshot()
    workers = sorted(name for name, node in snapshot.nodes.items() if not taints_of(node))
    add_ons = [pod for pod in snapshot.of_kind("Pod") if controller_of(pod)["kind"] == "ReplicaSet"]
    assert [node_of(pod) for pod in sorted(add_ons, key=name_of)] == [*workers, workers[0]]


def test_beside_a_control_plane_only_the_autoscaler_takes_a_worker(cluster, tmp_path):
    nodes = [{"name": "control-plane", "control-plane": True}, {"name": "apps-01"}, {"name": "apps-02"}]
    Rig(cluster, tmp_path, {"nodes": nodes, "node-groups": [group("spot", 1, 1)]}).settle()
    add_ons = [pod for pod in cluster.snapshot().of_kind("Pod") if controller_of(pod)["kind"] == "ReplicaSet"]
    assert [node_of(pod) for pod in sorted(add_ons, key=name_of)] == ["apps-01", *["control-plane"] * 3]


def test_it_grows_only_a_group_that_would_help_and_only_to_its_maximum(rig, cloud):
    rig.apply(deployment("big", 3, container=asking("3")))
    eventually(lambda: sum(map(is_ready, rig.pods())) == 2)
    assert sizes(rig) == {"general": 2, "gpu": 0}
    [left] = [p["metadata"]["name"] for p in rig.pods() if not is_ready(p)]
    refusal = rig.event(left, "NotTriggerScaleUp")
    assert "1 max node group size reached" in refusal and "untolerated taint" in refusal
    assert "general - max size reached" in rig.kubectl("logs", "-n", "kube-system", "deployment/cluster-autoscaler")
    status = rig.kubectl("get", "cm", "cluster-autoscaler-status", "-n", "kube-system", "-o=jsonpath={.data.status}")
    assert yaml.safe_load(status)["nodeGroups"][0]["health"]["cloudProviderTarget"] == 2

    cloud().update_auto_scaling_group(AutoScalingGroupName="general", MaxSize=9)
    assert "general 2->3 (max: 9)" in rig.event(left, "TriggeredScaleUp")
    activities = eventually(lambda: cloud().describe_scaling_activities(AutoScalingGroupName="general")["Activities"])
    assert activities[0]["Description"].startswith("Launching a new EC2 instance")


def test_the_cloud_refuses_as_aws_does(rig, cloud):
    with pytest.raises(ClientError, match=r"ValidationError.*not found"):
        cloud().update_auto_scaling_group(AutoScalingGroupName="nope", MaxSize=3)
    with pytest.raises(ClientError, match=r"ValidationError.*above max value 2"):
        cloud().set_desired_capacity(AutoScalingGroupName="general", DesiredCapacity=3)
    with pytest.raises(ClientError, match="InvalidClientTokenId"):
        cloud(key="SOMEONEELSE").describe_auto_scaling_groups()
    assert sizes(rig) == {"general": 1, "gpu": 0}


@pytest.mark.slow
def test_it_removes_a_node_that_is_no_longer_needed(rig):
    rig.apply(deployment("big", 2, container=asking("3")))
    eventually(lambda: sum(map(is_ready, rig.pods())) == 2)
    rig.kubectl("delete", "deployment", "big")
    eventually(lambda: len(rig.cluster.snapshot().nodes) == 1, 120)
    eventually(lambda: sizes(rig) == {"general": 1, "gpu": 0})
