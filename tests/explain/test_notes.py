import pytest

from clusters.tests.model.scheduling.builders import away_from, claim, mounts, node, owned_by, pod, table, term
from schedlab import SchedlabError
from schedlab.explain import explain
from schedlab.explain.suggestions.similarity import typo_reason

NODE = node("node-a", {"sku": "gpu"})
BOUND = {"conditions": [{"type": "PodScheduled", "status": "True"}]}


def refused(message):
    return {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message}]}


def manifest(**spec):
    return {"kind": "Pod", "metadata": {"name": "subject"}, "spec": pod(**spec)["spec"]}


def in_default(kind, name, **spec):
    return {"kind": kind, "metadata": {"name": name, "namespace": "default"}, "spec": spec}


def replica(name, **fields):
    return pod(f"web-abc-{name}", {"pod-template-hash": "abc"}, meta=owned_by("ReplicaSet", "web-abc"), **fields)


PULLING = {"name": "main", "state": {"waiting": {"reason": "ImagePullBackOff", "message": "no such tag"}}}
REAL_NODE = {**NODE, "status": {**NODE["status"], "nodeInfo": {"kubeletVersion": "v1.34.0"}}}
LOWLY = pod("lowly", on="node-a", cpu="3")
NOTES = {
    "a gate": ([pod(schedulingGates=[{"name": "example.com/quota"}])], "gates", "example.com/quota"),
    "a scheduler that nobody runs": (
        [pod(schedulerName="packer")],
        "scheduler",
        "no pod with that scheduler has been placed",
    ),
    "another scheduler that runs": (
        [pod(schedulerName="packer"), pod("other", on="node-a", schedulerName="packer")],
        "scheduler",
        "filters may differ",
    ),
    "a message that the model does not match": (
        [pod(status=refused("0/9 nodes are available: 9 Too many pods. preemption: no."))],
        "scheduler",
        "Its last message was: 0/9 nodes are available: 9 Too many pods.",
    ),
    "an image that cannot be pulled": (
        [pod(on="node-a", status={**BOUND, "containerStatuses": [PULLING]})],
        "not starting",
        "ImagePullBackOff: no such tag",
    ),
    "a node that does not exist": ([pod(on="node-z")], "not starting", "no node node-z"),
    "a nodeName": ([pod(on="node-a")], "placement", "without a scheduler"),
    "a nodeSelector that no longer matches": (
        [pod(on="node-a", status=BOUND, nodeSelector={"sku": "cpu"})],
        "placement",
        "would reject it",
    ),
    "preemption that helps": (
        [pod(cpu="2", priority=9), LOWLY],
        "preemption",
        "It can help. Evicting lowly from node-a",
    ),
    "preemption that is ruled out": (
        [pod(cpu="2", priority=9, preemptionPolicy="Never"), LOWLY],
        "preemption",
        "Never",
    ),
    "preemption among equals": ([pod(cpu="2"), LOWLY], "preemption", "no pod has a priority below 0"),
    "resource claims": ([pod(resourceClaims=[{"name": "gpu"}])], "not modelled", "resource claims (gpu)"),
    "a manifest's ephemeral volume": (
        [manifest(volumes=[{"name": "scratch", "ephemeral": {"volumeClaimTemplate": {}}}])],
        "not modelled",
        "claims that would be created",
    ),
    "a dump without claims": (
        [pod(volumes=mounts("data"), status=refused("0/1 nodes are available: 1 Insufficient cpu."))],
        "not read",
        "volumes are left out",
    ),
    "a dump of one namespace": ([pod(), REAL_NODE], "not read", "kubectl get -A"),
    "letter case": ([pod(nodeSelector={"sku": "GPU"})], "near miss", "names are case-sensitive"),
    "cores for millicores": ([pod(cpu="500")], "near miss", "write 500m"),
    "a claim's name": ([pod(volumes=mounts("dtaa")), claim("data")], "near miss", "there is a claim data"),
}


@pytest.mark.parametrize(("objects", "topic", "words"), **table(NOTES))
def test_what_is_not_a_filter_gets_a_note(objects, topic, words):
    notes = explain([NODE, *objects], "subject").notes
    assert any(words in note.text for note in notes if note.topic == topic), notes


