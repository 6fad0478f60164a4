"""Runs `python -m MODULE` as a fork of a process that has already done the imports, which are most of a short command.

The command is still a process of its own, with the caller's environment, folder and umask, and ends as Python does.
A test of how a process starts, or one that sends it signals, should start a real one.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

_AT_THE_START = dict(os.environ)


def _read_as_python_starts(environment):
    return {name: value for name, value in environment.items() if name.startswith(("PYTHON", "LC_", "LANG"))}


def can_fork(env):
    return _read_as_python_starts(os.environ if env is None else env) == _read_as_python_starts(_AT_THE_START)


@cache
def _server(imports):
    """A connection to the process that has imported these modules. It ends when the connection closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", __file__, *imports]
        subprocess.run(command, stdin=theirs, stdout=subprocess.DEVNULL, cwd="/", env=_AT_THE_START, check=True)
    return ours


def run_module(module, arguments, imports, *, cwd=None, env=None):
    os.umask(umask := os.umask(0o077))
    request = {
        "argv": [module, *arguments],
        "cwd": str(Path(cwd or ".").absolute()),
        "env": {name: os.fspath(value) for name, value in (os.environ if env is None else env).items()},
        "umask": umask,
    }
    ours, theirs = socket.socketpair()
    with ours, tempfile.TemporaryFile("a+") as stdout, tempfile.TemporaryFile("a+") as stderr:
        with theirs:
            socket.send_fds(_server(imports), [b"."], [theirs.fileno(), stdout.fileno(), stderr.fileno()])
        ours.sendall(json.dumps(request).encode() + b"\n")
        with ours.makefile() as replies:
            process_id = int(replies.readline())
            try:
                status = int(replies.readline())
            except BaseException:
                with suppress(ProcessLookupError):
                    os.kill(process_id, signal.SIGKILL)
                raise
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(request["argv"], status, stdout.read(), stderr.read())


def _next_request():
    """Returns only in a new process, with the descriptors of that request."""
    # The system then reaps the children.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as requests:
        while descriptors := socket.recv_fds(requests, 1, 3)[1]:
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return descriptors
            for descriptor in descriptors:
                os.close(descriptor)
    os._exit(0)


def _become_the_command(caller, stdout, stderr):
    """Returns in a child, while this process reports that child's id and then its exit status."""
    with socket.socket(fileno=caller) as connection, connection.makefile("rw", buffering=1) as lines:
        request = json.loads(lines.readline())
        if child := os.fork():
            with suppress(BrokenPipeError):
                print(child, file=lines, flush=True)
                print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=lines, flush=True)
            os._exit(0)
    for number, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), stdout, stderr]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(request["cwd"])
    os.umask(request["umask"])
    os.environ.clear()
    os.environ.update(request["env"])
    # Python, and libraries while they were imported, have already read these from the server's environment.
    time.tzset()
    tempfile.tempdir = None
    sys.path.insert(0, request["cwd"])
    sys.argv = request["argv"]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        importlib.import_module(name)
    # Otherwise each command would copy, and at its end search, all that was imported.
    gc.freeze()
    if os.fork():
        os._exit(0)
    _become_the_command(*_next_request())
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
