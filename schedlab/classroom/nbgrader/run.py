"""What schedlab's plug-in in nbgrader and the kernel that it starts tell each other."""

import json
import os
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..folders import ASSIGNED_LABS, is_course

# nbgrader sets it to "autograde" or "validate".
_EXECUTION = "NBGRADER_EXECUTION"
_RUN = "SCHEDLAB_NBGRADER_RUN"
# The type of an output of the test cell that holds the lab's debrief, as Markdown.
CAUSE_TYPE = "text/vnd.schedlab.cause"
_NO_PLUG_IN = """\
schedlab refuses to grade {folder}, because its plug-in for nbgrader is not in force.
Without it, students' cells would run beside the answers, and a failure would be recorded as 0 points.
Install schedlab again, which restores etc/jupyter/jupyter_config.py. In nbgrader_config.py, do not set
Autograde.exporter_class, and keep nbgrader's own Execute among Autograde.autograde_preprocessors."""


class LabNotGraded(SchedlabError):
    """The work gets no score from us, and a person must mark it. The plug-in knows this error by its name."""


@dataclass(frozen=True)
class NbgraderRun:
    student: str = ""  # the id under which nbgrader has filed the work, or will
    course: str = ""  # its folder, under autograde
    by_journal: bool = False  # a journal decides the grade, so the student's cells are left out

    @classmethod
    def current(cls) -> "NbgraderRun":
        return cls(**json.loads(os.environ.get(_RUN, "{}")))

    def as_environment(self) -> dict[str, str]:
        return {_RUN: json.dumps(asdict(self))}


def is_nbgrader_running() -> bool:
    return bool(os.environ.get(_EXECUTION))


def is_autograde() -> bool:
    return os.environ.get(_EXECUTION) == "autograde"


def forget_execution() -> None:
    """After an error nbgrader leaves its variable set, and every later kernel of a Jupyter server would inherit it."""
    os.environ.pop(_EXECUTION, None)


def require_plug_in(folder: Path) -> None:
    """End the kernel if an assignment is autograded without the plug-in. An error in a cell would be a score of 0."""
    if not is_autograde() or _RUN in os.environ or not (folder / ASSIGNED_LABS).is_dir():
        return
    if any(map(is_course, folder.parents)):
        print(_NO_PLUG_IN.format(folder=folder), file=sys.__stderr__, flush=True)
        os._exit(1)
