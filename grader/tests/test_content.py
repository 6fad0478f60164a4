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


LABELLED = thing(
    "Pod",
    "web",
    labels={"app": "web", "app.kubernetes.io/name": "shop", "pod-template-hash": "a"},
    spec={"containers": [{"name": "web", "image": "web:1", "args": ["-v"]}, {"name": "log", "image": "log:1"}]},
)


@table(
    "path, wanted, expected",
    {
        "a key with dots": ("metadata.labels.app.kubernetes.io/name", "shop", PASSES),
        "it is not absent": ("metadata.labels.app.kubernetes.io/name", None, 'has "shop"'),
        "one that is absent": ("metadata.labels.app.kubernetes.io/part-of", None, PASSES),
        "a quoted key": ("$.metadata.labels['app.kubernetes.io/name']", "shop", PASSES),
        "a key with hyphens": ("$.metadata.labels.pod-template-hash", "a", PASSES),
        "an index": ("spec.containers[1].image", "log:1", PASSES),
        "a leading dot": (".spec.containers[1].image", "log:1", PASSES),
        "a plain index": ("spec.containers.1.image", "log:1", PASSES),
        "past the end": ("spec.containers.2.image", None, PASSES),
        "a plain path through a list": ("spec.containers.image", None, 'has ["web:1", "log:1"]'),
        "a filter": ("spec.containers[?@.name=='log'].image", "log:2", 'has "log:1"'),
        "a filter that finds nothing": ("spec.containers[?(@.name=='db')]", None, PASSES),
        "several values": ("spec.containers[*].name", ["web", "log"], PASSES),
        "one value, given as a list": ("spec.containers[?@.args].name", ["web"], PASSES),
        "a value that is a list": ("spec.containers[0].args", ["-v"], PASSES),
        "absent is not an empty list": ("spec.containers[1].args", [], "has none"),
    },
)
def test_fields_in_lists_and_under_dotted_keys(path, wanted, expected):
    now = cluster(LABELLED)
    assert_outcome(check("fields", object="shop/pod/web", equal={path: wanted}).run(now, now), expected)


@pytest.mark.parametrize("path", ["spec.containers[", "spec.containers[?@.name=]", "{.spec.nodeName}", r"data.a\.b"])
def test_a_path_that_cannot_be_parsed_is_refused(path):
    with pytest.raises(ValueError, match="not a dotted path or a JSONPath"):
        check("fields", object="shop/pod/web", equal={path: None})


@table(
    "never_edited, generation, expected",
    {"left alone": (True, 1, PASSES), "undone": (True, 3, "Only a reset"), "undone, and allowed": (False, 3, PASSES)},
)
def test_an_edit_that_was_undone(never_edited, generation, expected):
    staged, now = (cluster(QUOTA | {"metadata": QUOTA["metadata"] | {"generation": n}}) for n in (1, generation))
    unchanged = check("unchanged", objects=["shop/resourcequota/share"], **{"never-edited": never_edited})
    assert_outcome(unchanged.run(staged, now), expected)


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


@table(
    "hard, expected",
    {
        "the same text": ({"requests.memory": "1Gi"}, PASSES),
        "another unit": ({"requests.memory": "1073741824"}, PASSES),
        "a near miss": ({"requests.memory": "1G"}, "has 1G"),
        "absent": ({"pods": "1"}, "has none"),
        "the other key for it": ({"memory": "1Gi"}, PASSES),
        "the other key, and another figure": ({"memory": "2Gi"}, "has 2Gi"),
        "both keys, of which the lower decides": ({"memory": "512Mi", "requests.memory": "1Gi"}, "has 512Mi"),
        "limits are another thing": ({"limits.memory": "1Gi"}, "has none"),
    },
)
def test_quantities(hard, expected):
    now = cluster(thing("ResourceQuota", "team", spec={"hard": hard}))
    wanted = check("quantities", object="shop/resourcequota/team", equal={"spec.hard.requests.memory": "1Gi"})
    assert_outcome(wanted.run(now, now), expected)


def test_a_value_that_is_no_quantity():
    now = cluster(QUOTA)
    wanted = check("quantities", object="shop/resourcequota/share", equal={"spec.hard": "1Gi"})
    assert_outcome(wanted.run(now, now), "wanted 1Gi")


@table(
    "path, words",
    {
        "a plain path": ("spec.containers.name", "for spec.containers.name;"),
        "an index": ("$.spec.containers[1].image", "for spec.containers.image, in entry 2 of containers;"),
        "a quoted key": ("metadata.labels['app.kubernetes.io/name']", "for metadata.labels.app.kubernetes.io/name;"),
        "a comparison": ("spec.containers[?@.name=='log'].image", 'in the containers whose name is "log";'),
        "a pattern": ("spec.containers[?match(@.image, 'w.*')].name", "in the containers that the lab checks;"),
        "a slice": ("spec.containers[0:1].name", "in the containers that the lab checks;"),
        "several fields": ("spec.containers[*]['command', 'args'][*]", "for spec.containers.command and args;"),
        "any depth": ("$..image", "for image;"),
        "two paths": ("$.spec.a | $.spec.b", "for the fields that the lab checks;"),
    },
)
@pytest.mark.parametrize("name", ["fields", "quantities"])
def test_a_message_gives_a_path_in_words(name, path, words):
    now = cluster(LABELLED)
    assert_outcome(check(name, object="shop/pod/web", equal={path: "1"}).run(now, now), words)


def test_an_author_may_say_what_is_wanted():
    now, path = cluster(LABELLED), "spec.containers[?match(@.image, 'log:.*')].name"
    finding = check("fields", object="shop/pod/web", equal={path: None}, wanted="no log shipper").run(now, now)
    assert finding.message == 'Pod web has "log" for spec.containers.name; wanted no log shipper.'


@table(
    "container, expected",
    {
        "as it is": ({"command": ["web", "-g", "a b;"]}, PASSES),
        "partly in args": ({"command": ["web"], "args": ["-g", "a b;"]}, PASSES),
        "in a shell": ({"command": ["sh", "-c", "web -g 'a b;'"]}, PASSES),
        "in place of a shell": ({"command": ["/bin/sh", "-c", 'exec web -g "a b;"']}, PASSES),
        "the image's long name": ({"command": ["web", "-g", "a b;"], "image": "docker.io/library/web:1"}, PASSES),
        "a shell that does more": ({"command": ["sh", "-c", "sleep 9; web -g 'a b;'"]}, "wanted `web -g 'a b;'`"),
        "an open quote": ({"command": ["sh", "-c", "web -g 'a b;"]}, "wanted `web -g 'a b;'`"),
        "another program": ({"command": ["wbe"]}, "states the command `wbe` for web:1"),
        "none": ({}, "states no command"),
    },
)
def test_runs_command(container, expected):
    now = cluster(node("a"), deployment("a", containers=[pod_spec()["containers"][0] | container]))
    wanted = check("runs-command", workload=WEB, image="web:1", command=["web", "-g", "a b;"])
    assert_outcome(wanted.run(now, now), expected)
