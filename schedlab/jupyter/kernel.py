"""The lab notebooks' kernel: Python, with the lab's environment in place before any cell runs."""

import sys

from ..classroom.nbgrader.private_copy import use_private_copy
from ..classroom.nbgrader.run import NbgraderRun, is_nbgrader_running
from ..home import Home
from ..lab_shell import environment, files
from ..lab_shell.notebook_binding import bind_new_kernel
from .shell_output import read_commands_to_their_end

if __name__ == "__main__":
    from ipykernel.kernelapp import launch_new_instance

    read_commands_to_their_end()
    if is_nbgrader_running():
        use_private_copy()
    files.install(Home.default())
    environment.enter(Home.default(), in_notebook=True)
    bind_new_kernel()
    # Python is started with -P, so that no file of a student's is imported while their journal is graded.
    if not NbgraderRun.current().by_journal:
        sys.path.insert(0, "")
    launch_new_instance()
