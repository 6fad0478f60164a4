"""Reads what a node's programs read: YAML files and command lines. Both are untrusted."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ...kube.yaml_reader import Rules, YamlError, YamlSyntaxError, read_yaml

_RULES = Rules(max_aliases=0)
_BOOLEANS = ("1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False")
DURATION = re.compile(r"0|(\d+(\.\d+)?(ns|us|ms|s|m|h))+")


class StartError(Exception):
    """A program would exit, and this is what it would say."""


@lru_cache(maxsize=128)
def _as_json(text: str) -> str:
    return json.dumps(next(filter(None, read_yaml(text, _RULES)), None))


def first_document(text: str) -> Any:
    """Raises ValueError, with one line that says what is wrong."""
    try:
        return json.loads(_as_json(text))
    except YamlSyntaxError as error:
        raise ValueError(f"yaml: line {error.line}: {', '.join(filter(None, [error.context, str(error)]))}") from None
    except YamlError as error:
        raise ValueError(f"yaml: line {error.line}: {error}") from None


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
        if not has_value:
            if types[name] != "bool" and not rest:
                raise StartError(f"flag needs an argument: --{name}")
            value = "true" if types[name] == "bool" else rest.pop(0)
        flags[name] = value
        if problem := _value_problem(value, types[name]):
            raise StartError(f'invalid argument "{value}" for "--{name}" flag: {problem}')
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
