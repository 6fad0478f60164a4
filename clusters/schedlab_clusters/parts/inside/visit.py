"""The learner in a container, with `kubectl exec` or `attach`."""

import asyncio
import shlex
from collections.abc import Awaitable
from itertools import pairwise

from ...errors import ClusterUnavailable
from ...kube.file_paths import absolute
from ...kube.objects import name_of, namespace_of, node_of
from ...model.containers.commands import is_interactive, is_script
from ...model.containers.container import Container
from ...model.containers.life import Ending, Life
from ...model.containers.pod_run import PodRun
from ...shell.channel import Channel
from ...shell.files import Content, differences
from ...shell.processes import unknown_programs
from ...shell.session import Session, asks_for_a_shell
from ...shell.shell import KILLED, Shell
from ...shell.syntax import reads_input
from .part import Insides
from .steps import ContainerWork
from .stored_files import stored

_WATCHING_SECONDS = 0.1


class Visit(Session):
    def __init__(self, channel: Channel, insides: Insides, run: PodRun, container: Container, life: Life) -> None:
        super().__init__(channel)
        self._insides, self._run, self._container, self._life = insides, run, container, life
        self._pods = insides.kubelets.pods
        self._before: Content = {}

    def prompt(self, shell: Shell) -> str:
        user, folder = self._life.user, shell.interpreter.folder
        mark = "$" if user.number else "#"
        if folder == self._life.environment["HOME"] and folder != "/":
            folder = "~"
        if self._life.is_busybox:
            return f"{folder} {mark} "
        return f"{user.name or 'I have no name!'}@{self._life.hostname}:{folder}{mark} "

    def inner_shell(self, line: str, shell: Shell) -> Shell | None:
        if not asks_for_a_shell(line) or self._life.start_error(line.strip()):
            return None
        return self._shell([line.strip()], shell.interpreter.folder)

    def _shell(self, words: list[str], folder: str = "") -> Shell:
        environment = {**self._life.environment, **({"TERM": "xterm"} if self.channel.is_terminal else {})}
        unknown = unknown_programs(self._life, words)
        return Shell(
            self._life,
            self,
            environment=environment,
            folder=folder,
            unknown_programs=unknown,
            is_bash=words[0].endswith("bash"),
        )

    async def catch_up(self) -> None:
        await self._pods.bring_up_to_date(self._run)
        self._before = self._life.view.writable_content()

    async def keep(self) -> bool:
        life = self._life
        replaced = life.view.restore_mount_points()
        after = life.view.writable_content()
        changes, self._before = differences(self._before, after), after
        signals, life.signals = life.signals[:10], []
        for path in replaced:
            await self.channel.errors(f"{path}: Device or resource busy\n".encode())
        if changes or signals:
            content = {path: stored(entry) if entry else None for path, entry in changes.items()}
            return await self._record(content=content, signals=signals) and not replaced
        self._pods.run_scripts(self._run)
        return not replaced

    async def _record(self, **fields: object) -> bool:
        try:
            self._insides.note(ContainerWork, self._run, self._container, do="exec", **fields)
        except ClusterUnavailable as error:
            await self.say(str(error))
            return False
        self._insides.disturb(self._run)
        await self._insides.catch_up()
        return True

    @property
    def _is_alive(self) -> bool:
        pod, execution = self._run.pod, self._container.execution
        host = self._insides.kubelets.nodes.hosts.get(node_of(pod))
        is_there = host and host.is_up and self._pods.find(namespace_of(pod), name_of(pod)) is self._run
        return bool(is_there and execution and execution.life is self._life)

    async def _while_it_lives(self, work: Awaitable[int]) -> int:
        task = asyncio.ensure_future(work)
        try:
            while not task.done() and self._is_alive:
                await asyncio.wait([task], timeout=_WATCHING_SECONDS)
            await asyncio.wait([task], timeout=_WATCHING_SECONDS)
            return task.result() if task.done() else KILLED
        finally:
            task.cancel()

    async def execute(self, words: list[str]) -> int:
        if self._life.may_have_any_program:
            await self.say(f"The files of {self._life.spec['image']} are not simulated. Its variables and volumes are.")
        return await self._while_it_lives(self._execute(words))

    async def _execute(self, words: list[str]) -> int:
        await self._pods.bring_up_to_date(self._run)
        if words[0] == "tar":
            if missing := self._missing_for_tar(words):
                await self.channel.errors(f"tar: {missing}: No such file or directory\n".encode())
                return 1
            # `kubectl cp` asks for these, and the library's tar neither knows nor needs them.
            words = [word.replace("-xmf", "-xf") for word in words if not word.startswith("--no-same-")]
        if is_interactive(words):
            return await self.converse(self._shell(words)) if self.channel.has_input else 0
        # In a terminal, a key that no command reads must not be lost to one that only might.
        is_typed_for = reads_input(words[2] if is_script(words) else shlex.join(words))
        takes_input = self.channel.has_input and (is_typed_for or not self.channel.is_terminal)
        return await self.run(self._shell(words), shlex.join(words), takes_input=takes_input)

    def _missing_for_tar(self, words: list[str]) -> str | None:
        """The library's tar would create a missing folder, and names a missing file too late for `kubectl cp`."""
        needed = [path for option, path in pairwise(words) if option == "-C"]
        needed += words[3:] if words[1:3] == ["cf", "-"] and len(words) == 4 else []
        return next((path for path in needed if not self._life.view.kind_of(absolute(path, self._life.folder))), None)

    async def attach(self) -> None:
        """A command that waits for input runs now. Of any other, the log is followed."""
        life = self._life
        if not life.awaits_input or not self.channel.has_input or life.is_attached:
            await self._while_it_lives(self._follow_log())
            return
        life.is_attached = True
        status, has_ended = 0, bool(life.spec.get("stdinOnce"))
        try:
            status = await self._while_it_lives(self._execute(life.words))
            # Without `stdinOnce`, its input stays open for the next to attach.
            has_ended |= not self.has_run_out
        finally:
            life.is_attached = False
            if has_ended and self._is_alive:
                life.planned = Ending(self.now(), status % 256)
                await asyncio.shield(self._record(exit_code=status % 256))

    async def _follow_log(self) -> int:
        log, position = self._life.log, None
        while True:
            self._pods.run_scripts(self._run)
            text, position = log.since(position, self.now())
            await self.channel.output(text.encode())
            await asyncio.sleep(_WATCHING_SECONDS / 2)
