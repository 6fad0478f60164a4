"""Shows slow work, such as the first download of Kubernetes, in a terminal or a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

_WIDTH = 30


def _stream() -> TextIO:
    # Notebooks colour standard error as a failure. On the command line, standard output may be for a program.
    return sys.stdout if "ipykernel" in sys.modules else sys.stderr


def say(line: str) -> None:
    print(line, file=_stream(), flush=True)


@contextmanager
def download_bar(what: str = "Kubernetes") -> Iterator[Callable[[int, int], None]]:
    stream, drawn = _stream(), -1

    def draw(done: int, total: int) -> None:
        nonlocal drawn
        filled = _WIDTH * done // max(total, 1)
        if filled != drawn:
            drawn, bar = filled, "#" * filled + "." * (_WIDTH - filled)
            stream.write(f"\rGetting {what}, once only [{bar}] {done / 1e6:.0f} of {total / 1e6:.0f} MB")
            stream.flush()

    try:
        yield draw
    finally:
        if drawn >= 0:
            stream.write("\n")
