"""What a container would print, how long it would run and how it would exit, judged from its spec.

No command is ever run. `sleep`, `echo`, `true`, `false` and `exit` are understood; all else is guessed.
"""

import math
import re
import shlex
from dataclasses import dataclass, field

from ...kube.objects import Json, annotations_of, controller_of, items
from ...kube.quantity import amount
from ...scheduling.requests import container_requests, is_sidecar
from .images import SHELLS, Image

ANNOTATION = "sim.schedlab.test/"
_JOB_SECONDS = 5
_IDLE_USAGE = {"cpu": 2, "memory": 12 * 2**20}
_DURATION = re.compile(r"(\d+(?:\.\d+)?)([smhd]?)")
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass
class Behaviour:
    seconds: float = 0
    exit_code: int = 0
    lines: list[tuple[float, str]] = field(default_factory=list)  # seconds after the start, and the text


def behaviour_of(pod: Json, container: Json, image: Image) -> Behaviour:
    is_init = container in items(pod, "spec", "initContainers")
    if is_init:
        unknown_work = math.inf if is_sidecar(container) else 0.0
    else:
        unknown_work = _JOB_SECONDS if controller_of(pod).get("kind") == "Job" else math.inf
    words = [*items(container, "command"), *items(container, "args")]
    if words:
        behaviour = _interpret(words, unknown_work)
    elif image.official_name in SHELLS and not container.get("stdin"):
        behaviour = Behaviour()
    else:
        behaviour = Behaviour(
            unknown_work, lines=[(0, f"Simulated container: {container['image']} is not really run.")]
        )
    notes = {} if is_init else annotations_of(pod)
    if seconds := notes.get(f"{ANNOTATION}run-seconds"):
        behaviour.seconds = _duration(seconds)
    if text := notes.get(f"{ANNOTATION}log"):
        behaviour.lines = [(0, line) for line in text.splitlines()]
    return behaviour


def _duration(text: str) -> float:
    found = _DURATION.fullmatch(text)
    return float(found[1]) * _UNITS[found[2]] if found else math.inf


def _steps(words: list[str]) -> list[tuple[str, list[str]]]:
    """Each simple command, with the operator before it."""
    if len(words) < 3 or not re.fullmatch(r"(.*/)?(ba|a|da|z)?sh", words[0]) or not re.fullmatch(r"-\w*c\w*", words[1]):
        return [(";", words)]
    lexer = shlex.shlex(words[2], posix=True, punctuation_chars=";&|\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    steps: list[tuple[str, list[str]]] = [(";", [])]
    for token in lexer:
        if token and not token.strip(";&|\n"):
            steps.append((token.strip(), []))
        else:
            steps[-1][1].append(token)
    return [step for step in steps if step[1]]


def _interpret(words: list[str], unknown_work: float) -> Behaviour:
    behaviour, loops = Behaviour(), False
    try:
        steps = _steps(words)
    except ValueError:
        return Behaviour(exit_code=2, lines=[(0, "sh: syntax error: unterminated quoted string")])
    for operator, command in steps:
        if (operator == "&&" and behaviour.exit_code) or (operator == "||" and not behaviour.exit_code):
            continue
        program, *arguments = command[1:] if command[0] in ("do", "exec") and command[1:] else command
        behaviour.exit_code = 0
        match program.rpartition("/")[2], arguments:
            case "sleep", [length]:
                behaviour.seconds += _duration(length)
            case "echo", _:
                if not any(argument.startswith(">") for argument in arguments):
                    behaviour.lines.append((behaviour.seconds, " ".join(arguments)))
            case "exit", _:
                behaviour.exit_code = int(arguments[0]) % 256 if arguments and arguments[0].isdecimal() else 0
                return behaviour
            case "false", _:
                behaviour.exit_code = 1
            case "while", ["true" | ":"]:
                loops = True
            case "tail", ["-f" | "-F", *_]:
                behaviour.seconds = math.inf
            case "true" | "date" | "done" | "env" | "hostname" | "mkdir" | "set" | "touch", _:
                pass
            case _:
                behaviour.seconds = max(behaviour.seconds, unknown_work)
    if loops:
        behaviour.seconds = math.inf
    return behaviour


def usage_of(pod: Json, container: Json) -> dict[str, int]:
    """An annotation's figure is for the whole pod. Without one, a container idles."""
    usage, requests = {}, container_requests(container)
    for resource, idle in _IDLE_USAGE.items():
        try:
            stated = amount(resource, annotations_of(pod)[f"{ANNOTATION}{resource}-usage"])
            usage[resource] = stated // len(pod["spec"]["containers"])
        except (KeyError, ValueError):
            usage[resource] = min(idle, requests[resource] or idle)
    return usage
