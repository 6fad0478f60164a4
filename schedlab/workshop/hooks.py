"""Starts a home's attendant, if there is anything for one to do."""

import math
import os
import subprocess
import sys

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from .membership import membership_of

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


def call(home: Home) -> None:
    """A second attendant would wait a moment for the first to end, and then give up."""
    if os.environ.get("NBGRADER_EXECUTION") or (idle_seconds() == math.inf and not membership_of(home)):
        return
    with (home.folder / "attendant.log").open("ab") as log:
        # By way of a shell, so that it is nobody's child, and outlives a kernel.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", sys.executable, "-P", "-m", "schedlab.workshop.agent"],
            cwd=home.folder,
            env=os.environ | {"SCHEDLAB_HOME": str(home.folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
