"""What a JupyterLab terminal runs. Its arguments are the usual shell, for terminals that are about other work."""

import os
import sys
from pathlib import Path

from ..classroom.folders import ASSIGNED_LABS
from ..home import Home
from ..lab_shell.interactive import become_lab_shell
from ..scenario.folder import SCENARIO_FILE
from .workspace import FIRST_NOTEBOOK, OPENED_BY_SCHEDLAB


def _is_for_labs(home: Home) -> bool:
    here = Path.cwd()
    beside_notebooks = any((folder / FIRST_NOTEBOOK).exists() for folder in (here, here / "labs", *here.parents))
    # In a fetched assignment, in the folder that it was fetched to, or in a course.
    assigned = (f"{above}{ASSIGNED_LABS}/*/{SCENARIO_FILE}" for above in ("", "*/", "source/*/"))
    beside_notebooks = beside_notebooks or any(any(here.glob(pattern)) for pattern in assigned)
    return OPENED_BY_SCHEDLAB in os.environ or home.running_lab.exists() or beside_notebooks


if __name__ == "__main__":
    if _is_for_labs(Home.default()):
        become_lab_shell(Home.default())
    os.execvp(sys.argv[1], sys.argv[1:])
