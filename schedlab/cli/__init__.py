"""The `schedlab` command. Each command imports what it needs, so that `--help` and `list` are instant."""

import io
import logging
import signal
import sys

from schedlab_clusters.errors import SchedlabError

from ..home import message_for

_COULD_NOT, _INTERRUPTED = 2, 130


def main() -> None:
    # So that being terminated, or losing the terminal, cleans up as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Here, so that a Ctrl-C during the imports is caught too. Importing a module registers its commands.
        from . import assignments, drills, exams, grading, learning, shared, teaching, workshops  # noqa: F401

        shared.app(prog_name="schedlab")
    except (SchedlabError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(_COULD_NOT)
    except Exception as error:
        # Python's own exit status would be 1, which means "not yet".
        logging.getLogger(__name__).exception("schedlab %s", " ".join(sys.argv[1:2]))
        print(message_for(error), file=sys.stderr)
        sys.exit(_COULD_NOT)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
