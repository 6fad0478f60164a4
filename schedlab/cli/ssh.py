"""What `ssh`, `scp` and `sftp` do in a lab's shell."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.commands import Journaling
from schedlab_clusters.parts.machine.commands import Inspection

from .. import session_factory
from ..home import Home
from ..session.session import Session
from ..session.state import SessionState
from ..session.stopping import report_saving
from ..ssh.destinations import SshLine, hosts_to_copy_with, is_like_a_node, read_ssh_line
from ..ssh.terminal import log_in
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
    if not SessionState.of(home):
        return []
    return [node.name for node in session_factory.latest_session(home).scenario.layout.nodes]


def _log_in(session: Session, line: SshLine) -> int:
    staging = session.require_current()
    addresses = session.cluster.call(Inspection.addresses)
    node = next((name for name, address in addresses.items() if line.host in (name, address)), None)
    if node is None:
        known = ", ".join(sorted(addresses)[:10])
        raise SchedlabError(f"ssh: {line.host} is not a node of this lab. Its nodes: {known}. {_OWN_MACHINES}")

    @contextmanager
    def around_command() -> Iterator[None]:
        if session.use().require_current() != staging:
            raise SchedlabError(f"Connection to {node} closed: the lab was started again. Run: ssh {node}")
        session.require_time_left()
        yield
        report_saving(session.cluster.call(Journaling.flush))

    return log_in(session.cluster, node, line, around_command)
