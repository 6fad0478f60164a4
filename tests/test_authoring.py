"""The authoring guide, followed word for word outside the checkout, and the references that are made from the code."""

import json
import re

import jsonschema
import pytest
import yaml

from schedlab import SchedlabError
from schedlab.authoring.new import scaffold
from schedlab.scenario import reference
from schedlab.scenario.catalog import find_lab, find_labs, lab_folders
from schedlab.scenario.loading import load_scenario
from schedlab.views.prediction import Prediction

from .manual import DOCS, blocks
from .running import run, schedlab


@pytest.fixture
def lab(tmp_path):
    scaffold(tmp_path / "mine/wrong-disk")
    return tmp_path / "mine/wrong-disk"


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_the_guide_gives_a_lab_that_works_wherever_the_built_in_ones_do(home, tmp_path):
    said = run(["bash", "-ec", "".join(blocks("authoring.md"))], cwd=tmp_path).stdout
    assert "ok     wrong-disk: non-fixes/no-owner.sh" in said and "All verified." in said
    assert re.search(r"wrong-disk +started", said) and "Task 1 of 1" in said
    released = tmp_path / "course/source/week-1/labs/task-1"
    assert not (released / "checks.py").exists() and load_scenario(released).goals[-1].id == "owned"


def test_the_references_are_current():
    advice = "run: python -m schedlab.scenario.reference"
    assert (DOCS / reference.SCHEMA_FILE).read_text() == reference.json_schema(), advice
    assert (DOCS / "checks.md").read_text() == reference.list_of_checks(), advice


def test_the_schema_accepts_every_lab_and_refuses_a_misspelt_field(lab):
    validator = jsonschema.Draft202012Validator(json.loads((lab / reference.SCHEMA_FILE).read_text()))
    for folder in [*lab_folders(), lab]:
        validator.validate(yaml.safe_load((folder / "scenario.yaml").read_text()))
    assert not validator.is_valid(yaml.safe_load((lab / "scenario.yaml").read_text().replace("label:", "lable:")))


@pytest.mark.parametrize(
    ("name", "advice"), [("Wrong Disk", "lower-case"), ("asg-limit", "already"), ("mine/wrong-disk", "left as it is")]
)
def test_new_refuses_a_name_that_would_not_work(lab, tmp_path, name, advice):
    assert advice in schedlab("new", name, cwd=tmp_path, expect=2).stderr


def test_a_folder_of_labs_is_found_and_may_not_hide_a_built_in_one(lab, monkeypatch):
    assert find_labs([str(lab.parent)]) == [lab]
    monkeypatch.chdir(lab)
    assert find_lab("wrong-disk") == lab
    monkeypatch.setenv("SCHEDLAB_LABS", str(lab.parent))
    assert lab_folders()[-1] == lab
    lab.rename(lab.with_name("asg-limit"))
    with pytest.raises(SchedlabError, match="Two labs are called asg-limit"):
        lab_folders()


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def mine(staged, now):\n    return (", r"checks\.py, line 2: SyntaxError"),
        ("\n\nimport absent", r"checks\.py, line 3: ModuleNotFoundError"),
        ("def mien(staged, now): pass", r"scenario\.yaml, line \d+: .*Did you mean mien"),
    ],
)
def test_a_faulty_check_of_ones_own_gets_file_and_line(lab, source, advice):
    scenario = lab / "scenario.yaml"
    own = '{check: python, call: "checks.py:mine"}'
    scenario.write_text(scenario.read_text().replace("{check: nodes-unchanged, labels: [disk]}", own))
    (lab / "checks.py").write_text(source)
    with pytest.raises(SchedlabError, match=advice):
        load_scenario(lab)


def test_a_prediction_hides_its_feedback_until_it_is_answered(lab):
    scenario = load_scenario(lab)
    asked, wrong, right = (Prediction(scenario, "letter-case", answer) for answer in ("", "a", " B"))
    assert "b) No" in repr(asked) and "Right" not in repr(asked) and " open>" not in asked._repr_html_()
    assert repr(wrong).startswith("Wrong.") and repr(right).startswith("Right.")
    with pytest.raises(SchedlabError, match="a, b"):
        Prediction(scenario, "letter-case", "c")
