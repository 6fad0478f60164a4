"""explain names what is really behind a setting, and gives no advice that is undone or does harm."""

import json

import pytest

from clusters.tests.model.scheduling.builders import (
    claim,
    mounts,
    node,
    node_affinity,
    pod,
    rule,
    storage_class,
    volume,
)
from schedlab.explain import explain
from schedlab.explain.sources.dump import read_dump
from schedlab.session.explaining import explain_in_lab
from schedlab.session_factory import lab_session

from ..running import in_lab_shell, schedlab

OS, ARCH = "kubernetes.io/os", "kubernetes.io/arch"


def stored(obj, **metadata):
    obj["metadata"] |= {"uid": obj["metadata"]["name"], **metadata}
    return obj


def told(*objects, target="subject"):
    answer = explain(list(objects), target)
    return " ".join(note.text for note in answer.notes), [f"{s.title} {s.command}" for s in answer.suggestions]


def tainted(key, name="a"):
    return node(name) | {"spec": {"taints": [{"key": key, "effect": "NoSchedule"}]}}


def with_template(kind, old_cpu, new_cpu):
    template = {"metadata": {}, "spec": pod(cpu=new_cpu)["spec"]}
    owner = {"kind": kind, "metadata": {"name": "store", "namespace": "default"}, "spec": {"template": template}}
    link = {"kind": kind, "name": "store", "controller": True}
    return node("a"), stored(owner), stored(pod("subject", cpu=old_cpu), ownerReferences=[link])


@pytest.mark.parametrize("kind", ["StatefulSet", "ReplicaSet"])
def test_a_pod_that_is_older_than_its_template_is_only_deleted(kind):
    notes, [only] = told(*with_template(kind, "9", "1"))
    assert "has changed since this pod was made" in notes and only.endswith("kubectl delete pod subject -n default")
    notes, [only] = told(*with_template(kind, "9", "5"))
    assert "would not fit either" in notes and "from 5 to 4" in only and "kubectl delete pod subject" in only


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (
            {"kind": "RuntimeClass", "metadata": {"name": "vm"}, "scheduling": {"nodeSelector": {"vm": "yes"}}},
            "RuntimeClass vm",
        ),
        (
            {
                "kind": "Namespace",
                "metadata": {"name": "default", "annotations": {"openshift.io/node-selector": "vm=yes"}},
            },
            "of namespace default",
        ),
    ],
)
def test_what_admission_adds_is_named_and_never_dropped(source, name):
    notes, suggestions = told(
        source, node("a"), stored(pod("subject", runtimeClassName="vm", nodeSelector={"vm": "yes"}))
    )
    assert f"{name} adds vm=yes" in notes and [each.split()[0] for each in suggestions] == ["Label"]


@pytest.mark.parametrize(
    "wish",
    [
        {"nodeSelector": {OS: "linux"}},
        {"nodeSelector": {ARCH: "arm64"}},
        {"affinity": node_affinity([rule(ARCH, "In", "arm64")])},
    ],
)
def test_no_pod_is_sent_where_its_image_cannot_run(wish):
    assert told(node("a", {OS: "windows", ARCH: "amd64"}), stored(pod("subject", **wish)))[1] == []
    assert (
        told(tainted("windows") | {"metadata": {"name": "a", "labels": {OS: "windows"}}}, stored(pod("subject")))[1]
        == []
    )


def test_a_pod_that_fails_on_windows_is_told_so():
    waiting = {"waiting": {"reason": "ErrImagePull", "message": "no match for platform in manifest"}}
    failing = stored(pod("subject", on="a")) | {"status": {"containerStatuses": [{"name": "main", "state": waiting}]}}
    notes, _ = told(node("a", {OS: "windows"}), failing)
    assert "runs Windows" in notes and "pull secret" not in notes


