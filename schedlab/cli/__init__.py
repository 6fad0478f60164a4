"""The `schedlab` command. Each command imports what it needs, so that `--help` and `list` are instant."""

import io
import signal
import sys

from schedlab_clusters.errors import SchedlabError

from . import exams, learning, teaching, workshops
from .shared import COULD_NOT, app

__all__ = ["exams", "learning", "main", "teaching", "workshops"]


def main() -> None:
    # So that being terminated, or losing the terminal, cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="schedlab")
    except (SchedlabError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(COULD_NOT)
