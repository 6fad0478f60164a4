"""What a container's command would do. It is never run: a few programs are understood, and all else is guessed."""

import difflib
import math
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

_DURATION = re.compile(r"(\d+(?:\.\d+)?)([smhd]?)")
_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SHELL = re.compile(r"(.*/)?(ba|a|da|z)?sh")
_QUICK = ("true", ":", "date", "done", "env", "hostname", "mkdir", "set")
# A word that is nearly one of these is a slip, unless it is a program itself.
_OFTEN_MISSPELT = ("sleep", "echo", "nginx", "stress", "false", "redis-server")
_LOOKALIKES = {"usleep", "stress-ng", "strings", "nginx-debug", "else", "redis-sentinel", "less"}
_STRESS_BYTES = 256 * 2**20


@dataclass
class Effect:
    seconds: float = 0
    exit_code: int = 0
    lines: list[tuple[float, str]] = field(default_factory=list)  # seconds after the start, and the text
    files: list[tuple[float, str, bool]] = field(default_factory=list)  # when a path came to exist, or ceased to
    memory: int = 0
    unknown: list[str] = field(default_factory=list)  # the programs whose work was guessed
    runs_the_image: bool = False  # whether it starts the image's own program


def duration(text: str) -> float:
    found = _DURATION.fullmatch(text)
    return float(found[1]) * _UNITS[found[2]] if found else math.inf


def is_misspelt(program: str) -> bool:
    """Only for an image whose programs are the usual ones."""
    name = re.sub(r"^(/usr)?/s?bin/", "", program)
    may_be_real = name in _OFTEN_MISSPELT or name in _LOOKALIKES or not re.fullmatch(r"[a-z-]+", name)
    return not may_be_real and bool(difflib.get_close_matches(name, _OFTEN_MISSPELT, cutoff=0.75))


def is_script(words: list[str]) -> bool:
    return len(words) >= 3 and bool(_SHELL.fullmatch(words[0]) and re.fullmatch(r"-\w*c\w*", words[1]))


def simple_commands(words: list[str]) -> list[tuple[str, list[str]]]:
    """Each with the operator before it. Raises ValueError for an open quote."""
    if not is_script(words):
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


def without_shell(words: list[str]) -> list[str]:
    """The one command that a shell is told to run. Any other words are returned as they are."""
    try:
        ((_, inner),) = simple_commands(words)
    except ValueError:
        return words
    return inner[1:] if is_script(words) and inner[0] == "exec" else inner


def interpret(words: list[str], unknown_work: float, own_program: str, is_missing: Callable[[str], bool]) -> Effect:
    effect, loops = Effect(), False
    try:
        steps = simple_commands(words)
    except ValueError:
        return Effect(exit_code=2, lines=[(0, "sh: syntax error: unterminated quoted string")])
    for operator, command in steps:
        if (operator == "&&" and effect.exit_code) or (operator == "||" and not effect.exit_code):
            continue
        program, *arguments = command[1:] if command[0] in ("do", "exec") and command[1:] else command
        effect.exit_code, paths = 0, [argument for argument in arguments if argument.startswith("/")]
        match program.rpartition("/")[2], arguments:
            case "sleep", [length]:
                effect.seconds += duration(length)
            case "echo", _:
                if not any(argument.startswith(">") for argument in arguments):
                    effect.lines.append((effect.seconds, " ".join(arguments)))
                else:
                    effect.files.append((effect.seconds, arguments[-1].lstrip(">"), True))
            case "exit", _:
                effect.exit_code = int(arguments[0]) % 256 if arguments and arguments[0].isdecimal() else 0
                return effect
            case "false", _:
                effect.exit_code = 1
            case "while", ["true" | ":"]:
                loops = True
            case "tail", ["-f" | "-F", *_]:
                effect.seconds = math.inf
            case ("touch" | "rm") as name, _:
                effect.files += [(effect.seconds, path, name == "touch") for path in paths]
            case "stress", _:
                effect.memory = max(effect.memory, _stress_bytes(arguments))
                effect.seconds += duration(_option(arguments, "--timeout", "-t") or "forever")
            case name, _ if name in _QUICK:
                pass
            case name, _ if name and name == own_program:
                effect.runs_the_image, effect.seconds = True, math.inf
                # Options may move its ports, or stand in for what it needs. nginx's usual one only keeps it in front.
                if arguments not in ([], ["-g", "daemon off;"]):
                    effect.unknown.append(program)
            case _ if is_missing(program):
                effect.exit_code = 127
                effect.lines.append((effect.seconds, f"sh: {program}: not found"))
            case _:
                effect.seconds = max(effect.seconds, unknown_work)
                effect.unknown.append(program)
    if loops:
        effect.seconds = math.inf
    return effect


def _option(arguments: list[str], *names: str) -> str:
    words = [part for argument in arguments for part in argument.split("=", 1)]
    return next((value for name, value in pairwise(words) if name in names), "")


def _stress_bytes(arguments: list[str]) -> int:
    workers = _option(arguments, "--vm", "-m")
    size = re.fullmatch(r"(\d{1,12})([BKMG]?)", _option(arguments, "--vm-bytes").upper())
    each: int = int(size[1]) * 1024 ** "BKMG".index(size[2] or "B") if size else _STRESS_BYTES
    return each * (int(workers[:6]) if workers.isdecimal() else 0)
