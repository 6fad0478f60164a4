"""The `grade_lab` fixture, in a project of its own, as a user has it."""

import json
import sys

import pytest

from ..running import run
from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP, journal

PROJECT = f"""
import pytest

@pytest.fixture(autouse=True)
def outside_ci(monkeypatch):
    for name in ("SCHEDLAB_STUDENT", "GITHUB_ACTOR", "GITLAB_USER_LOGIN"):
        monkeypatch.delenv(name, raising=False)

def test_a_journal_cannot_say_whose_it_is(grade_lab):
    with pytest.raises(pytest.fail.Exception, match="Set SCHEDLAB_STUDENT"):
        grade_lab({LAB!r}, "ann.json")

@pytest.mark.parametrize("setting", ["SCHEDLAB_STUDENT", "GITHUB_ACTOR", "GITLAB_USER_LOGIN"])
def test_a_classmates_journal(grade_lab, monkeypatch, setting):
    monkeypatch.setenv(setting, "bob")
    with pytest.raises(pytest.fail.Exception, match=f"recorded by ann, not by bob. That id is from {{setting}}"):
        grade_lab({LAB!r}, "ann.json")

def test_their_own_journal(grade_lab, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTOR", "the-instructor")
    monkeypatch.setenv("SCHEDLAB_STUDENT", "Ann")
    assert grade_lab({LAB!r}, "ann.json")

def test_self_study_that_needs_review(grade_lab, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTOR", "bob")
    with pytest.raises(pytest.fail.Exception, match="needs review.* showed 30, and the replay gives 100"):
        grade_lab({LAB!r}, "doubtful.json")
"""


@pytest.mark.slow
def test_only_the_students_own_journal_passes_and_only_without_doubt(tmp_path):
    (tmp_path / "ann.json").write_text(journal(LABEL_STEP, SELECTOR_STEP, student="ann"))
    doubtful = json.loads(journal(LABEL_STEP, SELECTOR_STEP)) | {"format": 2, "seen": {"score": 30, "checks": {}}}
    (tmp_path / "doubtful.json").write_text(json.dumps(doubtful))
    (tmp_path / "test_mine.py").write_text(PROJECT)
    assert "6 passed" in run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path).stdout
