"""Reads the command lines of ssh, scp and sftp, and decides whether the user's own program may have them."""

import getopt
import ipaddress
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from schedlab_clusters.errors import SchedlabError

_SSH_OPTIONS = "46AaCfGgKkMNnqsTtVvXxYyB:b:c:D:E:e:F:I:i:J:L:l:m:O:o:P:p:Q:R:S:W:w:"
OWN_MACHINES = "To reach a machine of your own by such a name, use a terminal that is not the lab's."
_LOCAL_DOMAINS = (".internal", ".local", ".test", ".localdomain")


class SshLine(NamedTuple):
    user: str
    host: str
    command: str
    jumps: list[str]  # the other hosts that its options name


def host_in(word: str) -> str:
    address = re.sub(r"^\w+://", "", word).rpartition("@")[2]
    return re.split(r"[:/]", address.removeprefix("["))[0].rstrip("].").lower()


def read_ssh_line(words: Sequence[str]) -> SshLine:
    try:
        before, rest = getopt.getopt(list(words), _SSH_OPTIONS)
        after, command = getopt.getopt(rest[1:], _SSH_OPTIONS)
    except getopt.GetoptError as error:
        raise SchedlabError(f"ssh: {error}. Use: ssh NODE [COMMAND]") from None
    options, destination = before + after, "".join(rest[:1])
    jumps = [value for name, value in options if name == "-J"]
    settings = (re.fullmatch(r"(?i)(?:hostname|proxyjump)[ =]+(.*)", value) for name, value in options if name == "-o")
    jumps += [found[1] for found in settings if found]
    user = dict(options).get("-l") or destination.removeprefix("ssh://").rpartition("@")[0]
    return SshLine(user, host_in(destination), " ".join(command), [host_in(h) for j in jumps for h in j.split(",")])


def hosts_to_copy_with(program: str, words: Sequence[str]) -> list[str]:
    """Some may be the values of options, which does no harm: a doubt only keeps the real program from running."""
    plain = [word for word in words if not word.startswith("-")]
    remote = [word for word in plain if re.match(r"[^/]+:", word)]
    return list(map(host_in, remote + plain[-1:] * (program == "sftp")))


def is_like_a_node(host: str, nodes: Collection[str]) -> bool:
    """A slip of the hand, or a node of the last lab, must not reach a real machine on the user's network."""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        is_numbered = bool(re.match(r"(ip-\d+-|(node|worker|control-?plane|master)[-\d]*\.)", host))
        is_local = "." not in host or host.endswith(_LOCAL_DOMAINS) or not re.search("[a-z]", host)
        return is_local or is_numbered or host in nodes or host.partition(".")[0] in nodes
