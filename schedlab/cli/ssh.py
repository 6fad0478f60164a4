"""What `ssh`, `scp` and `sftp` do in a lab's shell."""

import os
import shutil
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from .. import session_factory
from ..home import Home
from ..session.state import SessionState
from ..ssh.client import log_in
from ..ssh.destinations import OWN_MACHINES, hosts_to_copy_with, is_like_a_node, read_ssh_line
from .shared import latest_session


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
            f"ssh NODE sudo tee PATH < FILE. From one: ssh NODE sudo cat PATH > FILE. {OWN_MACHINES}"
        )
    session = latest_session().use()
    session.require_current()
    session.require_time_left()
    return log_in(str(home.tools), line)


def _nodes(home: Home) -> list[str]:
    if not SessionState.of(home):
        return []
    return [node.name for node in session_factory.latest_session(home).scenario.layout.nodes]
