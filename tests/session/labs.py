"""Labs as self-study, an assignment and an exam have them."""

import shutil

from schedlab.scenario.catalog import find_lab
from schedlab.session.spec import TaskSpec
from schedlab.session.state import SessionState
from schedlab.session_factory import latest_session

LAB = "selector-mismatch"


def assigned(assignment_folder):
    """Copies the lab into the assignment week1, and returns the copy's folder as it would be typed."""
    folder = shutil.copytree(find_lab(LAB), assignment_folder / "labs" / LAB)
    with (folder / "scenario.yaml").open("a") as file:
        file.write("\nassignment: week1\n")
    return str(folder)


def exam_task(home):
    SessionState(TaskSpec(LAB, folder=str(find_lab(LAB)), seed=7, task="3/task-2")).save(home)
    return latest_session(home)
