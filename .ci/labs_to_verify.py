"""Prints the labs whose every answer CI runs live: those that the change touches, and a share of the others in turn.

The change is what came after CI_BASE, a commit. Without it, it is the commits of the day before the last one.
"""

import os
import subprocess
from pathlib import Path

TURNS = 4
_DAY_SECONDS = 24 * 3600


def _git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


def changed_files() -> list[str]:
    if base := os.environ.get("CI_BASE"):
        return _git("diff", "--name-only", base)
    since = int(_git("log", "-1", "--format=%ct")[0]) - _DAY_SECONDS
    return _git("log", f"--since=@{since}", "--name-only", "--format=") + _git("diff", "--name-only", "HEAD")


def chosen(labs: list[str], changed: list[str], commit_number: int) -> list[str]:
    # Every notebook is run in any case, and verify does not read it.
    touched = {Path(file).parts[1] for file in changed if file.startswith("labs/") and not file.endswith(".ipynb")}
    return [lab for number, lab in enumerate(labs) if lab in touched or number % TURNS == commit_number % TURNS]


if __name__ == "__main__":
    folders = sorted(path.parent.name for path in Path("labs").glob("*/scenario.yaml"))
    print(*chosen(folders, changed_files(), int(_git("rev-list", "--count", "HEAD")[0])))
