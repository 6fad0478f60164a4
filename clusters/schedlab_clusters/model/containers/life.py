"""One run of a container, from its start to its end: its files and variables, and what runs in it."""

import errno
import math
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any, Literal, NamedTuple

from ...kube.file_paths import absolute
from ...kube.image import Image
from ...kube.objects import Json, dig, items
from ...layout import ImageProfile
from ...shell.calls import Call, NotSimulated, Place, Program, Request, Response, User
from ...shell.files import FOLDER, Entry, Tree
from ...shell.processes import Finished, Process, run_at_once
from ...shell.programs import COMMON
from ...shell.shell import FIRST_OUTPUT, refuse
from ...shell.view import Mount, View
from .guesses import Guess
from .image_files import files_of
from .logs import Log
from .mounts import volume_of
from .names import name_files
from .nginx import program as nginx
from .nginx.server import Nginx
from .nginx.start import log_files
from .program_names import may_last
from .programs import programs_of
from .sandbox import Sandbox
from .servers import Server

Signal = Literal["stop", "reload"]
_USER_NAMES = {0: "root", 101: "nginx", 65534: "nobody"}
_SOME_USER = 999


class Ending(NamedTuple):
    time: float = math.inf
    code: int = 0
    start_error: str = ""  # the runtime could not start its program at all


def security_setting(pod: Json, container: Json, name: str) -> object:
    own = dig(container, "securityContext", name)
    return dig(pod, "spec", "securityContext", name) if own is None else own


