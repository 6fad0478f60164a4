"""The lab notebooks' kernel: Python, with the lab's environment in place before any cell runs."""

from ..classroom.private_copy import is_nbgrader_running, use_private_copy
from ..home import Home
from ..shell import environment, files
from ..shell.notebook_binding import bind_new_kernel
from .shell_output import read_commands_to_their_end

if __name__ == "__main__":
    from ipykernel.kernelapp import launch_new_instance

    read_commands_to_their_end()
    if is_nbgrader_running():
        use_private_copy()
    files.install(Home.default())
    environment.enter(Home.default(), in_notebook=True)
    bind_new_kernel()
    launch_new_instance()