@pytest.mark.parametrize(
    ("key", "owner", "verbs"),
    [
        ("node.cloudprovider.kubernetes.io/uninitialized", "the cloud controller manager", []),
        ("eks.amazonaws.com/compute-type", "EKS", []),
        ("karpenter.sh/disrupted", "Karpenter", []),
        ("node.cilium.io/agent-not-ready", "Cilium", []),
        ("kubernetes.azure.com/scalesetpriority", "AKS", ["Tolerate"]),
    ],
)
def test_a_platforms_taint_is_never_lifted(key, owner, verbs):
    notes, suggestions = told(tainted(key), stored(pod("subject")))
    assert f"belongs to {owner}" in notes and [each.split()[0] for each in suggestions] == verbs


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"storageClassName": "other"}, "it has storage class other"),
        ({"capacity": {"storage": "1Mi"}}, "it holds 1Mi"),
        ({"accessModes": ["ReadOnlyMany"]}, "does not offer ReadWriteOnce"),
        ({"volumeMode": "Block"}, "volumeMode is Block"),
        ({"claimRef": {"namespace": "default", "name": "data", "uid": "earlier"}}, "it is Released"),
        (
            {"nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [rule("rack", "In", "r1")]}]}}},
            "can reach it",
        ),
    ],
)
def test_a_volume_that_would_suit_but_for_one_thing_is_named(change, words):
    disk = volume("disk", storageClassName="local")
    disk["spec"] |= change
    objects = [storage_class("local", "kubernetes.io/no-provisioner"), stored(claim("data", storageClassName="local"))]
    notes, _ = told(node("a"), disk, *objects, stored(pod("subject", volumes=mounts("data"))))
    assert "Volume disk would suit claim data, but" in notes and words in notes


def test_the_scheduler_is_trusted_about_what_is_not_modelled():
    message = "0/1 nodes are available: 1 node(s) did not have enough free storage."
    refusal = {
        "type": "PodScheduled",
        "status": "False",
        "reason": "Unschedulable",
        "message": f"{message} preemption: no.",
    }
    answer = explain([node("a"), stored(pod("subject")) | {"status": {"conditions": [refusal]}}], "subject")
    assert (answer.summary, answer.feasible, answer.suggestions) == (message, [], [])


def test_in_a_lab_the_neighbour_that_reserves_too_much_is_named_and_resized(home, tmp_path):
    session = lab_session(home, "requests-not-usage", 0, "sim")
    session.start()
    answer = explain_in_lab(session, "deployment/importer", None)
    notes = " ".join(note.text for note in answer.notes)
    assert "reserves the most cpu: 900m, and uses 120m" in notes and "kubectl get -A" not in notes
    [suggestion] = answer.suggestions
    schedlab("explain", "deployment/importer", "--html", tmp_path / "page.html")
    assert (page := (tmp_path / "page.html").read_text()).startswith("<!doctype html>") and "uses 120m" in page

    in_lab_shell(
        f"cd '{tmp_path}'; kubectl cluster-info dump -A > all.dump; kubectl cluster-info dump -A -o yaml "
        "--output-directory folder"
    )
    for source in ("all.dump", "folder"):
        assert explain(read_dump([str(tmp_path / source)], None), "deployment/importer").summary == answer.summary
    in_lab_shell(suggestion.command)
    assert session.check().passed


def test_a_support_bundle_is_read(tmp_path):
    def bare(obj):
        return {key: value for key, value in stored(obj).items() if key not in ("kind", "apiVersion")}

    files = {
        "cluster-resources/nodes.json": {"kind": "NodeList", "items": [bare(node("a", allocatable={"cpu": "1"}))]},
        "cluster-resources/pods/default.json": [bare(pod("subject", cpu="2"))],
        "cluster-resources/pods-errors.json": ["forbidden"],
        "cluster-resources/pods/logs/default/subject/main.json": "a log",
        "cluster-resources/groups.json": [{"name": "apps"}],
        "analysis.json": [{"name": "nodes"}],
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    assert "1 Insufficient cpu" in explain(read_dump([str(tmp_path)], None), "subject").summary
