"""The simulator's supervisor process."""

import os
import socket
from pathlib import Path

from ..controlplane.config import AUDIT_LOG
from ..controlplane.run_state import RunState
from ..supervisor.daemon import run_detached
from .control_plane import ControlPlane


def _supervise(lock: int, listener: socket.socket) -> None:
    folder = Path.cwd()
    state = RunState.read(folder)
    os.mkfifo(AUDIT_LOG, 0o600)
    plane = ControlPlane(folder, state, [lock])
    plane.start_api()
    # Imported while the API server starts.
    from .supervisor import supervise

    supervise(folder, state, plane, listener)


if __name__ == "__main__":
    run_detached(_supervise)
