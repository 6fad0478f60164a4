"""Formats counts and lists for use in a sentence."""

from collections.abc import Iterable

_LONGEST_LIST = 4


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(names: Iterable[str]) -> str:
    shown = sorted(set(names))
    if len(shown) > _LONGEST_LIST:
        shown = [*shown[: _LONGEST_LIST - 1], f"{len(shown) - _LONGEST_LIST + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
