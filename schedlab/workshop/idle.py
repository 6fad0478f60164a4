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


def _minutes() -> float | None:
    """None if the setting is wrong."""
    try:
        minutes = float(os.environ.get(IDLE_MINUTES, "").strip() or 0)
    except ValueError:
        return None
    return minutes if minutes >= 0 else None


def idle_seconds() -> float:
    """How long a cluster may go unused."""
    return 60 * (_minutes() or math.inf)


def idle_setting_mistake() -> str:
    if _minutes() is not None:
        return ""
    advice = "Set it to a number such as 30, or to 0 for no limit."
    return f"{IDLE_MINUTES} is {os.environ[IDLE_MINUTES]!r}, so an idle lab is not stopped. {advice}"


def stop_if_idle(session: Session) -> None:
    """Stop only a cluster that confirms that its journal is written, since nothing else could restore the work."""

    def is_idle() -> bool:
        last_use = max(path.stat().st_mtime for path in (session.home.last_use, session.work_dir.journal))
        return time.time() - last_use > idle_seconds()

    if idle_seconds() == math.inf or not is_idle():
        return
    with session_lock(session.home):
        if session.is_current() and is_idle():
            with closed(session.home, session.cluster) as is_confirmed:
                if not is_confirmed:
                    raise SchedlabError("The idle lab is left running, since it did not confirm that it is saved.")
                session.home.idle_marker.touch()
                files.disconnect(session.home)
                session.cluster.stop()
