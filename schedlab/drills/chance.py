"""Random choices that follow from a key. Python's own generator may change between versions, and a hash does not."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def lot(*key: object) -> int:
    return int.from_bytes(hashlib.sha256("/".join(map(str, key)).encode()).digest()[:8])


class Chance:
    def __init__(self, *key: object) -> None:
        self._key, self._draws = "/".join(map(str, key)), 0

    def between(self, low: int, high: int) -> int:
        self._draws += 1
        return low + lot(self._key, self._draws) % (high - low + 1)

    def percent(self, likelihood: int) -> bool:
        return self.between(1, 100) <= likelihood

    def pick(self, choices: Sequence[Item]) -> Item:
        return choices[self.between(0, len(choices) - 1)]

    def shuffled(self, choices: Iterable[Item]) -> list[Item]:
        return sorted(choices, key=lambda _: self.between(0, 2**32))
