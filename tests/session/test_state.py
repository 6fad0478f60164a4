"""session.json."""

import json

import pytest

from grader.tests.tables import table
from schedlab.session.spec import LabSpec
from schedlab.session.state import FORMAT, SessionState
from schedlab.session.stopping import stop
from schedlab_clusters.errors import SchedlabError

SPEC = LabSpec("a-lab", "kind", "/labs/a-lab", 2**63 - 1, "Zoë", "week1", nodes=3, zones=2, task="1/task-2")


def test_a_new_home_has_no_state(home):
    assert SessionState.of(home) is None


def test_every_field_is_read_as_it_was_saved(home):
    state = SessionState(SPEC, staging="abc", hints=2, beside="/notebooks")
    state.save(home)
    assert SessionState.of(home) == state


def test_a_file_in_the_first_format_is_read(home):
    (home.folder / "session.json").write_text('{"format": 1, "plan": {"lab": "a-lab", "seed": 7}, "hints": 1}')
    assert SessionState.of(home) == SessionState(LabSpec("a-lab", seed=7), hints=1)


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
