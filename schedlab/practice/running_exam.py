"""An exam's clock runs on while the learner starts something else, so they are reminded of it."""

import logging
import time
from functools import cache
from typing import TYPE_CHECKING

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.spec import TaskSpec
from ..session.state import SessionState
from ..workshop.hooks import WorkshopHooks

if TYPE_CHECKING:
    from ..exam.state import Exam


def running_exam(home: Home) -> "Exam | None":
    """Its time may be up. A damaged one must not keep the learner from other work."""
    if not home.exams.exists():
        return None
    # It is slow to import.
    from ..exam.state import Exam

    try:
        exam = Exam.latest(home)
    except SchedlabError as error:
        _warn_once(str(error))
        return None
    return exam if exam and not exam.is_over else None


@cache
def _warn_once(message: str) -> None:
    """The panel asks at every drawing."""
    logging.getLogger(__name__).warning("%s", message)


class ReminderHooks(WorkshopHooks):
    """A terminal has no panel, so there the brief is the reminder."""

    def notes_for_brief(self, home: Home) -> list[str]:
        notes, state = super().notes_for_brief(home), SessionState.of(home)
        if not (exam := running_exam(home)) or (state and isinstance(state.spec, TaskSpec)):
            return notes
        if not exam.seconds_left:
            return [*notes, "**Your exam's time is up.** For your result: `schedlab exam finish`"]
        end = time.strftime("%H:%M on %Y-%m-%d", time.localtime(exam.ends))
        return [*notes, f"**Your exam's clock keeps running,** until {end}. To go back to it: `schedlab exam`"]
