"""The supervisor process of a kind cluster. It makes the cluster, which is deleted when the process ends."""

import asyncio
import socket
import sys
from functools import partial
from pathlib import Path

from ..controlplane.run_state import RunState
from ..errors import SchedlabError
from ..supervisor.daemon import run_detached
from .creating import create
from .shape import Shape
from .supervisor import KindSupervisor


def _supervise(shape: Shape, lock: int, listener: socket.socket) -> None:
    folder = Path.cwd()
    state = RunState.read(folder)
    try:
        create(shape, folder, state)
    except SchedlabError as error:
        print(error, file=sys.stderr)
        return

    async def run() -> None:
        await KindSupervisor(folder, state, shape).run(listener)

    asyncio.run(run())


if __name__ == "__main__":
    own_shape = Shape.read(Path.cwd().parent)
    assert own_shape
    run_detached(partial(_supervise, own_shape), own_shape.command("delete", Path.cwd()))
