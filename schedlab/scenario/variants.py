"""The same lab under other names: a seed swaps whole words in all of its files."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, Field

_LETTER = "[A-Za-z0-9_-]"
_TAG_LETTERS = "bcdfghjklmnpqrstvwxz2456789"
_WORD = re.compile(f"{_LETTER}+")
# kubectl prints an object of the lab as KIND.GROUP.k8s.io/NAME, so that domain is left out.
_PUBLIC_NAME = re.compile(rf"((?<![\w.-])[a-z0-9.-]+(?<!\.k8s)\.(?:com|io|org|net|dev|sh|ai)/{_LETTER}*[A-Za-z0-9])")


def _keeps_words_apart(table: dict[str, list[str]]) -> dict[str, list[str]]:
    uses = Counter(word for original, others in table.items() for word in {original, *others})
    if shared := [word for word, count in uses.items() if count > 1]:
        raise ValueError(f"{shared[0]} is in two rows, so two things could get one name: keep it in one")
    return table


Word = Annotated[str, Field(pattern=f"^{_LETTER}+$", max_length=63)]
Replacement = Annotated[str, Field(pattern=f"^{_LETTER}+#?$", max_length=60)]
Table = Annotated[dict[Word, Annotated[list[Replacement], Field(min_length=1)]], AfterValidator(_keeps_words_apart)]


@dataclass(frozen=True)
class Variant:
    swaps: dict[str, str]
    member: int = 0  # of a pool
    kept: frozenset[str] = frozenset()  # whole names, such as nvidia.com/gpu, inside which no word is swapped

    @classmethod
    def pick(cls, table: dict[str, list[str]], seed: int) -> "Variant":
        """Pick by a hash, because a seed must mean the same lab on every Python and machine."""
        if seed == 0:
            return cls({})
        digests = {word: hashlib.sha256(f"{seed}/{word}".encode()).digest() for word in table}
        picks = {word: others[int.from_bytes(digests[word]) % len(others)] for word, others in table.items()}
        # A few choices would give many in a class the same lab. The tag makes that a chance in half a million.
        chance = hashlib.sha256(f"{seed}".encode()).digest()[:4]
        tag = "".join(_TAG_LETTERS[byte % len(_TAG_LETTERS)] for byte in chance)
        return cls({word: pick.replace("#", tag) for word, pick in picks.items()})

    def text(self, text: str) -> str:
        return self._swap(text, lambda word: self.swaps.get(word[0], word[0])) if self.swaps else text

    def _swap(self, text: str, swapped: Callable[[re.Match[str]], str]) -> str:
        if not self.kept:
            return _WORD.sub(swapped, text)
        # In a JSONPath, a name's dots have a backslash before them.
        names = "|".join(re.escape(name).replace(r"\.", r"\\*\.") for name in self.kept)
        parts = re.split(f"((?<!{_LETTER})(?:{names})(?!{_LETTER}))", text)
        return "".join(part if n % 2 else _WORD.sub(swapped, part) for n, part in enumerate(parts))

    def commands(self, text: str) -> str:
        """kubectl removes a label or a taint by its key with a hyphen after it, so that is swapped too."""

        def swapped(word: re.Match[str]) -> str:
            key = word[0].removesuffix("-")
            return self.swaps.get(word[0]) or self.swaps.get(key, key) + word[0][len(key) :]

        return self._swap(text, swapped)

    def prose(self, text: str, staged: str) -> str:
        """A name under a public domain, such as nvidia.com/gpu, is kept unless it is in the staged text too."""
        parts = _PUBLIC_NAME.split(text)
        return "".join(part if n % 2 and part not in staged else self.commands(part) for n, part in enumerate(parts))

    def data(self, value: Any, swap: Callable[[str], str] | None = None) -> Any:
        """Return a copy with the words swapped. Unlike YAML aliases, no two parts of it are the same object."""
        if isinstance(value, dict):
            return {self.data(key): self.data(child, swap) for key, child in value.items()}
        if isinstance(value, list):
            return [self.data(child, swap) for child in value]
        return (swap or self.text)(value) if isinstance(value, str) else value
