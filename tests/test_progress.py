import pytest

from schedlab import labs
from schedlab.home import Home
from schedlab.scenario.catalog import list_labs
from schedlab.session import progress


def test_time_counts_on_one_lab_without_long_breaks_and_up_to_the_pass(tmp_path, monkeypatch):
    home = Home(tmp_path)
    for now, lab, passes in [
        (100, "a", 0),
        (160, "a", 0),
        (170, "b", 0),
        (900, "a", 0),
        (9000, "a", 1),
        (9100, "a", 0),
    ]:
        monkeypatch.setattr(progress.time, "time", lambda now=now: now)
        with progress.updating(home, lab) as entry:
            entry.passed |= bool(passes)
    assert {lab: entry.seconds for lab, entry in progress.read_progress(home).items()} == {
        "a": 60 + 1200,
        "b": 0,
    }


def test_the_list_goes_by_topic_and_names_the_next_lab(own_home):
    own_home.create()
    with progress.updating(own_home, "how-a-pod-is-placed") as entry:
        entry.passed, entry.best_score, entry.attempts, entry.hints = (
            True,
            100,
            2,
            1,
        )
    text = repr(labs())
    assert "how pods get a node: 1 of 6 passed" in text and "best score 100, 2 attempts, 1 hint, 0 min" in text
    assert text.endswith("Next: schedlab start selector-mismatch")
    assert [lab["name"] for lab in labs().to_json() if lab["next"]] == ["selector-mismatch"]


@pytest.mark.parametrize(
    ("passed", "opened", "expected"),
    [([], [5], 0), ([1], [], 2), ([2, 1], [], 3), ([5, 1], [9], 2), ([1, 5], [1], 2), ([0, -1], [], 1)],
)
def test_the_next_lab_follows_the_passed_lab_that_was_open_last(tmp_path, monkeypatch, passed, opened, expected):
    home, course = Home(tmp_path), list_labs()
    for now, place in enumerate([*passed, *opened], 1):
        monkeypatch.setattr(progress.time, "time", lambda now=now: now)
        with progress.updating(home, course[place].name) as entry:
            entry.passed = place in passed
    assert progress.next_lab(course, progress.read_progress(home)) == course[expected]
