"""A lab that stages, names and grades kinds that are found by discovery."""

import asyncio
import base64
import json

import pytest

from clusters.tests.journal.entries import step_of
from schedlab.runner.journal import read_journal
from schedlab.runner.staging import stage
from schedlab.scenario.loading import load_scenario
from schedlab.session_factory import latest_session, playground_session
from schedlab_clusters.client.asynchronous import AsyncApi
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.resources import DEFINITIONS
from schedlab_clusters.kube.index import Index, Key
from schedlab_clusters.kube.objects import name_of

from .replaying import replay
from .running import in_lab_shell, schedlab

SCENARIO = """\
format: 1
title: Widgets
topics: [extensions]
minutes: 5
story: Fix it.
layout: {nodes: [{name: node-a}]}
stage: [{apply: all.yaml}, {patch: patch.yaml}]
symptom:
  - {check: fields, object: default/widget/x, equal: {spec.size: 2, spec.colour: red, status.phase: Small}}
goals:
  - {id: size, title: Size, points: 40, checks: [{check: fields, object: default/wd/x, equal: {spec.size: 3}}]}
  - id: machine
    title: A kind of the learner's own
    points: 40
    checks: [{check: fields, object: nodes.example.test/node-a, equal: {metadata.name: node-a}}]
  - id: policy
    title: A built-in kind with no row
    points: 20
    checks: [{check: fields, object: default/netpol/closed, equal: {spec.policyTypes: [Egress]}}]
guards:
  - {id: kept, title: Kept, checks: [{check: unchanged, objects: [default/services.example.test/kubernetes]}]}
  - {id: real, title: Real, checks: [{check: unchanged, objects: [default/service/kubernetes]}]}
  - {preset: nodes-as-they-were}
"""


def definition(kind, scope="Namespaced", spec=None, **names):
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    fields = {"spec": {"type": "object", "properties": spec} if spec else anything, "status": anything}
    version = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
    version["schema"] = {"openAPIV3Schema": {"type": "object", "properties": fields}}
    names = {"kind": kind, "plural": f"{kind.lower()}s", **names}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.example.test"},
        "spec": {"group": "example.test", "scope": scope, "names": names, "versions": [version]},
    }


def custom(kind, name, **fields):
    return {"apiVersion": "example.test/v1", "kind": kind, "metadata": {"name": name}, **fields}


POLICY = {
    "apiVersion": "networking.k8s.io/v1",
    "kind": "NetworkPolicy",
    "metadata": {"name": "closed"},
    "spec": {"podSelector": {}, "policyTypes": ["Ingress"]},
}
STAGED = [
    definition("Widget", spec={"size": {"type": "integer"}, "colour": {"type": "string"}}, shortNames=["wd"]),
    definition("Service"),
    custom("Widget", "x", spec={"size": 1, "colour": "red"}, status={"phase": "Small"}),
    custom("Service", "kubernetes"),
    POLICY,
]
FIX = f"""
kubectl patch widget x --type merge -p '{{"spec": {{"size": 3}}}}'
kubectl patch netpol closed --type merge -p '{{"spec": {{"policyTypes": ["Egress"]}}}}'
echo '{json.dumps(definition("Node", "Cluster"))}' | kubectl apply -f -
until echo '{json.dumps(custom("Node", "node-a"))}' | kubectl apply --server-side -f -; do sleep 0.1; done
"""


def write_lab(folder, objects=STAGED, text=SCENARIO):
    (folder / "all.yaml").write_text("\n---\n".join(map(json.dumps, objects)))
    (folder / "patch.yaml").write_text(json.dumps(custom("Widget", "x", spec={"size": 2})))
    (folder / "scenario.yaml").write_text(text)
    return folder


def failed(expect):
    report = json.loads(schedlab("check", "--json", expect=expect).stdout)
    return [each["id"] for each in report["checks"] if not each["passed"]]


async def resolved(cluster, *plurals):
    config = cluster.access().kubeconfig
    server, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    api = AsyncApi(server["server"], user["token"], base64.b64decode(server["certificate-authority-data"]).decode())
    async with api._session:
        return [await api.resolve("example.test", plural) for plural in plurals]


