"""A home of the second release keeps its revisions, drills, mastery and twin."""

import json

import pytest

from schedlab.practice.reviews import reviews_of
from schedlab.session.progress import read_progress

from ..running import in_lab_shell, schedlab
from . import surface
from .stored import SECOND, assert_holds

RELEASED = SECOND.read("home.json")


@pytest.fixture
def stored_home(own_home):
    SECOND.restore("home", own_home.folder)
    return own_home


def test_progress_and_mastery_count_the_same_results(stored_home, monkeypatch):
    reviews = reviews_of(stored_home, read_progress(stored_home), [])
    assert [[review.cause, review.outcome.name] for review in reviews] == RELEASED["reviews"]
    monkeypatch.setenv("SCHEDLAB_LABS", str(SECOND / "labs"))
    [row] = [row for row in surface.listed() if row["name"] == "wrong-disk"]
    stored = SECOND.read("home/progress.json")["labs"]["wrong-disk"]
    assert row["status"] == "passed"
    assert_holds(row, {key: stored[key] for key in ("attempts", "best_score", "seconds", "hints")})


@pytest.mark.slow
def test_a_lab_resumes_on_its_earlier_revision_and_then_the_drill_and_the_twin_open(stored_home):
    """They share one test, and so one start of the cluster."""
    session = SECOND.read("home/session.json")
    schedlab("start", SECOND / "labs/wrong-disk")
    now = json.loads((stored_home.folder / "session.json").read_text())
    assert (now["revision"], now["spec"]["seed"], now["hints"]) == (session["revision"], 7, 2)
    schedlab("check")
    schedlab("reset", "--undo")
    in_lab_shell("kubectl get configmap discarded -n default")

    assert_holds(json.loads(schedlab("drill", "--level=1", "--seed=8", "--json").stdout), RELEASED["drill"])
    in_lab_shell("kubectl get configmap my-notes -n default")
    checks = json.loads(schedlab("check", "--json", expect=1).stdout)["checks"]
    assert {check["id"]: check["passed"] for check in checks} == RELEASED["checks"]
    assert "Hint 3 of 3" in schedlab("hint").stdout

    [twin] = (SECOND / "home/twins").iterdir()
    schedlab("playground", "--from", twin.stem)
    pods = json.loads(in_lab_shell("kubectl get pods -n tills -o json").stdout)["items"]
    assert {pod["metadata"]["name"]: pod["spec"].get("nodeName") for pod in pods} == {
        "placed": "rack-b",
        "too-large": None,
    }
    assert in_lab_shell("kubectl get nodes -l topology.kubernetes.io/zone=east -o name").stdout == "node/rack-a\n"
