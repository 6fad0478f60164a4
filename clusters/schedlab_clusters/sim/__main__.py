"""The supervisor's process. Its arguments are the descriptors of the run's lock and of its control socket."""

import os
import socket
import subprocess
import sys
import traceback
from pathlib import Path

from .control_plane import ControlPlane
from .run_state import RunState


def main() -> None:
    lock, listener = map(int, sys.argv[1:])
    # The starter then has no child to reap, and Jupyter, which ends a kernel's descendants, spares the cluster.
    if os.fork():
        os._exit(0)
    # However this process ends, the pipe closes, and the shell then ends the whole process group.
    watchdog = subprocess.Popen(["/bin/sh", "-c", "read -r _; kill -KILL 0"], stdin=subprocess.PIPE, pass_fds=[lock])
    try:
        folder = Path.cwd()
        state = RunState.read(folder)
        plane = ControlPlane(folder, state, [lock])
        plane.start_api()
        # Imported while the API server starts.
        from .supervisor import supervise

        supervise(folder, state, plane, socket.socket(fileno=listener))
    except Exception:
        traceback.print_exc()
    watchdog.communicate()


if __name__ == "__main__":
    main()
