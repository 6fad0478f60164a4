"""The lab notebooks' kernel: Python, with the lab's environment in place before any cell runs."""

from ..classroom.private_home import use_private_home
from ..home import Home
from ..shell import environment, files
from .shell_output import read_commands_to_their_end

if __name__ == "__main__":
    from ipykernel.kernelapp import launch_new_instance

    read_commands_to_their_end()
    use_private_home()
    files.install(Home.default())
    environment.enter(Home.default(), in_notebook=True)
    launch_new_instance()
