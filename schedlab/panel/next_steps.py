"""Where a learner can go after a pass."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..scenario.catalog import DRILLS, list_labs
from ..session.progress import next_lab, read_progress, status_of
from ..session.session import Session
from ..session.spec import AssignmentSpec

_labs = cache(list_labs)


@dataclass(frozen=True)
class NextStep:
    title: str
    about: str
    command: str
    notebook: str  # from the browser's root folder. Empty if it cannot open one


def next_steps(session: Session, root: Path | None) -> list[NextStep]:
    if isinstance(session.spec, AssignmentSpec):
        return []
    state, progress, labs = session.read_state(), read_progress(session.home), _labs()

    def notebook(folder: str) -> str:
        if not root:
            return ""
        workspaces = [Path(state.notebook_folder).parent, root] if state and state.notebook_folder else [root]
        paths = (workspace / folder / "lab.ipynb" for workspace in workspaces)
        return next((str(path.relative_to(root)) for path in paths if path.is_file() and path.is_relative_to(root)), "")

    steps = [NextStep("Drill", "a new incident", "schedlab drill", notebook(DRILLS))]
    # Until this lab's pass is recorded, the next lab could be this one.
    is_passed_in_course = any(
        lab.name == session.spec.lab and status_of(progress.get(lab.name)) == "passed" for lab in labs
    )
    if is_passed_in_course and (lab := next_lab(labs, progress)):
        steps.insert(0, NextStep("Next lab", lab.title, f"schedlab start {lab.name}", notebook(lab.folder.name)))
    return steps
