"""Keeps a `!command` from losing what it prints just before it ends.

IPython reads the command through pexpect, which waits a moment for output and then, if the process has gone, reports
the end without looking again. The panel's thread and a busy computer both widen that gap.
"""

import pexpect


def read_commands_to_their_end() -> None:
    read = pexpect.spawn.read_nonblocking

    def read_what_is_left(child: "pexpect.spawn[bytes]", size: int = 1, timeout: float | None = -1) -> bytes:
        try:
            return read(child, size, timeout)
        except pexpect.EOF:
            return read(child, size, 0)

    pexpect.spawn.read_nonblocking = read_what_is_left  # type: ignore[method-assign, assignment]
