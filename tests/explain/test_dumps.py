import copy
import gzip
import json
import subprocess

import pytest
import yaml

from benchmarks.random_cases import NAMESPACES, RUNTIME_CLASS, RandomCluster
from clusters.tests.model.scheduling.builders import namespace, node, table
from clusters.tests.model.scheduling.puzzles import FOLDER, objects_of
from schedlab import SchedlabError
from schedlab.explain import explain
from schedlab.explain.sources.dump import MAX_BYTES, read_dump
from tests.running import SCHEDLAB, schedlab

CASE = "capacity-not-allocatable.yaml"
OBJECTS = objects_of(CASE)
NODES, OTHERS = ([obj for obj in OBJECTS if (obj["kind"] == "Node") == wanted] for wanted in (True, False))
YAML = (FOLDER / CASE).read_text()
MANIFEST = """\
apiVersion: v1
kind: Pod
metadata:
  name: subject
spec:
  containers:
    - name: main
      resources:
        limits: {cpu: 4.5}
"""


def listed(objects, kind="List"):
    return {"apiVersion": "v1", "items": objects, "kind": kind}


JSON = json.dumps(listed(OBJECTS), indent=4)


@pytest.fixture
def read(tmp_path):
    def read(*contents, namespace=None):
        paths = [tmp_path / f"dump-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dump(list(map(str, paths)), namespace)

    return read


FORMS = {
    "JSON": [JSON],
    "many documents": ["---\n# nothing\n---\n" + yaml.dump_all(OBJECTS) + "---\n"],
    "several files": [json.dumps(listed(NODES)), yaml.dump(listed(OTHERS))],
    "files that overlap": [YAML, JSON],
    "JSON appended to JSON": [json.dumps(listed(NODES)) + "\n" + json.dumps(listed(OTHERS))],
    "YAML appended to YAML": [yaml.dump(listed(NODES)) + yaml.dump(listed(OTHERS))],
    "items picked out by jq": [json.dumps(OBJECTS)],
    "JSON lines": ["\n".join(map(json.dumps, OBJECTS))],
    "the API's own list": [json.dumps(listed([{**n, "kind": None} for n in NODES], "NodeList")), json.dumps(OTHERS)],
    "flow style": [yaml.dump(listed(OBJECTS), default_flow_style=True)],
    "CRLF and a byte-order mark": [YAML.replace("\n", "\r\n").encode("utf-8-sig")],
    "JSON from PowerShell": [JSON.replace("\n", "\r\n").encode("utf-16")],
    "YAML from PowerShell": [YAML.replace("\n", "\r\n").encode("utf-16")],
    "dates without quotes": [YAML.replace("'2026-", "2026-").replace("Z'\n", "Z\n")],
    "whole numbers with a point": [JSON.replace('"priority": 0', '"priority": 0.0')],
    "unknown kinds": [YAML, "kind: Widget\nspec: 3\n---\nkind: AllowList\nitems: [a, b]\n"],
    "another group's Node": [YAML, "apiVersion: longhorn.io/v1beta2\nkind: Node\nmetadata: {name: node-a}\n"],
    "an empty list besides": [YAML, "apiVersion: v1\nitems: []\nkind: List\n"],
}


@pytest.mark.parametrize("contents", **table(FORMS))
def test_every_way_of_saving_gives_the_same_answer(read, contents):
    assert explain(read(*contents), "subject").to_json() == explain(OBJECTS, "subject").to_json()


def test_standard_input_is_read_beside_a_file(tmp_path):
    (tmp_path / "nodes.json").write_text(json.dumps(listed([node("small"), node("big", allocatable={"cpu": "8"})])))
    command = [
        *SCHEDLAB,
        "explain",
        "subject",
        "-n",
        "shop",
        "--from",
        tmp_path / "nodes.json",
        "--from",
        "-",
        "--json",
    ]
    answer = json.loads(subprocess.run(command, input=MANIFEST.encode(), capture_output=True, check=True).stdout)
    assert (answer["namespace"], answer["feasible"]) == ("shop", ["big"])


def test_a_manifest_takes_the_place_of_the_dumped_pod_of_its_name(read):
    answer = explain(read(YAML, MANIFEST.replace("4.5", "0.5"), namespace="case"), "subject")
    assert answer.feasible == ["node-a", "node-b"]


def test_aliases_and_merge_keys_are_written_out(read):
    text = MANIFEST.replace("- name: main", "- &main\n      name: main").replace("4.5", "2.5")
    answer = explain(read(json.dumps(node("only")), text + "    - {<<: *main, name: second}\n"), "subject")
    assert answer.rejections["only"][0].detail == "needs 5 CPU, 4 free of 4 allocatable"


def test_random_clusters_read_from_a_dump_as_they_do_in_memory(read):
    for number in range(15):
        cluster = RandomCluster(2, number)
        lasting = [RUNTIME_CLASS, *(namespace(name, labels) for name, labels in NAMESPACES.items())]
        subjects = [cluster.subject(n) for n in range(4)]
        objects = [*lasting, *cluster.nodes, *cluster.storage, *cluster.residents, *subjects]
        from_dump = read(json.dumps(objects))
        for name in (subject["metadata"]["name"] for subject in subjects):
            assert explain(from_dump, name).to_json() == explain(objects, name).to_json()


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
ALIAS_LADDER = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [[*a{n}]]\n" for n in range(80))
REFUSALS = {
    "no nodes": (json.dumps(listed(OTHERS)), "has no nodes"),
    "nothing": ("\n", "it is empty"),
    "kubectl's table": ("NAME READY\nweb 0/1\n", "-o yaml"),
    "kubectl describe": ("Name: web\nNamespace: shop\n", "with Name, Namespace has no kind"),
    "a warning before the JSON": ("Warning: deprecated: x\n" + JSON, "line 1: this is not valid YAML"),
    "a comma too many": (JSON.replace('"List"', '"List",'), "not valid JSON"),
    "a compressed file": (gzip.compress(YAML.encode()), "Unpack it"),
    "colours": ("\x1b[36m" + YAML, "line 1: YAML allows no control characters"),
    "one page of a list": (json.dumps({**listed(NODES), "metadata": {"continue": "x"}}), "only one page"),
    "a Markdown fence": (f"```yaml\n{YAML}```\n", "line 1: ``` is Markdown"),
    "a comment before the JSON": (f"// saved on Friday\n{JSON}", "line 1: JSON has no comments"),
    "tabs": (MANIFEST.replace("  name: subject", "\tname: subject"), "line 4: YAML is indented with spaces"),
    "a no-break space after a key": (MANIFEST.replace("kind: ", "kind:\xa0"), "line 2: there is a no-break space"),
    "no-break spaces as indentation": (MANIFEST + "\xa0\xa0nodeName: a\n", "line 10: there is a no-break space"),
    "a kind in the wrong case": (MANIFEST.replace("Pod", "pod"), "Write Pod"),
    "a key twice": (MANIFEST + "spec: {}\n", "line 10: spec is already set on line 5"),
    "a template": (MANIFEST.replace("subject", "{{ .Values.name }}"), "render it first"),
    "a label that is no text": (MANIFEST + "  nodeSelector: {gpu: true}\n", "spec.nodeSelector.gpu must be text"),
    "a field in the wrong case": (MANIFEST + "  nodeselector: {}\n", "Write nodeSelector"),
    "a mapping for a list": (MANIFEST + "  tolerations: {key: a}\n", "spec.tolerations must be a list"),
    "an effect that does not exist": (MANIFEST + "  tolerations: [{effect: noschedule}]\n", "must be NoSchedule or"),
    "a unit that does not exist": (MANIFEST.replace("4.5", "2GB"), r"containers\[0\].resources.limits.cpu must be"),
    "aliases of aliases": (BOMB, "aliases expand to more than"),
    "an alias of itself": ("a: &a [*a]\n", "must come after"),
    "deep YAML": ("- " * 100_000 + "x", "nested too deeply"),
    "deep by aliases": (ALIAS_LADDER, "nested too deeply"),
    "deep JSON": ('{"a":' * 200_000, "nested too deeply"),
    "an endless number": ('{"a": ' + "9" * 9000 + "}", "digits"),
}


@pytest.mark.parametrize(("content", "words"), **table(REFUSALS))
def test_a_bad_dump_is_refused_with_its_cause(read, content, words):
    with pytest.raises(SchedlabError, match=words):
        read(content)


@pytest.mark.parametrize("text", [JSON, YAML[YAML.index("apiVersion") : YAML.rindex("ist\n")]], ids=["JSON", "YAML"])
def test_a_list_that_is_cut_anywhere_is_called_incomplete(read, text):
    for end in [*range(30, len(text), 53), len(text) - 1]:
        with pytest.raises(SchedlabError, match="incomplete"):
            read(text[:end])


def test_documents_cut_within_the_last_pod_are_called_incomplete(read):
    text = yaml.dump_all(OBJECTS)
    for end in range(text.rindex("---\n") + 5, text.rindex("status:"), 11):
        with pytest.raises(SchedlabError, match="incomplete"):
            read(text[:end])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(SchedlabError, match="larger than 512 MiB"):
        read_dump([str(tmp_path / "huge")], None)


def test_the_command_names_what_is_wrong_with_its_arguments(tmp_path):
    assert "No such file" in schedlab("explain", "x", "--from", tmp_path / "absent", expect=2).stderr
    assert "not both" in schedlab("explain", "x", "--from", "-", "--context", "work", expect=2).stderr


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", ["spread-counts-cordoned-node.yaml", "volumes-in-two-zones.yaml"])
def test_no_wrong_value_in_any_field_gives_a_traceback(read, name):
    objects, answered = copy.deepcopy(read_dump([str(FOLDER / name)], None)), 0
    for number, (holder, key) in enumerate(list(places(objects))):
        original = holder[key]
        for wrong in (None, [0, "", "x", [], {}, [None], True][number % 7]):
            holder[key] = wrong
            try:
                answered += bool(explain(read(json.dumps(objects)), "subject").summary)
            except SchedlabError:
                continue
        holder[key] = original
    assert answered > 100
