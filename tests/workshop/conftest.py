import pytest

from .boards import RunningBoard


@pytest.fixture
def board(tmp_path):
    running = RunningBoard(tmp_path / "board.sqlite")
    yield running
    running.kill()
