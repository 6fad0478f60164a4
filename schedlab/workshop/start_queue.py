"""Lets the users of one server start a few at a time. All at once, each would wait as long as the last."""

import fcntl
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..progress_messages import say

_SETTING = "SCHEDLAB_START_QUEUE"
# Anyone can hold a place forever, so the wait has a timeout.
_TIMEOUT_SECONDS = 900


def _open_places(opened: ExitStack) -> Sequence[BinaryIO]:
    """A queue that is set up wrongly has none, so nobody waits."""
    if not (folder := os.environ.get(_SETTING, "").strip()):
        return []
    try:
        if places := [opened.enter_context(path.open("rb")) for path in Path(folder).iterdir() if path.is_file()]:
            return places
        fault = "holds no files"
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    say(f"{_SETTING} is {folder}, which {fault}, so starts are not queued. It needs one file for each core.")
    return []


@contextmanager
def turn_to_start() -> Iterator[None]:
    """Each file in the queue's folder is a place. A lock needs only the right to read, and ends with its process."""
    with ExitStack() as opened:
        places = _open_places(opened)

        def take_one() -> bool:
            for place in places:
                with suppress(BlockingIOError):
                    fcntl.flock(place, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return True
            return not places

        if not take_one():
            say("Others on this server are starting their labs. Yours starts as soon as there is room.")
            deadline = time.monotonic() + _TIMEOUT_SECONDS
            while not take_one() and time.monotonic() < deadline:
                time.sleep(0.3)
        yield
