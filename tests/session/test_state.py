"""session.json."""

import hashlib
import json
from dataclasses import asdict

import pytest

from grader.tests.tables import table
from schedlab.session.spec import AssignmentSpec, LabSpec, PlaygroundSpec, TaskSpec, TwinSpec
from schedlab.session.state import FORMAT, SessionState
from schedlab.session.stopping import stop
from schedlab_clusters.errors import SchedlabError

from ..released.stored import RELEASES

SPEC = AssignmentSpec("a-lab", "kind", folder="/labs/a-lab", seed=2**63 - 1, student="Zoë", assignment="week1")
SPECS = [
    SPEC,
    LabSpec("a-lab", folder="/labs/a-lab", seed=7, student="ada"),
    TaskSpec("a-lab", folder="/labs/a-lab", seed=7, task="1/task-2"),
    PlaygroundSpec("playground", nodes=3, zones=2),
    TwinSpec("twin-dad939ce"),
]
each_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: type(spec).__name__)


def test_a_new_home_has_no_state(home):
    assert SessionState.of(home) is None


@each_spec
def test_every_field_is_read_as_it_was_saved(home, spec):
    state = SessionState(spec, staging="abc", hints=2, notebook_folder="/notebooks")
    state.save(home)
    assert SessionState.of(home) == state


@each_spec
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_released_file_gives_each_type_and_the_key_that_its_hints_are_stored_under(home, release, spec):
    stored = release.read("home/session.json")
    plan = {field: type(value)() for field, value in stored["plan"].items()} | asdict(spec)
    (home.folder / "session.json").write_text(json.dumps(stored | {"plan": plan, "beside": "/notebooks"}))
    state = SessionState.of(home)
    assert (state.spec, state.notebook_folder, state.hints) == (spec, "/notebooks", 2)
    released_key = hashlib.sha256(json.dumps(list((plan | {"cluster": ""}).values())).encode()).hexdigest()[:12]
    assert spec.variant_key == released_key


def test_each_staging_has_a_name_of_its_own(home):
    names = {""}
    for _ in range(2):
        SessionState(SPEC).save_as_staged(home)
        names.add(SessionState.of(home).staging)
    assert len(names) == 3


UNREADABLE = {
    "it is empty": ("", "damaged"),
    "it is cut short": ('{"format": 1, "plan": {"la', "damaged"),
    "it is a list": ("[]", "damaged"),
    "it has no format": ('{"plan": {"lab": "a"}}', "damaged"),
    "it names no lab": ('{"format": 1}', "damaged"),
    "its lab is null": ('{"format": 1, "plan": null}', "damaged"),
    "a field has another type": ('{"format": 1, "plan": {"lab": "a", "nodes": "many"}}', "damaged"),
    "it is from a newer release": (json.dumps({"format": FORMAT + 1}), "newer"),
}


@table("text, word", UNREADABLE)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(home, text, word):
    path = home.folder / "session.json"
    path.write_text(text)
    with pytest.raises(SchedlabError, match=word) as raised:
        SessionState.of(home)
    assert str(path) in str(raised.value)
    assert path.read_text() == text


def test_a_damaged_file_does_not_hinder_a_stop(home):
    (home.folder / "session.json").write_text("{")
    home.idle_marker.touch()
    assert stop(home) is False
    assert not home.idle_marker.exists()
