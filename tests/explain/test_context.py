"""`--context`, against a control plane and a kubeconfig that this file sets up."""

import json
import os
import socket
import sys
import time

import pytest

from benchmarks.bare import bare_control_plane
from clusters.tests.model.scheduling.builders import namespace, node, pod
from schedlab import SchedlabError
from schedlab.explain import explain
from schedlab.explain.sources import context
from schedlab.explain.sources.context import read_context
from schedlab.home import Home
from schedlab.lab_shell.environment import lab_environment
from schedlab_clusters.controlplane.config import AUDIT_LOG
from tests.running import schedlab

RBAC = "rbac.authorization.k8s.io/v1"
# Each may only list: a Role's resources in namespace shop, a ClusterRole's everywhere.
READERS = {
    "everything": {"ClusterRole": ["*"]},
    "nodes-and-shop": {"ClusterRole": ["nodes"], "Role": ["pods"]},
    "only-shop": {"Role": ["*"]},
    "nothing": {},
}


def reader(name):
    yield {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name, "namespace": "shop"}}
    for kind, resources in READERS[name].items():
        metadata = {"name": name, **({"namespace": "shop"} if kind == "Role" else {})}
        rules = [{"apiGroups": ["*"], "resources": resources, "verbs": ["list"]}]
        yield {"apiVersion": RBAC, "kind": kind, "metadata": metadata, "rules": rules}
        yield {
            "apiVersion": RBAC,
            "kind": f"{kind}Binding",
            "metadata": metadata,
            "roleRef": {"kind": kind, "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": "shop"}],
        }


def kubeconfig_for(api, folder, closed_port):
    accounts = "/api/v1/namespaces/shop/serviceaccounts"
    users = {
        name: {"token": api.request("POST", f"{accounts}/{name}/token", {"spec": {}})["status"]["token"]}
        for name in READERS
    }
    version = "client.authentication.k8s.io/v1"
    credential = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": users["everything"]})
    users["plugin"] = {
        "exec": {"apiVersion": version, "command": sys.executable, "args": ["-c", f"print({credential!r})"]}
    }
    users["expired"] = {"token": "no-longer-valid"}
    ours = json.loads((folder / "scheduler.json").read_bytes())["clusters"][0]["cluster"]
    clusters = {"ours": ours, "down": {**ours, "server": f"https://127.0.0.1:{closed_port}"}, "serverless": {}}
    contexts = {name: {"cluster": "ours", "user": name, "namespace": "shop"} for name in users}
    contexts |= {name: {"cluster": name, "user": "everything"} for name in ("down", "serverless")}
    sections = {"cluster": clusters, "user": users, "context": contexts}
    return {
        f"{part}s": [{"name": name, part: it} for name, it in entries.items()] for part, entries in sections.items()
    }


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workplace")
    with bare_control_plane(folder) as api, socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        # The one node keeps the not-ready taint that it is given, so the pod stays Pending.
        pods = [pod(namespace="shop", cpu="2"), pod("neighbour", namespace="bank", on="node-a", cpu="3")]
        readers = [obj for name in READERS for obj in reader(name)]
        api.create_all([namespace("shop"), namespace("bank"), *readers, node("node-a"), *pods])
        (folder / "kubeconfig").write_text(json.dumps(kubeconfig_for(api, folder, unanswered.getsockname()[1])))
        asked = {"verb": "list", "resource": "pods", "namespace": "shop"}
        review = {"spec": {"user": "system:serviceaccount:shop:only-shop", "resourceAttributes": asked}}
        while not api.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"][
            "allowed"
        ]:
            time.sleep(0.02)
        yield folder


@pytest.fixture(autouse=True)
def _no_other_kubeconfig(workplace, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KUBECONFIG", str(workplace / "kubeconfig"))


def explained(name):
    objects, unread = read_context(name, None)
    return explain(objects, "subject", unread=unread)


def plugins(answer):
    return [found.plugin for found in answer.rejections["node-a"]]


def test_a_cluster_is_read_with_no_write_to_it_or_to_the_kubeconfig(workplace):
    before = (workplace / "kubeconfig").stat().st_mtime_ns
    answer = json.loads(schedlab("explain", "subject", "--context", "everything", "--json").stdout)
    assert answer["nodes"][0]["rejections"][1]["detail"] == "needs 2 CPU, 1 free of 4 allocatable"
    assert "not read" not in [note["topic"] for note in answer["notes"]]
    assert (workplace / "kubeconfig").stat().st_mtime_ns == before
    # The log holds every write that a user attempts, allowed or not.
    assert "system:serviceaccount:shop" not in (workplace / AUDIT_LOG).read_text()


def test_a_twin_is_made_of_a_context_with_no_write_to_it(workplace, own_home):
    shown = " ".join(schedlab("playground", "--context", "everything").stdout.split())
    assert "1 node and 2 pods" in shown
    assert "needs 2 CPU, 1 free of 4" in " ".join(schedlab("explain", "subject").stdout.split())
    assert "system:serviceaccount:shop" not in (workplace / AUDIT_LOG).read_text()
    assert "nodes of context only-shop" in schedlab("playground", "--context", "only-shop", expect=2).stderr


def test_suggested_commands_name_the_context():
    objects, _ = read_context("everything", "shop")
    objects = [obj for obj in objects if obj["kind"] != "Node"] + [node("node-b", unschedulable=True)]
    assert (
        explain(objects, "subject", context="at work").suggestions[0].command
        == "kubectl '--context=at work' uncordon node-b"
    )


def test_every_page_of_a_long_list_is_read(monkeypatch):
    monkeypatch.setattr(context, "_PAGE_SIZE", 1)
    assert plugins(explained("everything")) == ["TaintToleration", "NodeResourcesFit"]


def test_a_credential_plugin_is_used():
    assert read_context("plugin", None).unread == {}


def test_with_one_namespace_it_says_that_nodes_may_be_fuller():
    answer = explained("nodes-and-shop")
    said = " ".join(note.text for note in answer.notes if note.topic == "not read")
    assert plugins(answer) == ["TaintToleration"]
    assert "Pod: only namespace shop could be read" in said
    assert "PersistentVolumeClaim" in said
    assert "may be fuller" in said


def test_without_nodes_it_claims_no_verdict():
    answer = explained("only-shop")
    assert (answer.summary, answer.suggestions) == ("Without the nodes, the filters cannot be run.", [])
    assert any(note.text.startswith("Node, ") and "forbidden" in note.text for note in answer.notes)


def test_in_a_lab_shell_the_users_own_kubeconfig_is_read():
    environment = lab_environment(Home.default(), os.environ)
    assert "fits no node" in schedlab("explain", "subject", "--context", "everything", env=environment).stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nothing", "Pods in namespace shop of context nothing: access is forbidden"),
        ("expired", "answered 401.*Log in again"),
        ("down", "cannot be reached"),
        ("serverless", "has no server"),
        ("evrything", "no context 'evrything'. It has: everything"),
    ],
)
def test_a_context_that_cannot_be_read_gets_its_cause(name, words):
    with pytest.raises(SchedlabError, match=words):
        read_context(name, None)


@pytest.mark.parametrize("content", [None, "", "a: b: c", "[1]", "contexts: [{name: work}]"])
def test_a_missing_or_damaged_kubeconfig_is_named(tmp_path, monkeypatch, content):
    if content is not None:
        (tmp_path / "damaged").write_text(content)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "damaged"))
    with pytest.raises(SchedlabError, match="damaged"):
        read_context("work", None)
