"""What a session refuses without needing a cluster."""

from operator import methodcaller

import pytest

from grader.tests.tables import table
from schedlab.session.progress import read_progress
from schedlab.session.state import SessionState
from schedlab.session_factory import lab_session, latest_session, playground_session
from schedlab_clusters.errors import ClusterUnavailable, SchedlabError
from tests.session.labs import LAB, exam_task


@pytest.fixture
def session(home):
    return lab_session(home, LAB, None, None)


def test_a_new_home_has_no_latest_session(home):
    with pytest.raises(ClusterUnavailable, match="schedlab start"):
        latest_session(home)


@table(
    "request_",
    {
        "a snapshot": methodcaller("snapshot"),
        "a check": methodcaller("check"),
        "a hint": methodcaller("next_hints"),
        "a node's failure": methodcaller("fail_node", "node-1"),
        "a node's return": methodcaller("restore_node", "node-1"),
    },
)
def test_with_no_cluster_it_says_how_to_start_and_records_nothing(home, session, request_):
    with pytest.raises(ClusterUnavailable, match=f"schedlab start {LAB}"):
        request_(session)
    assert read_progress(home) == {}


def test_a_staged_lab_whose_cluster_is_gone_is_not_current(home, session):
    SessionState(session.spec).save_as_staged(home)
    assert not session.is_current()
    with pytest.raises(ClusterUnavailable, match=f"schedlab start {LAB}"):
        session.require_current()


def test_only_the_lab_that_was_stopped_for_being_idle_says_so(home, session):
    SessionState(session.spec).save_as_staged(home)
    home.idle_marker.touch()
    with pytest.raises(ClusterUnavailable, match="idle"):
        session.require_current()
    with pytest.raises(ClusterUnavailable, match="schedlab playground"):
        playground_session(home, 3, 0, None).require_current()


def test_an_unknown_action_is_refused_with_the_known_ones(home):
    with pytest.raises(SchedlabError, match=r"'ship'.*deploy"):
        lab_session(home, "fix-the-source", None, None).act("ship")


def test_the_solution_needs_no_cluster_and_is_noted(home, session):
    assert "kubectl" in session.solution()
    assert read_progress(home)[LAB].saw_solution


@pytest.mark.parametrize("method", ["check", "next_hints", "solution"])
def test_an_exams_task_gives_no_help(home, method):
    with pytest.raises(SchedlabError, match="schedlab exam finish"):
        getattr(exam_task(home), method)()


def test_an_exams_task_does_not_name_its_lab(home, session):
    task = exam_task(home)
    with pytest.raises(ClusterUnavailable, match=r"task-2.*schedlab exam") as raised:
        task.require_current()
    assert LAB not in str(raised.value)
    assert task.title != session.title
    assert not task.gives_feedback


def test_an_exams_task_leaves_the_learners_progress_alone(home):
    exam_task(home).count_hint()
    assert read_progress(home) == {}


@table(
    "request_",
    {
        "a check": methodcaller("check"),
        "a hint": methodcaller("next_hints"),
        "the solution": methodcaller("solution"),
        "an action": methodcaller("act", "deploy"),
    },
)
def test_the_playground_refuses(home, request_):
    with pytest.raises(SchedlabError, match=r"playground.*goals"):
        request_(playground_session(home, 3, 0, None))


@table(
    "nodes, zones, word",
    {
        "no nodes": (0, 0, "nodes"),
        "too many nodes": (10**6, 0, "nodes"),
        "more zones than nodes": (2, 3, "zones"),
        "fewer than no zones": (2, -1, "zones"),
    },
)
def test_a_playground_cannot_have(home, nodes, zones, word):
    with pytest.raises(SchedlabError, match=word):
        playground_session(home, nodes, zones, None)


@pytest.mark.parametrize("after_another_lab", [False, True], ids=["in a new home", "after another lab"])
@pytest.mark.parametrize("method", ["start", "reset", "take_over"])
def test_a_simulator_only_lab_is_refused_on_kind_before_anything_is_changed(
    home, session, tmp_path, monkeypatch, method, after_another_lab
):
    # Should the refusal fail, no container engine is found.
    monkeypatch.setenv("PATH", str(tmp_path))
    if after_another_lab:
        SessionState(session.spec).save_as_staged(home)
    before = SessionState.of(home)
    with pytest.raises(SchedlabError, match=r"scheduler-down.*--cluster sim"):
        getattr(lab_session(home, "scheduler-down", None, "kind"), method)()
    assert SessionState.of(home) == before
    assert read_progress(home) == {}
    assert not any((home.folder / name).exists() for name in ("work", "kind", "sim"))
