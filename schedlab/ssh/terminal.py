"""Connects this process's terminal, or its standard streams, to a login on a node."""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.parts.machine.commands import Inspection

from .destinations import SshLine
from .login import USER, Login, home_of
from .shell import Streams, run_script
from .syntax import BadSyntax, Incomplete, parse


def log_in(
    cluster: Cluster, node: str, line: SshLine, around_command: Callable[[], AbstractContextManager[None]]
) -> int:
    """Run the line's command, or else each that is typed. Returns the last one's exit status."""
    # It raises if the machine is off.
    cluster.call(Inspection.machine, node)
    # A cell's commands have a terminal too, but nobody can type into it.
    is_in_a_cell = os.isatty(0) and "no-editor" in os.environ.get("KUBE_EDITOR", "")
    has_terminal = os.isatty(0) and not is_in_a_cell
    login = Login(cluster, node, _say, has_terminal, is_root=line.user == "root")

    def read_input() -> str:
        # Without a command or a terminal, standard input holds the commands themselves.
        if is_in_a_cell or not (line.command or has_terminal):
            return ""
        return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")

    def run_line(text: str) -> None:
        # Arguments and typed lines keep a byte that is not UTF-8 in a form that can be neither saved nor printed.
        text = os.fsencode(text).decode(errors="replace")
        with around_command():
            run_script(login, text, Streams(read_input, _write, sys.stderr.write))

    if line.command:
        run_line(line.command)
    elif is_in_a_cell:
        raise SchedlabError(f"A cell has no terminal. Give the command too, as in: ssh {node} systemctl status kubelet")
    else:
        if has_terminal:
            with suppress(ImportError):
                importlib.import_module("readline")
            print(f"This is a small console of {node}. Type `help` for its commands, and `exit` to leave.")
        _converse(login, run_line)
    return login.status


def _write(text: str) -> None:
    print(text, end="", flush=True)


def _say(note: str) -> None:
    print(f"schedlab: {note}", file=sys.stderr)


def _converse(login: Login, run_line: Callable[[str], None]) -> None:
    text = ""
    while not login.is_over:
        try:
            text += _next_line(login, is_continued=bool(text))
            if _is_complete(text):
                script, text = text, ""
                run_line(script)
        except KeyboardInterrupt:
            if not login.has_terminal:
                raise
            text = ""
            print()
        except EOFError:
            if login.has_terminal:
                print("logout")
            script, text = text or "exit", ""
            run_line(script)


def _is_complete(text: str) -> bool:
    try:
        parse(text)
    except BadSyntax as error:
        return not isinstance(error, Incomplete)
    return True


def _next_line(login: Login, *, is_continued: bool) -> str:
    if login.has_terminal:
        folder = login.folder.replace(home_of(is_root=login.is_root), "~", 1)
        prompt = f"root@{login.node}:{folder}# " if login.is_root else f"{USER}@{login.node}:{folder}$ "
        return input("> " if is_continued else prompt) + "\n"
    # Unbuffered, so that a script that feeds this console goes on after its `exit`.
    with open(0, "rb", buffering=0, closefd=False) as stream:
        if not (data := stream.readline()):
            raise EOFError
    return data.decode("utf-8-sig", errors="replace")