@pytest.mark.parametrize(("one", "other"), [("gpu", "cpu"), ("zone-a", "zone-b"), ("m5.large", "m6.large")])
def test_another_name_is_not_called_a_typo(one, other):
    assert typo_reason(one, other) is None


def test_without_suggestions_nothing_gives_the_answer_away():
    answer = explain([NODE, pod(nodeSelector={"sku": "GPU"})], "subject", suggest=False)
    assert (answer.suggestions, [note.topic for note in answer.notes]) == ([], ["preemption"])


def test_a_change_that_would_not_be_enough_is_not_suggested():
    full = node("full", taints=["spot:NoSchedule"], allocatable={"pods": "0"})
    assert explain([full, pod()], "subject").suggestions == []


def test_deleting_a_pod_is_suggested_only_as_a_last_resort():
    def commands(*objects):
        return [suggestion.command for suggestion in explain([NODE, *objects], "subject").suggestions]

    assert not any("delete" in command for command in commands(pod(cpu="2"), LOWLY))
    wary = {"labels": {"app": "web"}, "affinity": away_from(term({"app": "web"}))}
    assert commands(pod(**wary), pod("wary", on="node-a", **wary)) == ["kubectl delete pod wary -n default"]


def test_a_manifest_gets_its_namespaces_default_requests():
    limits = in_default("LimitRange", "defaults", limits=[{"type": "Container", "default": {"cpu": "6"}}])
    assert explain([NODE, limits, manifest()], "subject").summary == "0/1 nodes are available: 1 Insufficient cpu."


def test_a_workloads_manifest_is_checked_against_the_quota():
    web = in_default("Deployment", "web", template={"spec": pod(cpu="2")["spec"]})
    answer = explain([NODE, web, in_default("ResourceQuota", "team", hard={"requests.cpu": "1"})], "deploy/web")
    assert answer.summary == "ResourceQuota team allows requests.cpu=1. 0 is used, and the pod adds 2."
    assert answer.feasible == []


def test_a_deployment_is_found_by_its_pods_and_the_waiting_one_is_explained():
    answer = explain([NODE, replica("a", on="node-a", cpu="3"), replica("b", cpu="3")], "deployment/web")
    assert (answer.pod, [sibling.node for sibling in answer.pods]) == ("web-abc-b", ["node-a", ""])


def test_a_deployment_with_a_waiting_pod_also_reports_the_pods_that_are_refused():
    web = in_default("Deployment", "web", replicas=2, template={"spec": pod(cpu="9")["spec"]})
    web["metadata"]["uid"] = "uid-web"
    web["status"] = {"conditions": [{"type": "ReplicaFailure", "status": "True", "message": "exceeded quota: team"}]}
    answer = explain([NODE, web, replica("a", cpu="9")], "deployment/web")
    assert answer.pod == "web-abc-a"
    assert any("exceeded quota: team" in note.text for note in answer.notes if note.topic == "admission")


@pytest.mark.parametrize(
    ("typed", "home", "words"),
    [
        ("subjcet", None, "Did you mean subject"),
        ("twin", None, "twin -n one, twin -n two"),
        ("subject", "one", "another namespace: -n default"),
        ("service/web", None, "deployment/NAME"),
        ("", None, "Give a pod's name"),
    ],
)
def test_a_name_that_finds_no_one_pod_gets_advice(typed, home, words):
    with pytest.raises(SchedlabError, match=words):
        explain([NODE, pod(), pod("twin", namespace="one"), pod("twin", namespace="two")], typed, home)


def test_a_neighbour_whose_last_pod_is_ending_is_not_resized():
    web = in_default("Deployment", "web", replicas=0, template={"spec": pod(cpu="3")["spec"]})
    ending = replica("a", on="node-a", cpu="3")
    ending["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
    usage = {"uid-web-abc-a": {"main": {"cpu": 10, "memory": 2**20}}}
    answer = explain([NODE, web, ending, pod(cpu="2")], "subject", usage=usage)
    assert answer.headline.endswith("fits no node")
    assert not any("deployment web" in suggestion.command for suggestion in answer.suggestions)
