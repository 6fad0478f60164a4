"""What takes turns in CI, and how much of it is done in one run.

The numbers are counts and not shares, so a new lab or case makes no run longer. With no turn, everything runs.

python -m tests.turns replay|quick TURN    print the labs that `schedlab verify` proves at that depth
"""

import os
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

EVERYTHING = "all"
LABS_TO_REPLAY = 3
LABS_TO_VERIFY_QUICKLY = 6  # besides every lab that has changed
# How many tests of a group run, and how their ids begin. A test belongs to the first group that names it.
# Only the tests with one of these markers take turns. The others always run.
MARKERS = ("slow", "browser", "install", "kind")
GROUPS = [
    (8, "tests/test_notebooks.py"),
    (1, "tests/test_run_all.py"),
    (1, "tests/test_faults.py::test_a_resume_that_is_ended_at_any_moment"),
    (4, "tests/test_faults.py"),
    (3, "tests/test_no_lost_work.py"),
    (4, "tests/test_trust.py"),
    (2, "tests/test_outages.py"),
    (1, "tests/test_resuming.py::test_a_write_while", "tests/test_resuming.py::test_work_that_broke"),
    (1, "tests/test_versions.py"),
    (2, "tests/test_staging_steps.py"),
    (1, "tests/confused/test_confused_learners.py"),
    (6, "tests/twin/"),
    (4, "tests/drills/"),
    (4, "tests/released/"),
    (2, "tests/browser/test_layout.py::test_a_labs_notebook"),
    (1, "tests/browser/test_layout.py::test_the_text_of_all_labs_at_once"),
    (2, "tests/browser/"),
    (2, "tests/test_installing.py", "tests/classroom/test_gradescope.py", "tests/workshop/test_hub.py"),
    (2, "tests/classroom/test_lms.py", "tests/classroom/test_three_weeks.py"),
    (5, "tests/classroom/"),
    (2, "tests/kind/test_kind.py::test_a_core_lab"),
    (1, "tests/kind/test_inside_pods.py"),
    (1, "tests/kind/"),
]
_DAY_SECONDS = 24 * 3600


def _in_rotation(things, count, first):
    return [things[(first + step) % len(things)] for step in range(min(count, len(things)))]


def in_turn(things, count, turn, changed=()):
    """Return `count` of them. Up to half of the places are kept for those that have changed."""
    if turn == EVERYTHING:
        return list(things)
    number, kept = int(turn), count // 2
    if not (changed := [thing for thing in things if thing in changed]):
        return _in_rotation(things, count, number * count)
    chosen = _in_rotation(changed, kept, number * kept)
    others = [thing for thing in things if thing not in chosen]
    places = count - len(chosen)
    return chosen + _in_rotation(others, places, number * places)


def _git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


@cache
def changed_labs(ignored=()):
    """The folders of those that differ from the commit in CI_BASE, or else were touched in the last commit's day."""
    if base := os.environ.get("CI_BASE"):
        files = _git("diff", "--name-only", base)
    else:
        since = int(_git("log", "-1", "--format=%ct")[0]) - _DAY_SECONDS
        files = _git("log", f"--since=@{since}", "--name-only", "--format=") + _git("diff", "--name-only", "HEAD")
    return {Path(file).parts[1] for file in files if file.startswith("labs/") and not file.endswith(ignored)}


def group_of(test_id):
    return next((group for group in GROUPS if test_id.startswith(group[1:])), None)


def waiting_tests(test_ids, turn):
    """Return those whose turn it is not."""
    # Shuffled, the same way in every run, since tests that are alike and cost alike stand together.
    test_ids = sorted(test_ids, key=lambda test_id: zlib.crc32(test_id.encode()))
    waiting = set()
    for group in GROUPS:
        members = [test_id for test_id in test_ids if group_of(test_id) == group]
        if members:
            # A lab's own case has the lab's name as its id: its folder without the number.
            cases = tuple(f"[{folder.partition('-')[2]}]" for folder in changed_labs())
            changed = [member for member in members if member.endswith(cases)]
            waiting |= set(members) - set(in_turn(members, group[0], turn, changed))
    return waiting


def labs_by_depth(labs, turn, changed):
    """`replay` is every answer, live and from its journal. `quick` is the start and one fix. No lab has both."""
    replay = in_turn(labs, LABS_TO_REPLAY, turn, changed)
    others = [lab for lab in labs if lab not in replay]
    quick = {*in_turn(others, LABS_TO_VERIFY_QUICKLY, turn), *(lab for lab in others if lab in changed)}
    return {"replay": replay, "quick": sorted(quick)}


if __name__ == "__main__":
    depth, turn = sys.argv[1:]
    folders = sorted(path.parent.name for path in Path("labs").glob("*/scenario.yaml"))
    # `verify` reads no notebook.
    print(*labs_by_depth(folders, turn, changed_labs(ignored=(".ipynb",)))[depth])
