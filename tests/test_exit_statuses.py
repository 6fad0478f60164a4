"""A command that did not do what it was asked exits with 1 (not yet) or 2 (could not), so that a script stops."""

import json
import time

import pytest
import yaml

from schedlab import Lab
from schedlab.exam.state import Exam, Task
from schedlab.scenario.catalog import find_lab

from .running import in_lab_shell, schedlab


def test_an_action_that_is_not_possible_yet_and_a_hint_that_is_not_there(home, tmp_path, capsys):
    schedlab("new", tmp_path / "own")
    scenario = yaml.safe_load((tmp_path / "own/scenario.yaml").read_text())
    scenario |= {"hints": [], "actions": {"open": {"title": "Open the shop", "requires": ["serving"]}}}
    (tmp_path / "own/scenario.yaml").write_text(json.dumps(scenario))
    lab = Lab.start(tmp_path / "own")

    assert "must be true first" in schedlab("act", "open", expect=1).stdout
    assert "no action" in schedlab("act", "close", expect=2).stderr
    assert "without hints" in schedlab("hint", expect=2).stderr
    # A notebook that is run from top to bottom makes these calls, and must go on.
    assert lab.act("open") is None and "must be true first" in capsys.readouterr().out
    assert "without hints" in str(lab.hint())

    in_lab_shell(min(tmp_path.glob("own/fixes/*")).read_text())
    assert "Done: Open the shop" in schedlab("act", "open").stdout


def begin_exam(home, seconds_left):
    """With one task, which has been seen."""
    task = Task("selector-mismatch", str(find_lab("selector-mismatch")), "x", 0, 4, max_score=100, is_opened=True)
    now = int(time.time())
    home.create()
    Exam(1, 0, "sim", now - 60, now + seconds_left, [task], current=1, since=now - 60).save(home)


def test_next_with_no_task_left_is_refused(own_home):
    begin_exam(own_home, 600)
    assert "seen every task" in schedlab("exam", "next", expect=2).stderr
    assert not Exam.latest(own_home).is_over


@pytest.mark.slow
def test_a_command_that_comes_after_the_exams_time_ends_it_and_is_refused(own_home):
    begin_exam(own_home, -1)
    done = schedlab("exam", "flag", expect=2)
    assert "Time is up" in done.stdout and "time was up" in done.stderr
    exam = Exam.latest(own_home)
    assert exam.is_over and not exam.tasks[0].is_flagged
