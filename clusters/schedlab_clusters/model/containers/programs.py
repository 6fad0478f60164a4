"""The programs that only some images have, or that act on the container itself."""

import math
import re
from collections.abc import Awaitable, Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from ...kube.objects import items
from ...kube.quantity import amount
from ...layout import Requirement
from ...shell.calls import Call, Failure, NotSimulated
from ...shell.processes import Process
from ...shell.programs.timing import duration
from .guesses import Guess
from .known_images import CLIENTS, PROFILES
from .mounts import mount_of
from .nginx.program import nginx
from .servers import DescribedServer

if TYPE_CHECKING:
    from .life import Life

_STRESS_BYTES = 256 * 2**20
_SIGNALS = {"HUP": "reload", "1": "reload", "TERM": "stop", "15": "stop", "QUIT": "stop", "3": "stop", "INT": "stop"}


def programs_of(life: "Life") -> dict[str, Callable[["Life", Call], Awaitable[int | None]]]:
    own = life.profile.program if life.profile else ""
    found: dict[str, Callable[[Life, Call], Awaitable[int | None]]] = {"kill": _kill}
    if "stress" in life.image_files.programs or life.may_have_any_program:
        found["stress"] = _stress
    if own:
        found[own] = nginx if runs_nginx(life) else _own_program
    if life.profile in PROFILES and own in CLIENTS:
        found[CLIENTS[own].program] = _client
    return found


def runs_nginx(life: "Life") -> bool:
    """A lab may describe the image in its own way."""
    return life.profile in PROFILES and life.profile is not None and life.profile.program == "nginx"


def start_described(life: "Life", arguments: list[str], now: float) -> Requirement | None:
    """Start the program that the image's profile describes. Returns what it lacks, if it exits for that."""
    profile = life.profile
    assert profile
    life.say(f"Simulated container: {life.spec['image']} is not really run.", now)
    if arguments:
        # Options may move its ports, or stand in for what it needs.
        life.is_guessed = True
        text = f"The options of {profile.program or profile.name} are not simulated. They are assumed to be right."
        life.guess(Guess(text, arguments[0], is_said=not is_invented(life)))
    elif unmet := next((need for need in profile.needs if not _has(life, need)), None):
        life.say(unmet.log, now)
        return unmet
    life.server, life.obeys_signals = DescribedServer(profile, now - life.started), True
    life.memory = max(life.memory, amount("memory", profile.memory or 0))
    for line in profile.log:
        life.say(line, now + profile.start_seconds)
    return None


def is_invented(life: "Life") -> bool:
    return life.image.registry.partition(":")[0].endswith(".test")


def _has(life: "Life", need: Requirement) -> bool:
    if need.file:
        return mount_of(life.spec, need.file) is not None
    # A journal that was handed in has the keys of its Secrets, but no values.
    empty = {entry["name"] for entry in items(life.spec, "env") if not entry.get("value") and "valueFrom" not in entry}
    return bool((life.variables.keys() - empty) & set(need.env))


async def _own_program(life: "Life", call: Call) -> int:
    if life.server:
        raise NotSimulated(f"A second {call.name}")
    if unmet := start_described(life, call.arguments, call.shell.clock.now()):
        return unmet.exit_code
    await call.shell.sleep(math.inf)
    return 0


async def _client(life: "Life", call: Call) -> int:
    """Only its question whether the server is up."""
    assert life.profile
    client = CLIENTS[life.profile.program]
    if not re.fullmatch(client.arguments, " ".join(call.arguments), re.IGNORECASE):
        raise NotSimulated(f"This use of {call.name}")
    try:
        life.listener(life.profile.ports[0], call.shell.clock.now(), from_outside=False)
    except ConnectionRefusedError:
        raise Failure("no response") from None
    await call.print(client.answer)
    return 0


def stress_of(arguments: list[str]) -> tuple[int, float]:
    """The memory that it takes, and for how long."""
    words = [part for argument in arguments for part in argument.split("=", 1)]

    def option(*names: str) -> str:
        return next((value for name, value in pairwise(words) if name in names), "")

    size, workers = re.fullmatch(r"(\d{1,12})([BKMG]?)", option("--vm-bytes").upper()), option("--vm", "-m")
    each: int = int(size[1]) * 1024 ** "BKMG".index(size[2] or "B") if size else _STRESS_BYTES
    return each * (int(workers[:6]) if workers.isdecimal() else 0), duration(option("--timeout", "-t")) or math.inf


async def _stress(life: "Life", call: Call) -> None:
    if not isinstance(call.shell.clock, Process):
        raise NotSimulated("`stress` outside a container's own command")
    life.memory, seconds = stress_of(call.arguments)
    await call.shell.sleep(seconds)
    life.memory = 0


async def _kill(life: "Life", call: Call) -> None:
    *options, target = call.arguments or [""]
    name = "".join(options[-1:]).lstrip("-").removeprefix("SIG") or "TERM"
    if target != "1" or life.processes()[0][1] != " ".join(life.words).replace("\n", " "):
        raise NotSimulated("A signal to another process than the container's first")
    # The kernel drops any signal for which process 1 has no handler, even KILL.
    if (signal := _SIGNALS.get(name)) and life.obeys_signals:
        life.receive("reload" if signal == "reload" else "stop", call.shell.clock.now())
