import threading

import pytest

from .boards import RunningBoard
from .wire import Wire


@pytest.fixture
def board(tmp_path):
    running = RunningBoard(tmp_path / "board.sqlite")
    yield running
    running.kill()
    # An agent would go on trying to reach this board.
    for membership in tmp_path.glob("*/board.json"):
        membership.unlink()


@pytest.fixture
def wire(board):
    with Wire(board) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
