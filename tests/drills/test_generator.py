"""Drills as they are made, with no cluster."""

import hashlib
import json
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from schedlab.drills.commands import Change, changes_between, commands_for
from schedlab.drills.company.placement import also_require
from schedlab.drills.faults import FAULTS
from schedlab.drills.folder import write_folder
from schedlab.drills.generator import generate, proved
from schedlab.drills.injection import Injection
from schedlab.drills.model import Unprovable
from schedlab.drills.recipe import Recipe
from schedlab.drills.tasks import TASKS
from schedlab.drills.tasks.writing import task_files
from schedlab.drills.topics import TOPICS
from schedlab.drills.writing import files_of
from schedlab.scenario.catalog import list_labs
from schedlab.scenario.loading import load_scenario
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import HOSTNAME, ZONE

from ..running import run, schedlab
from .drawing import Trial, company_number, drill_at, drill_with

FORMS = [(name, form) for name, fault in FAULTS.items() for form in fault.forms]


def test_every_topic_has_faults_and_each_names_a_lab_that_exists():
    labs = list_labs()
    assert {lab.topics[0] for lab in labs} == set(TOPICS)
    kinds = Counter(fault.topic for fault in FAULTS.values())
    assert len(FAULTS) >= 30 and all(kinds[topic] >= 4 for topic in TOPICS)
    assert all(len(fault.forms) >= 2 and fault.__doc__ for fault in FAULTS.values())
    assert {each.lab for each in (*FAULTS.values(), *TASKS)} <= {lab.name for lab in labs}


@pytest.mark.parametrize(("fault", "form"), FORMS)
def test_each_form_is_proved_starts_at_0_and_its_wrong_repair_does_not_pass(fault, form):
    drill = drill_with(fault, form)
    trial = Trial(drill)
    untouched = trial.untouched()
    assert untouched.score == 0 and all(result.passed == result.is_guard for result in untouched.results)
    assert {result.id for result in untouched.results if not result.passed} == {*drill.proof.symptoms, "runbook"}
    wrong, _ = drill.injections[0].wrongly_repaired()
    assert changes_between(drill.broken.objects, wrong.objects)
    # Both get the same follow-up, or the wrong one could fail merely for the pods that any edit leaves behind.
    assert trial.after(drill.healthy).passed
    assert not trial.after(wrong).passed


def test_the_manual_lists_every_fault_under_its_lab():
    page = (Path(__file__).parents[2] / "docs/drills.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \|(.*)\|(.*)\|$", page.partition("## The faults")[2], re.MULTILINE)
    listed = [
        (name, lab, needs_simulator)
        for lab, anywhere, simulated in rows
        for needs_simulator, cell in ((False, anywhere), (True, simulated))
        for name in re.findall(r"`(.+?)`", cell)
    ]
    assert sorted(listed) == sorted((fault.name, fault.lab, fault.needs_simulator) for fault in FAULTS.values())


def test_a_fault_that_does_not_show_is_not_proved():
    class Harmless(type(FAULTS["selector-value"])):
        def inject(self, site):
            site.container["imagePullPolicy"] = "Always"

    drill = drill_with("selector-value")
    harmless = Injection(Harmless(), "", drill.company, drill.healthy, drill.injections[0].services, "key")
    with pytest.raises(Unprovable, match="does not show"):
        proved([harmless])


def test_a_drill_that_turns_on_the_schedulers_choice_is_not_proved():
    class LeftToChance(type(FAULTS["replicas-on-one-node"])):
        def inject(self, site):
            super().inject(site)
            site.setup.first.clear()

    drill = drill_with("replicas-on-one-node")
    injection = Injection(
        LeftToChance(), "no-constraint", drill.company, drill.healthy, drill.injections[0].services, "key"
    )
    with pytest.raises(Unprovable, match="scheduler's choices"):
        proved([injection])


@pytest.mark.parametrize("number", range(3))
def test_a_companys_brief_is_the_same_whichever_faults_it_gets(number):
    briefs, alerts = set(), set()
    for drill in filter(None, (drill_at(company_number(number), fault) for fault in FAULTS)):
        data = yaml.load(files_of(drill)["scenario.yaml"], yaml.CSafeLoader)
        before, shown, after = re.split(r"\*\*Alerts\*\*|(?=\*\*Runbook: the nodes)", data["story"])
        briefs.add(json.dumps([before, after, *(data[field] for field in ("title", "topics", "goals", "guards"))]))
        alerts.add(shown)
    assert len(briefs) == 1 and len(alerts) > 4


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("topic", ["", *TOPICS])
def test_a_drill_is_a_lab_of_its_level_and_topic_whose_names_tell_no_cause(level, topic, tmp_path):
    drill = generate(Recipe(7, level, topic))
    write_folder(tmp_path, files := files_of(drill))
    scenario = load_scenario(tmp_path)
    # Most faults of node groups need different sizes of one group, so they seldom combine.
    of_topic = drill.faults[: 1 if (topic, level) == ("node groups", 3) else 2]
    assert len(set(drill.faults)) == level and all(topic in ("", FAULTS[name].topic) for name in of_topic)
    nodes = len(scenario.layout.nodes) + sum(group.size for group in scenario.layout.node_groups)
    assert (8 if level == 3 else 3) <= nodes <= 12 and 4 <= len(drill.company.services) <= 8
    assert any(guard.id == "stays-up" for guard in scenario.guards) == (level == 3)
    assert (scenario.max_score, len(scenario.hints), len(scenario.fixes())) == (100, 3, 2)
    assert len(scenario.non_fixes()) == 3 + level
    assert all(f"schedlab start {FAULTS[name].lab}" in scenario.debrief for name in drill.faults)
    assert not [name for name in FAULTS if name in " ".join([*files, scenario.title, scenario.story])]


