"""Shows the first download of Kubernetes, in a terminal or a notebook. Shows nothing if there is none."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_WIDTH = 30


@contextmanager
def download_bar() -> Iterator[Callable[[int, int], None]]:
    # Notebooks colour standard error as a failure. On the command line, standard output may be for a program.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    drawn = -1

    def draw(done: int, total: int) -> None:
        nonlocal drawn
        filled = _WIDTH * done // max(total, 1)
        if filled != drawn:
            drawn, bar = filled, "#" * filled + "." * (_WIDTH - filled)
            stream.write(f"\rGetting Kubernetes, once only [{bar}] {done / 1e6:.0f} of {total / 1e6:.0f} MB")
            stream.flush()

    try:
        yield draw
    finally:
        if drawn >= 0:
            stream.write("\n")
