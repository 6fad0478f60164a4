"""A pytest plug-in that puts each test in its tier, and leaves out those whose turn it is not."""

import os
from collections import Counter

import pytest

from . import turns
from .cluster_guard import FORBIDDEN

# How the ids begin of tests that are in the second tier without a marker, since they would make the first too long.
SECOND_TIER = (
    "tests/classroom/test_filing.py",
    "tests/classroom/test_hand_marks.py",
    "tests/classroom/test_notebook.py",
    "tests/classroom/test_releasing.py",
    "tests/drills/test_generator.py::test_a_companys_brief_is_the_same",
    "tests/drills/test_generator.py::test_each_form_is_proved",
    "tests/drills/test_homework.py",
    "tests/released/test_course.py",
    "tests/released/test_surface.py::test_grade_lab_takes",
    "tests/test_authoring.py::test_the_schema_accepts_every_lab",
    "tests/test_exam.py::test_two_sittings_share_no_answer",
    "tests/test_learners_files.py::test_a_manifest_gives_a_pod_or_a_reason",
    "tests/workshop/test_board.py",
)
# By marker, roughly how many seconds a test takes.
_SECONDS = {"install": 90, "browser": 50, "slow": 30, "second": 3}


def pytest_addoption(parser):
    parser.addoption("--turn", help="run the heavy tests that have this turn in CI: a number, or all")


def pytest_report_header(config):
    return [f"turn: {turn}"] if (turn := config.getoption("turn")) else []


def _is_marked(item, *markers):
    return any(map(item.get_closest_marker, markers))


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    turn = config.getoption("turn")
    for item in items:
        _mark(item)
    # From all that was collected, so that -m and -k do not change whose turn it is.
    heavy = [item for item in items if _is_marked(item, *turns.MARKERS) and not _is_marked(item, "exhaustive")]
    yield
    if turn:
        waiting = turns.waiting_tests([item.nodeid for item in heavy], turn)
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in waiting])
        items[:] = _longest_files_first([item for item in items if item.nodeid not in waiting])


def _mark(item):
    if "may_start_a_cluster" in item.fixturenames:
        item.add_marker("cluster")
    if _is_marked(item, *turns.MARKERS, "exhaustive"):
        return
    is_long = _is_marked(item, "cluster") or item.nodeid.startswith(SECOND_TIER)
    item.add_marker("second" if is_long and not _is_marked(item, "journey") else "first")


def _longest_files_first(items):
    """So that no worker begins a long file when the others are nearly done."""
    seconds = Counter()
    for item in items:
        seconds[item.path] += max((each for name, each in _SECONDS.items() if _is_marked(item, name)), default=0)
    return sorted(items, key=lambda item: (-seconds[item.path], item.path))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if _is_marked(item, "first") and not _is_marked(item, "cluster"):
        os.environ[FORBIDDEN] = "1"
    else:
        os.environ.pop(FORBIDDEN, None)


@pytest.fixture
def may_start_a_cluster():
    """A fixture that asks for this one gives its tests the `cluster` marker."""
