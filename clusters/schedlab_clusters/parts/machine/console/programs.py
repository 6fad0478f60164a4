"""The console's programs by name, with the small ones that are about the login itself."""

import posixpath
import shlex
from collections.abc import Awaitable, Callable

from ....model.machine.stock import KUBELET, PROGRAM
from ....shell.calls import Call, Failure, NotSimulated
from ....shell.files import Entry
from ....shell.programs.identity import paths_of
from . import resources, services
from .login import Login

EDITORS = ("vi", "vim", "nano", "editor")
_HELP = """This is a shell on a simulated node. It has variables, loops, pipes and the usual file and text tools.
For the node:  systemctl service journalctl crictl ps ss curl df free reboot, openssl x509, kubelet --version
To edit:       vi vim nano, which open the editor of your computer
Anything else says that it is not simulated."""


def as_root(words: list[str]) -> tuple[list[str], bool]:
    """The command after `sudo` or `su`, which is empty for a shell, and whether it starts in root's home."""
    is_login = False
    while words:
        if words[0] in ("-u", "--user") and words[1:2] != ["root"]:
            raise NotSimulated("Another user than root")
        if words[0] == "-c" and len(words) > 1:
            return ["bash", "-c", words[1]], is_login
        if words[0] not in ("sudo", "su", "bash", "sh", "root", "-", "-i", "-l", "-s", "-E", "-H", "-n", "-u", "--"):
            break
        if words[0] in ("bash", "sh") and words[1:] and words[1] not in ("-l", "-i"):
            break
        is_login |= words[0] in ("-", "-i", "-l")
        words = words[1:]
    return words, is_login


async def _sudo(login: Login, call: Call) -> int:
    if call.name == "su" and not login.is_root:
        raise Failure("Authentication failure")
    words, is_login = as_root(call.arguments)
    script = shlex.join(words) if words else (await call.read_input()).decode("utf-8-sig", errors="replace")
    return await call.shell.nested(call, f"cd; {script}" if is_login else script, Login(login.session, is_root=True))


async def _edit(login: Login, call: Call) -> None:
    if len(names := [word for word in call.arguments if not word.startswith("+")]) != 1 or names[0].startswith("-"):
        raise Failure("in this console it takes one file, and no options")
    path = call.path(names[0])
    before = call.files.read(path) if login.session.disk.of_root.kind_of(path) else b""

    async def save(text: bytes) -> bool:
        login.view.require_writable(path)
        call.files.apply({path: Entry(text)})
        return await login.session.keep()

    with call.shell.rest():
        await login.session.edit(call.name, posixpath.basename(path), before, save)


async def _kubelet(login: Login, call: Call) -> int:
    if login.session.system.files.get(KUBELET) != PROGRAM:
        await call.complain(f"bash: {call.name}: command not found")
        return 127
    if call.arguments != ["--version"]:
        raise NotSimulated("A kubelet that systemd does not start")
    await call.print(f"Kubernetes {login.session.host.release}")
    return 0


async def _whereis(login: Login, call: Call) -> None:
    await call.print(*(" ".join([f"{name}:", *paths_of(call, name)]) for name in call.options("b")[1]))


async def _elsewhere(login: Login, call: Call) -> int:
    await call.complain(
        f"{call.name}: this node has no access to the cluster. Type `exit`, and use the lab's terminal."
    )
    return 127


async def _help(login: Login, call: Call) -> None:
    await call.print(_HELP)


PROGRAMS: dict[str, Callable[[Login, Call], Awaitable[int | None]]] = {
    "systemctl": services.systemctl,
    "service": services.service,
    "journalctl": services.journalctl,
    "reboot": services.reboot,
    "crictl": resources.crictl,
    "df": resources.df,
    "free": resources.free,
    "whereis": _whereis,
    "help": _help,
    **dict.fromkeys(("sudo", "su"), _sudo),
    **dict.fromkeys(("kubelet", KUBELET), _kubelet),
    **dict.fromkeys(("kubectl", "k", "schedlab"), _elsewhere),
    **dict.fromkeys(EDITORS, _edit),
}
