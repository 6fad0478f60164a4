"""What `ssh`, `scp` and `sftp` do in a lab's shell."""

import importlib
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.session import Session
from ..session.state import SessionState
from ..session.stopping import report_saving
from ..ssh.destinations import SshLine, hosts_to_copy_with, is_like_a_node, read_ssh_line
from ..ssh.login import USER, Login, home_of
from ..ssh.shell import Streams, run_script
from ..ssh.syntax import BadSyntax, Incomplete, parse
from .shared import latest_session

_OWN_MACHINES = "To reach a machine of your own by such a name, use a terminal that is not the lab's."


def run(program: str, words: list[str]) -> int:
    home = Home.default()
    line = read_ssh_line(words) if program == "ssh" else None
    hosts = [*filter(None, [line.host]), *line.jumps] if line else hosts_to_copy_with(program, words)
    if not any(is_like_a_node(host, ()) or is_like_a_node(host, _nodes(home)) for host in hosts):
        # The wrappers of any home are left out, or they would call each other.
        folders = (each for each in os.get_exec_path() if not (Path(each).parent / "require-lab").exists())
        if not (real := shutil.which(program, path=os.pathsep.join(folders))):
            raise SchedlabError(f"{program} is not installed on your computer. For a lab's node, use: ssh NODE")
        os.execv(real, [real, *words])
    if not line or line.jumps:
        raise SchedlabError(
            f"{program}: a lab's nodes are reached only by `ssh NODE`. To copy a file to one: "
            f"ssh NODE sudo tee PATH < FILE. From one: ssh NODE sudo cat PATH > FILE. {_OWN_MACHINES}"
        )
    return _log_in(latest_session().use(), line)


def _nodes(home: Home) -> list[str]:
    from .. import session_factory

    return (
        [node.name for node in session_factory.latest_session(home).scenario.layout.nodes]
        if SessionState.of(home)
        else []
    )


def _log_in(session: Session, line: SshLine) -> int:
    staging = session.require_current()
    addresses = session.cluster.inspection.addresses()
    node = next((name for name, address in addresses.items() if line.host in (name, address)), None)
    if node is None:
        known = ", ".join(sorted(addresses)[:10])
        raise SchedlabError(f"ssh: {line.host} is not a node of this lab. Its nodes: {known}. {_OWN_MACHINES}")
    # It raises if the machine is off.
    session.cluster.inspection.machine(node)
    # A cell's commands have a terminal too, but nobody can type into it.
    is_in_a_cell = "no-editor" in os.environ.get("KUBE_EDITOR", "")
    has_terminal = os.isatty(0) and not is_in_a_cell
    login = Login(session.cluster, node, _say, has_terminal, is_root=line.user == "root")

    def read_input() -> str:
        return "" if os.isatty(0) and is_in_a_cell else sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")

    def run_line(text: str) -> None:
        if session.use().require_current() != staging:
            raise SchedlabError(f"Connection to {node} closed: the lab was started again. Run: ssh {node}")
        session.require_time_left()
        run_script(login, text, Streams(read_input if line.command or has_terminal else str, _write, sys.stderr.write))
        report_saving(session.cluster.journal.flush())

    if line.command:
        run_line(line.command)
    elif os.isatty(0) and is_in_a_cell:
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
            print(end="logout\n" * login.has_terminal)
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