class Life(Place):
    def __init__(
        self,
        sandbox: Sandbox,
        spec: Json,
        image: Image,
        profile: ImageProfile | None,
        now: float,
    ) -> None:
        self.sandbox, self.spec, self.image, self.profile, self.started = sandbox, spec, image, profile, now
        self.image_files, self._image_tree = files_of(image)
        self.hostname, self.address, self.folder = sandbox.hostname, sandbox.address, spec.get("workingDir") or "/"
        self.is_busybox, self.may_have_any_program = self.image_files.is_busybox, not self.image_files.is_complete
        self.user = self._user()
        self.variables = sandbox.environment_of(spec)  # those that the kubelet set
        self._mounts = list(sandbox.mounts_of(spec, self.variables))
        self.log, self._last_words = Log(), Tree({"/file": Entry(mode=0o666)}.copy)
        self.on_guess: Callable[[Guess], None] = lambda guess: None
        self.words: list[str] = []  # of its first process
        self.process: Process | None = None
        self.planned = Ending()  # unless its process decides
        self.server: Server | None = None
        self.server_arguments: list[str] = []
        self.guesses: list[Guess] = []
        self.signals: list[Signal] = []  # that its first process was sent, and that no journal has yet
        self.memory = 0
        self.obeys_signals = False  # process 1 gets only those that it has a handler for. `sleep` and `sh` have none
        self.is_guessed = False  # whether it may listen on ports and write files that are not known
        self.awaits_input = False  # its command runs only once somebody attaches
        self.is_attached = False
        self.keeps_its_plan = False  # an annotation says for how long it runs
        self.last_answers: dict[tuple[tuple[str, ...], int], tuple[Any, ...]] = {}  # of its probes' commands

    def _user(self) -> User:
        pod, own = self.sandbox.pod, self.profile.user if self.profile else 0
        of_the_image = User(own, _USER_NAMES.get(own, "")) if isinstance(own, int) else User(_SOME_USER, own)
        number, group = (security_setting(pod, self.spec, name) for name in ("runAsUser", "runAsGroup"))
        user = User(number, _USER_NAMES.get(number, "")) if isinstance(number, int) else of_the_image
        context = dig(pod, "spec", "securityContext") or {}
        others = sorted({*items(context, "supplementalGroups"), *filter(None, [context.get("fsGroup")])})
        usual_group = user.number if user.name else 0
        return user._replace(group=group if isinstance(group, int) else usual_group, other_groups=tuple(others))

    @property
    def environment(self) -> Mapping[str, str]:  # type: ignore[override]
        home = "/" if self.user.number else "/root"
        return self.image_files.variables | {"HOSTNAME": self.hostname, "HOME": home} | self.variables

    @cached_property
    def view(self) -> View:  # type: ignore[override]
        is_locked = security_setting(self.sandbox.pod, self.spec, "readOnlyRootFilesystem")
        # The image's folders belong to its own user, if it has one.
        is_stranger = self.user.number and (not self.profile or self.user.number != self.profile.user)
        refusal = errno.EROFS if is_locked else errno.EACCES if is_stranger else 0
        own = [Mount("/", Tree(self._own_files, self._image_tree, is_root=True), refusal), Mount("/dev/shm", Tree())]
        own.append(Mount(self._last_words_path, self._last_words, part="file"))
        if refusal == errno.EACCES:
            own.append(Mount("/tmp", Tree()))
        return View([*own, *self._mounts], self.image_files.aliases)

    def _own_files(self) -> dict[str, Entry]:
        folder = {} if self._image_tree.files.kind_of(absolute(self.folder)) else {absolute(self.folder): FOLDER}
        return {**folder, **name_files(self.sandbox.pod, self.hostname, self.address)}

    @property
    def _last_words_path(self) -> str:
        return str(self.spec.get("terminationMessagePath") or "/dev/termination-log")

    @property
    def secret_folders(self) -> list[str]:
        mounts = items(self.spec, "volumeMounts")
        secret = (each for each in mounts if volume_of(self.sandbox.pod, each).keys() & {"secret", "projected"})
        return [self.view.real_path(each["mountPath"]) for each in secret]

    @cached_property
    def programs(self) -> Mapping[str, Program]:  # type: ignore[override]
        has = self.image_files.programs
        common = {name: program for name, program in COMMON.items() if name in has or self.may_have_any_program}
        return common | {name: partial(program, self) for name, program in programs_of(self).items()}

    @property
    def unsimulated(self) -> frozenset[str]:  # type: ignore[override]
        return self.image_files.unsimulated - {"ash", "dash"}

    @property
    def absent(self) -> frozenset[str]:  # type: ignore[override]
        return self.image_files.absent

    def owner_of(self, path: str) -> str:
        return (self.user.name or str(self.user.number)) if path.startswith("/proc/") else "root"

    def start_error(self, program: str) -> str:
        """Why the runtime could not start that program, if it could not."""
        is_known = not self.may_have_any_program or self.view.mount_of(absolute(program, self.folder)).path != "/"
        if "/" not in program:
            paths = (f"{folder}/{program}" for folder in reversed(self.environment["PATH"].split(":")))
            is_missing = " " in program or (is_known and not any(self.view.kind_of(path) == "file" for path in paths))
            return f'exec: "{program}": executable file not found in $PATH' if is_missing else ""
        if not self.view.kind_of(path := absolute(program, self.folder)):
            return f'exec: "{program}": stat {program}: no such file or directory' if is_known or " " in program else ""
        found = self.view.stat(path)
        return "" if found.kind == "file" and found.mode & 0o111 else f'exec: "{program}": permission denied'

    @property
    def is_by_hand(self) -> bool:
        """As with `kubectl run -i` and `debug -i`. Somebody waits for its answer, so none is made up."""
        spec = self.sandbox.pod["spec"]
        is_once = self.spec.get("stdinOnce") or spec.get("restartPolicy") == "Never"
        return bool(self.spec.get("stdin") and (is_once or self.spec in items(spec, "ephemeralContainers")))

    def start(self, words: list[str], unknown_work: float, *, is_logged: bool = True, is_lazy: bool = False) -> Process:
        """A program that is not simulated is assumed to succeed after `unknown_work` seconds, if it may last."""

        async def assume(call: Call, unknown: NotSimulated) -> int:
            seconds = unknown_work if unknown.may_last and may_last(call.name) else 0
            outcome = "keep running" if seconds == math.inf else "succeed"
            self.guess(Guess(f"{unknown} is not simulated. It is assumed to {outcome}.", unknown.cause or call.name))
            if seconds:
                self.is_guessed = self.obeys_signals = True
                await call.shell.sleep(seconds)
            return 0

        is_logged |= any(FIRST_OUTPUT in word for word in words)
        write = self.log.write if is_logged else lambda time, data: None
        process = Process(
            self.sandbox.timeline,
            self,
            words,
            write,
            refuse if self.is_by_hand else assume,
            self.started,
            is_lazy=is_lazy,
        )
        self.sandbox.changes += 1
        self.sandbox.timeline.start(process)
        return process

    def run_at_once(
        self, words: list[str], now: float, seconds: float, *, catches_up: bool = True
    ) -> tuple[Finished, list[Guess]]:
        """For a probe or a hook. Returns also what had to be assumed."""
        guesses = []

        async def assume(call: Call, unknown: NotSimulated) -> int:
            guesses.append(Guess(f"{unknown} is not simulated.", unknown.cause or call.name))
            return 0

        if catches_up:
            self.sandbox.timeline.run_until(now)
        finished = run_at_once(self, words, now, seconds, assume)
        if finished.outcome.limit:
            guesses.append(Guess(f"It was stopped at a limit: {finished.outcome.limit}.", words[-1]))
        return finished, guesses

    def say(self, line: str, time: float | None = None) -> None:
        self.log.write(max(self.started, self.sandbox.timeline.now) if time is None else time, f"{line}\n".encode())

    def guess(self, guess: Guess) -> None:
        if guess not in self.guesses:
            self.guesses.append(guess)
            if guess.is_said:
                self.say(f"schedlab: {guess.text}")
                self.on_guess(guess)

    def receive(self, signal: Signal, now: float) -> None:
        self.signals.append(signal)
        self.sandbox.changes += 1
        if signal == "reload" and isinstance(self.server, Nginx):
            nginx.reload(self)
        elif signal == "stop" and self.obeys_signals:
            self.planned = min(self.planned, Ending(now))
        elif signal == "stop":
            self.server = None

    def end(self, now: float) -> None:
        if self.process:
            self.process.end_at(now)
        self.sandbox.lives.pop(self.spec["name"], None)
        self.sandbox.changes += 1

    def last_words(self) -> str:
        """What it wrote to its file for that."""
        has_file = self._last_words.is_built and self._last_words.files.kind_of("/file") == "file"
        return self._last_words.files.read("/file")[-4096:].decode(errors="replace") if has_file else ""

    def listener(self, port: int, now: float, *, from_outside: bool) -> "Life":
        """The container of the pod that has that port. Raises ConnectionRefusedError or NotSimulated."""
        for life in self.sandbox.lives.values():
            ports = life.server.ports(now - life.started) if life.server else {}
            if port in ports and not (from_outside and ports[port]):
                return life
        if unknown := next((life for life in self.sandbox.lives.values() if life.is_guessed), None):
            cause = unknown.guesses[0].cause if unknown.guesses else ""
            raise NotSimulated(f"Whether {unknown.spec['name']} listens on port {port}", cause=cause)
        raise ConnectionRefusedError

    def answer(self, request: Request) -> Response:
        now = max(self.started, self.sandbox.timeline.now)
        return self.listener(request.port, now, from_outside=False).serve(request, "127.0.0.1", now)

    def serve(self, request: Request, client: str, now: float) -> Response:
        """Without a client's address it is only a question, and is not logged."""
        assert self.server
        response = self.server.answer(request)
        if client and isinstance(self.server, Nginx):
            stamp = datetime.fromtimestamp(now, UTC).strftime("%d/%b/%Y:%T +0000")
            size = 0 if request.method == "HEAD" else len(response.body)
            line = f'{client} - - [{stamp}] "{request.method} {request.path} HTTP/1.1" {response.status} {size}'
            self._log_access(self.server, f'{line} "-" "{request.agent}"', now)
        return response

    def _log_access(self, server: Nginx, line: str, now: float) -> None:
        if not (path := next(log_files(server.main, self.view, "access_log"), None)):
            self.say(line, now)
            return
        try:
            tree, inside = self.view.locate(path)
            tree.files.apply({inside: Entry(tree.files.read(inside) + f"{line}\n".encode())})
        except OSError as error:
            self.say(f'nginx: [alert] write() to "{path}" failed ({error.errno}: {error.strerror})', now)

    def processes(self) -> list[tuple[int, str]]:
        is_shared = self.sandbox.pod["spec"].get("shareProcessNamespace")
        target = self.sandbox.lives.get(self.spec.get("targetContainerName", ""))
        lives = list(self.sandbox.lives.values()) if is_shared else [*filter(None, [target]), self]
        commands = [*(["/pause"] if is_shared else []), *(" ".join(life.words).replace("\n", " ") for life in lives)]
        return [(1 + 6 * number, command) for number, command in enumerate(commands)]

    def ports(self) -> list[tuple[str, int, str]]:
        now = self.sandbox.timeline.now
        return [
            ("127.0.0.1" if is_local else "0.0.0.0", port, life.server.program)
            for life in self.sandbox.lives.values()
            if life.server
            for port, is_local in life.server.ports(now - life.started).items()
        ]