@pytest.mark.slow
def test_custom_resources_are_staged_graded_and_gone_after_a_reset(home, cluster, tmp_path):
    schedlab("start", str(write_lab(tmp_path)))
    assert failed(expect=1) == ["size", "machine", "policy"]
    in_lab_shell(FIX)
    assert failed(expect=0) == []
    assert cluster.read(["services.example.test"])
    in_lab_shell("kubectl delete crd services.example.test")
    assert failed(expect=1) == ["kept"]
    assert cluster.read(["services.example.test"]) == []
    session = latest_session(home)
    journal = read_journal(session.work_dir.journal)
    assert replay(session, journal.steps) == {}
    assert failed(expect=1) == ["kept"]

    # This client has seen the first Widget, which had a namespace and a number for its size.
    assert cluster.read(["widget"])
    again = [definition("Widget", "Cluster", {"size": {"type": "string"}}), custom("Widget", "y", spec={"size": "big"})]
    text = SCENARIO.split("stage:")[0] + (
        "stage: [{apply: all.yaml}]\n"
        "symptom: &big [{check: fields, object: widget/y, equal: {spec.size: big}}]\n"
        "goals: [{id: big, title: Big, points: 100, checks: *big}]"
    )
    baseline = stage(cluster, load_scenario(write_lab(tmp_path, again, text)), None).baseline
    assert list(map(name_of, baseline.of_kind("Widget.example.test"))) == ["y"]
    assert list(map(name_of, Index(cluster.read(["crd"])).of_kind(Key.of(again[0]).kind))) == ["widgets.example.test"]
    assert cluster.read(["nodes.example.test"]) == []
    widget, node = asyncio.run(resolved(cluster, "widgets", "nodes"))
    assert (widget.path("default"), node) == ("/apis/example.test/v1/widgets", None)

    taken = definition("Widget", plural="gadgets")
    with pytest.raises(SchedlabError, match=r"gadgets\.example\.test was refused: .* is already in use"):
        stage(cluster, load_scenario(write_lab(tmp_path, [again[0], taken], text)), None)


def test_a_journal_cannot_use_a_definition_to_call_out_or_to_write_a_built_in_kind(home):
    def defining(name, **spec):
        content = definition("Hook") | {"metadata": {"annotations": {"api-approved.kubernetes.io": "unapproved"}}}
        content["spec"] |= spec
        return step_of(do="create", resource=DEFINITIONS, name=name, content=content)

    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://hook.example.test"}}
    steps = [
        defining("hooks.example.test"),
        defining("hooks.example.test", conversion={"strategy": "Webhook", "webhook": webhook}),
        defining("hooks.admissionregistration.k8s.io", group="admissionregistration.k8s.io"),
        step_of(do="create", resource="validatingwebhookconfigurations.admissionregistration.k8s.io", name="hook"),
        step_of(do="create", resource="clusterrolebindings.rbac.authorization.k8s.io", name="wide"),
    ]
    session = playground_session(home, 2, 2, "sim")
    session.start()
    skipped = replay(session, steps)
    assert list(skipped) == [1, 2, 3, 4] and all(why.startswith("a journal may not") for why in skipped.values())


@pytest.mark.parametrize(
    ("reference", "problem"),
    [
        ("default/deploymnet/web", "write deployment, or give a custom kind with its group"),
        ("deployments.apps/web", "write NAMESPACE/KIND/NAME for deployments"),
        ("default/node/node-a", "write KIND/NAME for nodes"),
        ("default/replicaset/web", "cannot name replicasets"),
        ("widget", "write NAMESPACE/KIND/NAME, or KIND/NAME"),
    ],
)
def test_a_mistake_in_naming_a_built_in_kind_is_found_without_a_cluster(tmp_path, reference, problem):
    with pytest.raises(SchedlabError, match=f"line 9: .*{problem}"):
        load_scenario(write_lab(tmp_path, text=SCENARIO.replace("default/widget/x", reference)))


def test_a_kind_of_another_group_is_not_taken_for_the_built_in_one():
    real = {"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "db"}}
    other = custom("StatefulSet", "db")
    link = {"apiVersion": "example.test/v1", "kind": "StatefulSet", "name": "db", "controller": True}
    pod = {"kind": "Pod", "metadata": {"name": "db-0", "ownerReferences": [link]}}
    index = Index([other, real, pod])
    assert Key.of(real) != Key.of(other)
    assert index.of_kind("StatefulSet") == [real]
    assert index.owner(pod) is other
    assert (index.owned("Pod", real), index.owned("Pod", other)) == ([], [pod])
