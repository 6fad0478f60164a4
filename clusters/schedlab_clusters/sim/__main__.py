"""The simulator's supervisor process."""

import socket
from pathlib import Path

from .control_plane import ControlPlane
from .detaching import run_detached
from .run_state import RunState


def _supervise(lock: int, listener: socket.socket) -> None:
    folder = Path.cwd()
    state = RunState.read(folder)
    plane = ControlPlane(folder, state, [lock])
    plane.start_api()
    # Imported while the API server starts.
    from .own_processes import supervise

    supervise(folder, state, plane, listener)


if __name__ == "__main__":
    run_detached(_supervise)
