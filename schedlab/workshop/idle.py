"""Stops a lab that nobody is using, to free a shared server. The learner's next command starts it again."""

import math
import os
import time

from schedlab_clusters.errors import SchedlabError

from ..lab_shell import files
from ..session.session import Session
from ..session.state import session_lock
from ..session.stopping import closed

IDLE_MINUTES = "SCHEDLAB_IDLE_MINUTES"


def idle_seconds() -> float:
    """How long a cluster may go unused."""
    typed = os.environ.get(IDLE_MINUTES, "").strip()
    try:
        minutes = float(typed or 0)
    except ValueError:
        minutes = -1
    if not minutes >= 0:
        raise SchedlabError(f"{IDLE_MINUTES} is {typed!r}. Set it to a number such as 30, or to 0 for no limit.")
    return minutes * 60 or math.inf


def stop_if_idle(session: Session) -> None:
    """Stop only a lab with a journal, since nothing else could restore the work."""

    def is_idle() -> bool:
        last_use = max(path.stat().st_mtime for path in (session.home.last_use, session.work_dir.journal))
        return time.time() - last_use > idle_seconds()

    if session.is_graded and session.is_saved and is_idle():
        with session_lock(session.home):
            if session.is_current() and is_idle():
                with closed(session.home, session.cluster):
                    session.home.idle_marker.touch()
                    files.disconnect(session.home)
                    session.cluster.stop()
