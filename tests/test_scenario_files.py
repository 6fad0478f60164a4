"""Reading labs from their folders: the shipped ones, and every mistake that an author can make."""

import json
import subprocess
import sys

import pytest

from schedlab.scenario.catalog import find_lab, labs_folder, list_labs
from schedlab.scenario.loading import load_scenario
from schedlab.scenario.variants import Variant
from schedlab_clusters.errors import SchedlabError

SCENARIO = """\
format: 1
title: A lab
topics: [taints]
minutes: 5
story: Fix `web`, not `web-cache`.
layout:
  nodes:
    - {name: node-01}
    - {name: node-02, joins-later: true}
stage:
  - apply: manifests/web.yaml
  - join: node-02
symptom:
  - {check: pending, workload: shop/deployment/web}
goals:
  - id: serving
    title: It runs
    points: 100
    checks:
      - check: runs-on
        workload: shop/deployment/web
        nodes: [node-01]
hints: [one, two, three]
debrief: Done.
variants:
  web: [portal, catalog]
"""
MANIFEST = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, annotations: {released: 2024-01-02}}
"""
LABS = list_labs()


@pytest.fixture
def folder(tmp_path):
    lab = tmp_path / "07-example"
    files = {
        "scenario.yaml": SCENARIO,
        "manifests/web.yaml": MANIFEST,
        "fixes/b.py": "print('web')\n",
        "fixes/a.sh": "kubectl get deployment web\n",
        "non-fixes/idle.sh": "# caught-by: serving\n# score: 0\ntrue\n",
    }
    for name, text in files.items():
        (lab / name).parent.mkdir(parents=True, exist_ok=True)
        (lab / name).write_text(text)
    return lab


def refusal(folder):
    with pytest.raises(SchedlabError) as raised:
        load_scenario(folder).non_fixes()
    return str(raised.value)


def test_a_folder_becomes_a_scenario(folder):
    scenario = load_scenario(folder)
    assert (scenario.name, scenario.namespaces) == ("example", {"shop"})
    assert [(len(step.objects), step.join) for step in scenario.stage] == [(1, None), (0, "node-02")]
    assert scenario.stage[0].objects[0]["metadata"]["annotations"] == {"released": "2024-01-02"}
    assert [fix.path.name for fix in scenario.fixes()] == ["a.sh", "b.py"]
    assert [(wrong.caught_by, wrong.score) for wrong in scenario.non_fixes()] == [("serving", 0)]


def test_a_seed_swaps_whole_words_everywhere_but_in_file_names(folder):
    scenario = load_scenario(folder, seed=1)
    name = scenario.stage[0].objects[0]["metadata"]["name"]
    assert name in ("portal", "catalog")
    assert scenario.story == f"Fix `{name}`, not `web-cache`."
    assert scenario.goals[0].checks[0].workload.name == name
    assert scenario.fixes()[0].text == f"kubectl get deployment {name}\n"
    assert len({load_scenario(folder, seed).story for seed in range(10)}) == 3


def test_files_saved_on_windows_read_the_same(folder):
    before = load_scenario(folder)
    attempts = before.fixes(), before.non_fixes()
    for path in folder.rglob("*.*"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    after = load_scenario(folder)
    assert (after, (after.fixes(), after.non_fixes())) == (before, attempts)


MISTAKES = {
    "a misspelt field": ("title: A lab", "titel: A lab", "line 2: titel: there is no such field. Did you mean title?"),
    "a misspelt field of a check": (
        "  nodes: [",
        "  ndoes: [",
        "line 22: goals[0].checks[0].ndoes: there is no such field. Did you mean nodes?",
    ),
    "a misspelt field of a node": (
        "joins-later",
        "join-later",
        "line 9: layout.nodes[1].join-later: there is no such field. Did you mean joins-later?",
    ),
    "a misspelt check": (
        "runs-on",
        "run-on",
        "line 20: goals[0].checks[0]: there is no check 'run-on'. Did you mean runs-on",
    ),
    "a check with no name": ("check: pending, ", "", "line 14: symptom[0]: say which check"),
    "a missing field": ("    points: 100\n", "", "line 16: goals[0].points: this field is required"),
    "text for a number": ("minutes: 5", "minutes: five", "line 4: minutes: found 'five'; write a whole number"),
    "a number for text": ("title: A lab", "title: 1.10", "line 2: title: found 1.1; write text, in quotes"),
    "too many hints": (", three]", ", three, four]", "line 23: hints: list at most 3, not 4"),
    "a repeated key": ("minutes: 5", "title: Again", "line 4: title is already set on line 2"),
    "a newer format": ("format: 1", "format: 3\nnew-field: 1", "line 1: format: this lab is in format 3"),
    "the format of a released copy": ("format: 1", "format: 2", "line 1: format: only `schedlab assign` writes"),
    "no format": ("format: 1\n", "", "Write `format: 1`"),
    "a tab": ("  - join", "\t- join", "line 12: YAML is indented with spaces"),
    "a no-break space": ("title: A", "title:\xa0A", "line 2: there is a no-break space"),
    "an open bracket": ("[taints]", "[taints", "line 4: this is not valid YAML"),
    "a control character": ("Done.", "Do\0ne.", "line 24: YAML allows no control characters"),
    "a tag": ("Done.", "!!python/name:os.system", "line 24: YAML tags are not supported"),
    "a second document": ("hints:", "---\nhints:", "line 24: a second YAML document"),
    "a workload without its kind": (
        "pending, workload: shop/deployment",
        "pending, workload: shop",
        "NAMESPACE/KIND/NAME",
    ),
    "a workload that is not staged": (
        "web}",
        "wbe}",
        "line 14: symptom[0].workload: shop/deployment/wbe is not a staged workload. Did you mean shop/deployment/web?",
    ),
    "a node that is not in the layout": (
        "[node-01]",
        "[node-1]",
        "line 22: goals[0].checks[0].nodes[0]: node-1 is not a node",
    ),
    "joining a node that is already there": (
        "join: node-02",
        "join: node-01",
        "line 12: stage[1].join: node-01 is not",
    ),
    "a step that does two things": ("- join: node-02", "  join: node-02", "line 11: stage[0]: give a step exactly one"),
    "a misspelt manifest": (
        "web.yaml",
        "web.yml",
        "line 11: stage[0].apply: there is no file manifests/web.yml. Did you mean manifests/web.yaml?",
    ),
    "a manifest outside the lab": ("manifests/web.yaml", "../web.yaml", "outside the lab's folder"),
    "an id used twice": (
        "hints:",
        "guards: [{id: serving, title: x, checks: [{check: in-service}]}]\nhints:",
        "line 23: guards[0].id: serving is used twice",
    ),
    "finishing what is no Job": (
        "hints:",
        "actions: {end: {title: x, finish: shop/deployment/web}}\nhints:",
        "actions.end.finish: only a Job",
    ),
    "two words with one variant": ("catalog]", "catalog]\n  shop: [portal]", "variants: portal is in two rows"),
    "an alias of itself": ("[taints]", "&a [*a]", "line 3: *a must come after"),
    "deep nesting": ("[taints]", "[" * 100_000, "The limit is 40 levels"),
    "deep nesting through aliases": (
        "[taints]",
        "[&a0 x, " + ", ".join(f"&a{n + 1} [*a{n}]" for n in range(50)) + "]",
        "The limit is 40 levels",
    ),
    "aliases that multiply": (
        "[taints]",
        "[&a0 x, " + ", ".join(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(30)) + "]",
        "more than 50,000 values",
    ),
    "a huge file": ("Done.", "x" * 300_000, "larger than 256 KiB"),
}


@pytest.mark.parametrize(("old", "new", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_with_its_place_and_fix(folder, old, new, expected):
    (folder / "scenario.yaml").write_text(SCENARIO.replace(old, new))
    message = refusal(folder)
    assert message.startswith(str(folder / "scenario.yaml"))
    assert expected in message


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("scenario.yaml", b"", "the file is empty"),
        ("scenario.yaml", SCENARIO.encode("utf-16"), "Save the file as UTF-8"),
        ("manifests/web.yaml", MANIFEST.replace("name: web, ", "name: shop/web, ").encode(), "hold a slash"),
        ("manifests/web.yaml", MANIFEST.replace("namespace: shop", "namespace: a/b").encode(), "hold a slash"),
        ("manifests/web.yaml", b"# nothing\n---\n", "holds no object"),
        ("manifests/web.yaml", MANIFEST.replace("name: web, ", "").encode(), "line 3: metadata.name"),
        ("non-fixes/idle.sh", b"true\n", "start a non-fix with `# caught-by: ID`"),
        ("non-fixes/idle.sh", b"# caught-by: servng\n", "Did you mean serving?"),
        (
            "non-fixes/idle.sh",
            b"# caught-by: serving\n# score: 100\n",
            "line 2: score: write a whole number from 0 to 99",
        ),
        ("non-fixes/idle.bash", b"true\n", "must be a .sh or a .py file"),
    ],
)
def test_a_fault_is_laid_at_the_file_that_has_it(folder, name, content, expected):
    (folder / name).write_bytes(content)
    message = refusal(folder)
    assert message.startswith(str(folder / name))
    assert expected in message


def test_a_link_cannot_bring_in_a_manifest_from_outside(folder):
    manifest = folder / "manifests/web.yaml"
    manifest.symlink_to(manifest.rename(folder.parent / "elsewhere.yaml"))
    assert "outside the lab's folder" in refusal(folder)


def test_a_lab_is_found_by_name_or_folder(folder):
    assert find_lab("asg-limit") == find_lab("04-asg-limit") == labs_folder() / "04-asg-limit"
    assert find_lab(str(folder)) == folder


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("selector-mismach", "Did you mean selector-mismatch?"),
        ("asg", "Did you mean asg-limit?"),
        ("", "schedlab list"),
    ],
)
def test_an_unknown_lab_gets_the_nearest_names(typed, advice):
    with pytest.raises(SchedlabError) as raised:
        find_lab(typed)
    assert advice in str(raised.value)


def test_listing_the_labs_imports_nothing_heavy():
    code = "import sys, schedlab.scenario.catalog as c; c.list_labs()\n"
    code += "print({'pydantic', 'kubernetes'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("entry", LABS, ids=lambda entry: entry.name)
def test_a_shipped_lab_is_whole_under_every_seed(entry):
    for seed in range(8):
        scenario = load_scenario(entry.folder, seed)
        assert scenario.max_score == 100
        assert len(scenario.fixes()) >= 2
        assert len(scenario.non_fixes()) >= 4


@pytest.mark.parametrize("entry", LABS, ids=lambda entry: entry.name)
def test_a_shipped_notebook_has_no_outputs_and_leaves_the_fix_to_the_learner(entry):
    cells = json.loads((entry.folder / "lab.ipynb").read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    (fix,) = (cell for cell in cells if "your-fix" in cell["metadata"].get("tags", []))
    assert all(line.startswith("#") for line in fix["source"])


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("kubectl taint node N team-", "kubectl taint node N squad-"),
        ("team-lead and team--", "team-lead and team--"),
        ("ask for `nvidia.com/team: 1`", "ask for `nvidia.com/team: 1`"),
        ("the label ours.io/team-", "the label ours.io/squad-"),
        (
            "deployment.apps/team and priorityclass.scheduling.k8s.io/team",
            "deployment.apps/squad and priorityclass.scheduling.k8s.io/squad",
        ),
    ],
)
def test_a_variant_swaps_the_labs_own_words_in_prose_and_no_others(written, shown):
    assert Variant({"team": "squad"}).prose(written, staged="ours.io/team") == shown


def test_no_variant_changes_the_name_of_a_real_resource():
    assert "nvidia.com/gpu: 1" in load_scenario(find_lab("missing-toleration"), 3).debrief
