"""Makes this process a run's supervisor. Its arguments are the descriptors of the run's lock and control socket."""

import os
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable, Sequence

# However the supervisor ends, the pipe closes. The shell then tidies up, and ends the whole process group.
_WATCHDOG = 'trap "" TERM; read -r _; kill -TERM 0; cd /; "$@"; kill -KILL 0'


def run_detached(supervise: Callable[[int, socket.socket], None], last_command: Sequence[str] = ()) -> None:
    lock, listener = map(int, sys.argv[1:])
    # The starter then has no child to reap, and Jupyter, which ends a kernel's descendants, spares the cluster.
    if os.fork():
        os._exit(0)
    command = ["/bin/sh", "-c", _WATCHDOG, "sh", *last_command]
    watchdog = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[lock])
    try:
        supervise(lock, socket.socket(fileno=listener))
    except Exception:
        traceback.print_exc()
    watchdog.communicate()