def test_a_seed_gives_the_same_files_in_any_process(tmp_path, monkeypatch):
    digests = set()
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        said = schedlab("drill", "--seed=11", "--level=3", "--json", f"--out={tmp_path / hash_seed}").stdout
        files = sorted(path for path in (tmp_path / hash_seed).rglob("*") if path.is_file())
        digests.add(hashlib.sha256(b"".join(map(type(tmp_path).read_bytes, files))).hexdigest())
    assert len(digests) == 1
    assert json.loads(said) == {"seed": 11, "level": 3, "faults": generate(Recipe(11, 3)).faults}


def test_out_starts_nothing_and_overwrites_nothing(own_home, tmp_path):
    schedlab("drill", "--topic", "Node-Groups", "--out", tmp_path / "one")
    before = (tmp_path / "one/scenario.yaml").read_text()
    assert "exists already" in schedlab("drill", "--out", tmp_path / "one", expect=2).stderr
    assert (tmp_path / "one/scenario.yaml").read_text() == before and "node-groups" in before
    assert not (own_home.folder / "session.json").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--topic=node", "several topics"),
        ("--topic=dns", "no topic"),
        ("--level=4", "--level"),
        (f"--seed={2**63}", "2**63"),
    ],
)
def test_a_mistake_is_refused_with_the_choices(own_home, words, message):
    assert message in schedlab("drill", words, expect=2).stderr


@pytest.mark.parametrize("kind", TASKS, ids=lambda kind: kind.specify.__name__)
def test_two_tasks_of_one_kind_have_different_answers(kind):
    fixes = {task_files(kind, seed)["fixes/1-edit-the-fields.sh"] for seed in range(3)}
    assert len(fixes) == 3


def test_listing_the_faults_does_not_load_the_grader():
    code = "import sys, schedlab.practice.mastery; print('pydantic' in sys.modules)"
    assert run([sys.executable, "-c", code]).stdout.strip() == "False"


def edited(drill, change):
    """The report on the right repair, with one more change."""
    setup = drill.healthy.copy()
    change(setup, setup.objects[drill.injections[0].services[0].key]["spec"]["template"]["spec"])
    return Trial(drill).after(setup)


def test_a_service_with_a_volume_may_name_its_zone_but_not_one_of_the_zones_nodes():
    drills = (drill_at(company_number(number), "volume-zone-conflict", "other-zone") for number in range(300))
    for drill in filter(None, drills):
        (service,) = drill.injections[0].services
        nodes = [node.name for node in service.pool.nodes if node.zone == service.volume.zone]
        if len(nodes) > 1 and service.kind == "Deployment":
            break
    else:
        pytest.fail("no company has a Deployment whose volume's zone has two nodes")
    assert edited(drill, lambda _, pod: also_require(pod, ZONE, service.volume.zone)).passed
    assert not edited(drill, lambda _, pod: also_require(pod, HOSTNAME, nodes[0])).passed


def test_a_false_label_for_the_operating_system_scores_0():
    def mislabel(setup, _):
        setup.of_kind("Node")[1]["metadata"]["labels"]["kubernetes.io/os"] = "windows"

    assert edited(drill_with("stale-requirement", "operating-system"), mislabel).score == 0


def test_two_faults_that_need_different_sizes_of_one_group_are_not_combined():
    drill = drill_with("group-maximum", "zero")
    (injection,) = drill.injections
    assert injection.clashes_with(replace(injection, fault=FAULTS["pod-blocks-scale-down"], form="bare-pod"))
    assert not injection.clashes_with(replace(injection, fault=FAULTS["larger-than-any-node"], form="whole-cpu"))


def test_faults_that_cannot_be_combined_within_their_topic_get_others():
    recipe = Recipe(5, 3, "node groups")
    assert generate(recipe).faults[0] == recipe.faults()[0].name


def test_a_fix_corrects_a_template_before_it_scales_up():
    old = {"spec": {"replicas": 0, "template": {"spec": {"nodeSelector": {"pool": "gone"}}}}}
    new = {"spec": {"replicas": 3, "template": {"spec": {}}}}
    commands = commands_for(Change(Key("StatefulSet", "shop", "db"), old, new), [])
    assert [command.split()[1] for command in commands] == ["patch", "scale"]
