"""Reads what a node's programs read: YAML files and command lines. Both are untrusted."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import yaml

_BOOLEANS = ("1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False")
DURATION = re.compile(r"0|(\d+(\.\d+)?(ns|us|ms|s|m|h))+")


class StartError(Exception):
    """A program would exit, and this is what it would say."""


@lru_cache(maxsize=128)
def _as_json(text: str) -> str:
    # Aliases could make a small file into a huge object.
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
        raise ValueError("the simulator reads no YAML aliases")
    return json.dumps(next(filter(None, yaml.safe_load_all(text)), None), default=str, skipkeys=True)


def first_document(text: str) -> Any:
    """Raises ValueError, with one line that says what is wrong."""
    try:
        return json.loads(_as_json(text))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ValueError(f"yaml: line {line}: {', '.join(filter(None, [error.context, error.problem]))}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"yaml: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise ValueError("yaml: it is nested too deeply") from None


def parse_flags(words: Sequence[str], types: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Returns the flags and the other arguments. `types` has each flag's type, as `--help` names it."""
    flags, arguments, rest = {}, [], list(words)
    while rest:
        word = re.sub(r"^-v=?(?=\d)|^-v$", lambda short: "--v=" if short[0] != short.string else "--v", rest.pop(0))
        if not word.startswith("-") or word == "-":
            arguments.append(word)
            continue
        if not word.startswith("--"):
            raise StartError(f"unknown shorthand flag: '{word[1]}' in {word}")
        typed, has_value, value = word[2:].partition("=")
        if (name := typed.replace("_", "-")) not in types:
            raise StartError(f"unknown flag: --{typed}")
        if not has_value and types[name] != "bool" and not rest:
            raise StartError(f"flag needs an argument: --{name}")
        flags[name] = value if has_value else "true" if types[name] == "bool" else rest.pop(0)
        if problem := _value_problem(flags[name], types[name]):
            raise StartError(f'invalid argument "{flags[name]}" for "--{name}" flag: {problem}')
    return flags, arguments


def _value_problem(value: str, kind: str) -> str:
    if kind == "bool" and value not in _BOOLEANS:
        return f'strconv.ParseBool: parsing "{value}": invalid syntax'
    if kind in ("int", "int32", "int64", "Level") and not re.fullmatch(r"-?[0-9]{1,9}", value):
        return f'strconv.ParseInt: parsing "{value}": invalid syntax'
    return f'time: invalid duration "{value}"' if kind == "duration" and not DURATION.fullmatch(value) else ""


def is_true(value: str) -> bool:
    return value in _BOOLEANS[:6]


def command_failed(error: object) -> str:
    """The last line of a Kubernetes program that gives up, without its time."""
    return f'run.go:72] "command failed" err={json.dumps(str(error), ensure_ascii=False)}'
