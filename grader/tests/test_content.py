import pytest
import yaml

from grader.tests.builders import WEB, bare_pod, by_hand, check, cluster, deployment, node, pod_spec, thing
from grader.tests.tables import PASSES, assert_outcome, table
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import MIRROR_POD

QUOTA = thing("ResourceQuota", "share", spec={"hard": {"pods": "3"}})


@table(
    "now, expected",
    {
        "only its status and labels moved": ([QUOTA | {"status": {"used": {}}}], PASSES),
        "edited": ([QUOTA | {"spec": {}}], "was edited"),
        "made anew": ([QUOTA | {"metadata": QUOTA["metadata"] | {"uid": "new"}}], "was deleted"),
        "gone": ([], "was deleted"),
    },
)
def test_unchanged(now, expected):
    assert_outcome(check("unchanged", objects=["shop/resourcequota/share"]).run(cluster(QUOTA), cluster(now)), expected)


@table(
    "equal, expected",
    {
        "a value and an absence": ({"spec.hard.pods": "3", "spec.scopes": None}, PASSES),
        "another value": ({"spec.hard.pods": "4"}, 'has "3" for spec.hard.pods; wanted "4"'),
        "a path through text": ({"spec.hard.pods.more": 1}, "has none"),
    },
)
def test_fields(equal, expected):
    now = cluster(QUOTA)
    assert_outcome(check("fields", object="shop/resourcequota/share", equal=equal).run(now, now), expected)


def from_key(name):
    return [{"name": "MODE", "valueFrom": {"configMapKeyRef": {"name": name, "key": "MODE"}}}]


@table(
    "container, expected",
    {
        "by key": ({"env": from_key("settings")}, PASSES),
        "all keys": ({"envFrom": [{"configMapRef": {"name": "settings"}}]}, PASSES),
        "a ConfigMap that is not there": ({"env": from_key("absent")}, "no MODE"),
        "a literal hides the ConfigMap's": (
            {"envFrom": [{"configMapRef": {"name": "settings"}}], "env": [{"name": "MODE", "value": "fast"}]},
            "no MODE",
        ),
    },
)
def test_variable(container, expected):
    workload = deployment("a", containers=[pod_spec()["containers"][0] | container])
    now = cluster(node("a"), workload, thing("ConfigMap", "settings", data={"MODE": "fast"}))
    assert_outcome(check("variable", workload=WEB, name="MODE", value="fast").run(now, now), expected)


@table(
    "annotations, writes, expected",
    {
        "a kubelet's": ({MIRROR_POD: "1"}, [], PASSES),
        "an ordinary pod": ({}, [], "through the API server"),
        "a forged mirror": ({MIRROR_POD: "1"}, [by_hand("pods/binding", "web")], "through the API server"),
    },
)
def test_static_pod(annotations, writes, expected):
    now = cluster(node("a"), bare_pod("a", annotations=annotations), writes=writes)
    assert_outcome(check("static-pod", workload="shop/pod/web").run(now, now), expected)


def source(**spec):
    return yaml.safe_dump(deployment("a", **spec)[0])


@table(
    "text, expected",
    {
        "the same": (source(nodeSelector={"pool": "new"}), PASSES),
        "among other documents": (f"---\n{yaml.safe_dump(QUOTA)}---\n{source(nodeSelector={'pool': 'new'})}", PASSES),
        "the old selector": (source(nodeSelector={"pool": "old"}), "would change the nodeSelector"),
        "emptied": ("", "declares web once"),
        "not YAML": ("a: [", "not plain YAML"),
        "too many aliases": (
            source(nodeSelector={"pool": "new"}) + "x: &a [1]\ny: [" + "*a," * 13 + "]",
            "not plain YAML",
        ),
    },
)
def test_matches_file(text, expected):
    now = cluster(node("a"), deployment("a", nodeSelector={"pool": "new"}))
    now.files = {"web.yaml": text}
    assert_outcome(check("matches-file", workload=WEB, file="web.yaml").run(now, now), expected)


RETURNS = check("returns", file="f.py", function="f", cases=[{"about": "it is empty", "given": [[]], "returns": True}])


@table(
    "answer, expected",
    {
        "right": ({"value": True}, PASSES),
        "1 is not True": ({"value": 1}, "When it is empty, f returns 1; wanted True"),
        "it raises": ({"error": "KeyError"}, "f fails: KeyError"),
    },
)
def test_returns(answer, expected):
    now = cluster()
    now.answers = {RETURNS.key(RETURNS.cases[0]): answer}
    assert_outcome(RETURNS.run(now, now), expected)


def test_code_that_was_not_run_is_not_graded():
    finding = RETURNS.run(cluster(), cluster())
    assert (finding.passed, finding.graded) == (False, False)


@pytest.mark.parametrize("function", [lambda staged, now: 1 / 0, lambda staged, now: False, lambda staged, now: True])
def test_an_authors_mistake_is_never_a_grade(function):
    custom = check("python", call="checks.py:mine")
    custom.bind(function)
    with pytest.raises(SchedlabError, match=r"checks\.py:mine"):
        custom.run(cluster(), cluster())
