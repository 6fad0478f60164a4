import pytest

from clusters.tests.model.scheduling.builders import claim, node, storage_class, table, volume
from schedlab_clusters.kube.objects import HOSTNAME, ZONE
from schedlab_clusters.model.scheduling import ClusterView
from schedlab_clusters.model.scheduling.claims import SELECTED_NODE
from schedlab_clusters.model.volumes.provisioning import (
    NODE_DISK,
    ZONAL_DISK,
    Provision,
    Refuse,
    Reschedule,
    is_to_be_deleted,
    next_for_claim,
)


def only_in(zone):
    return [{"matchLabelExpressions": [{"key": ZONE, "values": [zone]}]}]


CLUSTER = [
    *(node(f"in-{zone}", zone=zone) for zone in "abc"),
    node("no-zone"),
    storage_class("node", NODE_DISK),
    storage_class("zonal", ZONAL_DISK),
    storage_class("node-at-once", NODE_DISK, "Immediate"),
    storage_class("at-once", ZONAL_DISK, "Immediate"),
    storage_class("at-once-in-b", ZONAL_DISK, "Immediate", allowedTopologies=only_in("b")),
    storage_class("nowhere", ZONAL_DISK, "Immediate", allowedTopologies=only_in("z")),
    storage_class("in-b", ZONAL_DISK, allowedTopologies=only_in("b")),
    storage_class("kinds-own", "rancher.io/local-path"),
    volume("made", claimRef={"uid": "uid-served"}),
]
VIEW = ClusterView.of(CLUSTER)


def asking(of_class, on=None, name="data", **spec):
    return claim(name, storageClassName=of_class, meta={"annotations": {SELECTED_NODE: on} if on else {}}, **spec)


ANSWERS = {
    "a node's disk is on the selected node": (asking("node", "in-b"), Provision(HOSTNAME, "in-b")),
    "a zonal disk is in its zone": (asking("zonal", "in-c"), Provision(ZONE, "c")),
    "one pod at a time will do": (asking("zonal", "in-a", accessModes=["ReadWriteOncePod"]), Provision(ZONE, "a")),
    "without a pod, the class says where": (asking("at-once-in-b"), Provision(ZONE, "b")),
    "it waits for its first consumer": (asking("zonal"), None),
    "another provisioner's class": (asking("kinds-own", "in-a"), None),
    "a class that does not exist": (asking("gone", "in-a"), None),
    "it names its volume": (asking("at-once", volumeName="disk"), None),
    "its volume is made already": (asking("at-once", name="served"), None),
    "the selected node is gone": (asking("zonal", "gone"), Reschedule("gone")),
}
REFUSALS = {
    "many writers": (asking("zonal", "in-a", accessModes=["ReadWriteOnce", "ReadWriteMany"]), "ReadWriteMany is not"),
    "many readers": (asking("at-once", accessModes=["ReadOnlyMany"]), "ReadOnlyMany is not"),
    "a selector": (asking("at-once", selector={}), "Selector"),
    "a raw device": (asking("at-once", volumeMode="Block"), "not simulated"),
    "a clone": (asking("at-once", dataSource={"name": "other"}), "dataSource is not simulated"),
    "a node's disk with no node": (asking("node-at-once"), "WaitForFirstConsumer"),
    "a node with no zone": (asking("zonal", "no-zone"), f"no-zone has no label {ZONE}"),
    "a node that the class forbids": (asking("in-b", "in-a"), "outside the class's allowedTopologies"),
    "a zone with no node": (asking("nowhere"), "no node that the class allows"),
}


@pytest.mark.parametrize("wanted, expected", **table(ANSWERS))
def test_the_answer_to_a_claim(wanted, expected):
    assert next_for_claim(wanted, VIEW) == expected


@pytest.mark.parametrize("wanted, words", **table(REFUSALS))
def test_a_refusal_says_why(wanted, words):
    answer = next_for_claim(wanted, VIEW)
    assert isinstance(answer, Refuse) and words in answer.why


def test_the_claims_of_a_stateful_set_take_the_zones_in_turn():
    assert {next_for_claim(asking("at-once", name=f"data-db-{n}"), VIEW).value for n in range(3)} == set("abc")


@pytest.mark.parametrize(
    "maker, policy, phase, holder, expected",
    [
        (ZONAL_DISK, "Delete", "Released", {"uid": "1"}, True),
        (ZONAL_DISK, "Retain", "Released", {"uid": "1"}, False),
        (ZONAL_DISK, "Delete", "Bound", {"uid": "1"}, False),
        (ZONAL_DISK, "Delete", "Released", None, False),
        ("rancher.io/local-path", "Delete", "Released", {"uid": "1"}, False),
    ],
)
def test_only_our_own_released_volumes_are_deleted(maker, policy, phase, holder, expected):
    disk = volume("disk", persistentVolumeReclaimPolicy=policy, claimRef=holder) | {"status": {"phase": phase}}
    disk["metadata"]["annotations"] = {"pv.kubernetes.io/provisioned-by": maker}
    assert is_to_be_deleted(disk) == expected
