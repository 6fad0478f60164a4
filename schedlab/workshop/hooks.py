"""What a workshop adds to each start: the queue, the agent, and a note about the board."""

import math
import os
import subprocess
import sys
from contextlib import AbstractContextManager

from ..home import Home
from ..progress_messages import say
from ..session.hooks import Hooks
from ..session.spec import Spec
from ..session.state import SessionState
from ..views.text import code
from .idle import idle_seconds, idle_setting_mistake
from .membership import BOARD, membership_of, why_not_on_a_board
from .privacy import SHARED, is_private
from .start_queue import turn_to_start


class WorkshopHooks(Hooks):
    def around_staging(self) -> AbstractContextManager[None]:
        return turn_to_start()

    def needs_new_cluster(self, home: Home, spec: Spec) -> bool:
        """Events about the last lab can come minutes late, and a picture could show one before it is deleted.

        This holds without a board too, since the user may join one in that time.
        """
        return _last_lab_is_private(home) and not is_private(home, spec)

    def after_start(self, home: Home) -> None:
        if mistake := idle_setting_mistake():
            say(mistake)
        if membership_of(home) or idle_seconds() < math.inf:
            launch_agent(home)

    def notes_for_brief(self, home: Home) -> list[str]:
        if not (membership := membership_of(home)):
            reason = why_not_on_a_board(home)
            return [f"You are not on a board. {reason}"] if reason else []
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
    # It follows the saved membership. It may outlast a setting, and must not bring an old one back.
    environment = {name: value for name, value in os.environ.items() if name != BOARD}
    with (home.folder / "agent.log").open("ab") as log:
        # Through a shell, so that it is nobody's child, and outlives a kernel.
        subprocess.run(
            ["/bin/sh", "-c", '"$@" &', "sh", sys.executable, "-P", "-m", "schedlab", "agent"],
            cwd=home.folder,
            env=environment | {"SCHEDLAB_HOME": str(home.folder)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
