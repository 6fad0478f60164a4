"""What a workshop adds to each start: the queue, the agent, and a note about the board."""

import math
import os
import subprocess
import sys
from contextlib import AbstractContextManager

from ..home import Home
from ..session.hooks import Hooks
from ..session.spec import Spec
from ..session.state import SessionState
from ..views.text import code
from .idle import idle_seconds
from .membership import membership_of
from .privacy import SHARED, is_private
from .start_queue import turn_to_start


class WorkshopHooks(Hooks):
    def require_valid_settings(self) -> None:
        idle_seconds()

    def around_staging(self) -> AbstractContextManager[None]:
        return turn_to_start()

    def needs_new_cluster(self, home: Home, spec: Spec) -> bool:
        """Events about the last lab can come minutes late, and a picture could show one before it is deleted.

        This holds without a board too, since the user may join one in that time.
        """
        return _last_lab_is_private(home) and not is_private(home, spec)

    def after_start(self, home: Home) -> None:
        if idle_seconds() < math.inf or membership_of(home):
            launch_agent(home)

    def notes_for_brief(self, home: Home) -> list[str]:
        if not (membership := membership_of(home)):
            return []
        board = f"The instructor's board at {code(membership.board)}"
        if _last_lab_is_private(home):
            shared = f"{board} gets nothing of this cluster, since its names may be those of a real one."
        else:
            shared = f"{board} gets {SHARED}. `schedlab leave` ends that."
        if membership.problem:
            return [shared, f"It did not confirm your last report. {membership.problem}"]
        return [shared]


def _last_lab_is_private(home: Home) -> bool:
    state = SessionState.of(home)
    return state is not None and is_private(home, state.spec)


def launch_agent(home: Home) -> None:
    """A second agent waits a moment for the first to end, and then gives up."""
    if os.environ.get("NBGRADER_EXECUTION"):
        return
    with (home.folder / "agent.log").open("ab") as log:
        # Through a shell, so that it is nobody's child, and outlives a kernel.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", sys.executable, "-P", "-m", "schedlab", "agent"],
            cwd=home.folder,
            env=os.environ | {"SCHEDLAB_HOME": str(home.folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
