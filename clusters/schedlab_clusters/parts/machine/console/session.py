"""One connection to a node's console."""

import re
from collections.abc import Awaitable, Callable, Iterator

from ....errors import ClusterUnavailable, SchedlabError
from ....kube.objects import format_time, name_of, namespace_of, uid_of
from ....model.containers.life import Life
from ....model.containers.program_names import DEBIAN
from ....model.kubelet.host import Host
from ....model.machine.components import Program
from ....shell.calls import Failure, NotSimulated
from ....shell.channel import Channel
from ....shell.engine import builtins, outline_of
from ....shell.files import Entry
from ....shell.programs import COMMON
from ....shell.session import Session, asks_for_a_shell
from ....shell.shell import Shell
from ...kubelet.part import Kubelets
from ..consoles import Consoles
from ..inspection import NodeInspection
from .disk import NodeDisk
from .login import Login
from .programs import PROGRAMS, as_root

INSTALLED = {*(DEBIAN & builtins()), *COMMON, *PROGRAMS, "less"} - {
    "kubelet",
    "/usr/bin/kubelet",
    "k",
    "kubectl",
    "schedlab",
    "help",
}
_ON_KIND = {"sudo", "systemctl", "service", "journalctl", "grep", "head", "tail", "wc", "less", "echo", "exit", "true"}
_ON_KIND |= {"hostname", "whoami", "help", "clear", "test", "[", "cut", "sort", "uniq", "sed", "awk", "tr", "sleep"}
_LOG_LINES = 500


class ConsoleSession(Session):
    programs = PROGRAMS

    def __init__(self, channel: Channel, host: Host, disk: NodeDisk, consoles: Consoles, kubelets: Kubelets) -> None:
        super().__init__(channel)
        self.host, self.disk, self.consoles, self._kubelets = host, disk, consoles, kubelets
        self.system, self.inspection = consoles.system_of(host), NodeInspection(kubelets, consoles)

    async def edit(self, editor: str, name: str, text: bytes, save: Callable[[bytes], Awaitable[bool]]) -> None:
        raise Failure("an editor needs a terminal. In a cell, use `sed -i` or `tee`")

    def shell(self, *, is_root: bool, folder: str = "") -> Shell:
        return Shell(Login(self, is_root=is_root), self, folder=folder, is_bash=True)

    def prompt(self, shell: Shell) -> str:
        folder, user = shell.interpreter.folder.replace(shell.place.folder, "~", 1), shell.place.user
        return f"{user.name}@{self.host.name}:{folder}{'$' if user.number else '#'} "

    def inner_shell(self, line: str, shell: Shell) -> Shell | None:
        is_root, words = not shell.place.user.number, line.split()
        if asks_for_a_shell(line):
            return self.shell(is_root=is_root, folder=shell.interpreter.folder)
        try:
            command, is_login = as_root(words)
        except NotSimulated:
            return None
        if command or not (words[0] == "sudo" or (words[0] == "su" and is_root)):
            return None
        return self.shell(is_root=True, folder="" if is_login else shell.interpreter.folder)

    async def run(self, shell: Shell, script: str, *, takes_input: bool) -> int:
        if self._kubelets.nodes.are_real and not _is_possible_on_kind(script):
            await self.say("On kind, the console has only systemctl and journalctl. For more, use: --cluster sim")
            return 1
        if "log" in f"{script} {shell.interpreter.folder}" or "find" in script:
            self.disk.show_logs(self._log_files())
        return await super().run(shell, script, takes_input=takes_input)

    async def catch_up(self) -> None:
        await self.consoles.catch_up()
        await self.keep()

    async def keep(self) -> bool:
        async with self.disk.keeping:
            return await self._keep()

    async def _keep(self) -> bool:
        notes, is_kept = [], True
        if changes := self.disk.changes():
            try:
                notes = await self.consoles.write(self.host.name, self.disk.take(changes))
            except ClusterUnavailable:
                raise
            except SchedlabError as refusal:
                others = " Its other changes to files are undone too." if len(changes) > 1 else ""
                await self.channel.errors(f"console: {refusal}{others}\n".encode())
                is_kept = False
        self.disk.follow(self.system.files)
        await self.report(notes)
        return is_kept

    async def report(self, notes: list[str]) -> None:
        for note in notes:
            await self.say(note)

    def lives(self) -> Iterator[Life]:
        runs = [] if self.host.has_rebooted else self._kubelets.pods.runs(self.host.name)
        return (life for run in runs for life in run.sandbox.lives.values())

    def program_of(self, life: Life) -> Program | None:
        return self._kubelets.pods.registry.program_of(life.sandbox.pod)

    def _log_files(self) -> dict[str, Entry]:
        """They take time to make, so that is done only for a command that may look at them."""
        files = {}
        for run in self._kubelets.pods.runs(self.host.name):
            for container in (each for each in run.all_containers if each.has_run):
                folder = f"/{namespace_of(run.pod)}_{name_of(run.pod)}_{uid_of(run.pod)}/{container.spec['name']}"
                lines = self._kubelets.log_lines(run, container)[-_LOG_LINES:]
                text = "".join(f"{format_time(at, micro=True)} stdout F {line}" for at, line in lines)
                files[f"{folder}/{container.restarts}.log"] = Entry(text.encode()[-(2**15) :], mode=0o640)
        return files


def _is_possible_on_kind(script: str) -> bool:
    """The files here are those of a simulated machine, so no command may name one."""
    commands = [[word or "" for word in words] for words in outline_of(script).commands]
    programs = {
        next((word for word in words if word != "sudo" and not word.startswith("-")), "true") for words in commands
    }
    return programs <= _ON_KIND and not re.search(r"(^|[\s<>])/(etc|usr|var)\b", script)
