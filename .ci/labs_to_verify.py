"""Prints the labs that CI verifies at one depth. No lab has two.

replay   every answer, live and from its journal: a share of the labs in turn, and those that the change touches,
         unless they are so many that CI would not end in time
quick    the start and one fix: another share in turn, and the other labs that the change touches

The tests run every lab's notebook with a fix in any case.

The change is what came after CI_BASE, a commit. Without it, it is the commits of the day before the last one.
"""

import os
import subprocess
import sys
from pathlib import Path

TURNS = 8
MOST_TOUCHED_TO_REPLAY = 8
_DAY_SECONDS = 24 * 3600


def _git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


def changed_files() -> list[str]:
    if base := os.environ.get("CI_BASE"):
        return _git("diff", "--name-only", base)
    since = int(_git("log", "-1", "--format=%ct")[0]) - _DAY_SECONDS
    return _git("log", f"--since=@{since}", "--name-only", "--format=") + _git("diff", "--name-only", "HEAD")


def by_depth(labs: list[str], changed: list[str], commit_number: int) -> dict[str, list[str]]:
    # Every notebook is run in any case, and verify does not read it.
    touched = {Path(file).parts[1] for file in changed if file.startswith("labs/") and not file.endswith(".ipynb")}
    depths: dict[str, list[str]] = {"replay": [], "quick": []}
    for number, lab in enumerate(labs):
        turn = (number - commit_number) % TURNS
        if turn == 0 or (lab in touched and len(touched) <= MOST_TOUCHED_TO_REPLAY):
            depths["replay"].append(lab)
        elif turn % 4 == 1 or lab in touched:
            depths["quick"].append(lab)
    return depths


if __name__ == "__main__":
    folders = sorted(path.parent.name for path in Path("labs").glob("*/scenario.yaml"))
    print(*by_depth(folders, changed_files(), int(_git("rev-list", "--count", "HEAD")[0]))[sys.argv[1]])
