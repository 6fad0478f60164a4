"""Follows a home's lab, and publishes the whole state of its panel at each change."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json

from ..exam.runner import ExamRunner
from ..exam.session import TaskSession
from ..exam.state import Exam
from ..home import Home, message_for
from ..practice.running_exam import running_exam
from ..session.session import Session
from ..session.spec import TaskSpec
from ..session.state import SessionState, is_locked
from ..session_factory import HOOKS, latest_session
from ..views.html import render
from .exam_page import ExamPage, go_back, reminder
from .lab_page import LabPage
from .page import Drawing

_PAUSE_SECONDS = 0.05
_RETRY_SECONDS = 0.5
_WAIT_SECONDS = 1
# Less than a second, so that an exam's clock skips none.
_TICK_SECONDS = 0.4
_REMEMBERED_CLICKS = 20


class Panel:
    def __init__(
        self, home: Home, open_session: Callable[[], Session], publish: Callable[[Json], None], root: Path | None = None
    ) -> None:
        """`root` is the folder that the browser can open notebooks from, if it can."""
        self._home, self._open_session, self._publish, self._root = home, open_session, publish, root
        self._page: LabPage | ExamPage | None = None
        self._drawing = threading.Lock()
        self._state: Json = {}
        self._done: deque[str] = deque(maxlen=_REMEMBERED_CLICKS)
        self._failure = ""  # of the last click, for when there is no page to show it
        # An exam can end without starting its task. Its result is then shown until the home's state changes.
        self._returned_to: tuple[TaskSession, SessionState | None] | None = None

    def follow(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def click(self, click: Json) -> None:
        """Act in a thread, so that the panel stays live during a check. The program waits for it before it ends."""
        threading.Thread(target=self._act, args=[click]).start()

    def _act(self, click: Json) -> None:
        page, self._failure = self._page, ""
        try:
            if click["do"] == "back-to-exam":
                task = go_back(ExamRunner(self._home, HOOKS))
                self._returned_to = (task, SessionState.of(self._home)) if task else None
            # The lab may have been switched between the drawing and the click.
            elif page and click["variant"] == page.session.spec.variant_key:
                page.actions[click["do"]](str(click["value"]))
        except Exception as error:
            self._failure = _described(error)
            if page:
                page.show_error(self._failure)
        self.draw(click.get("id", ""))

    def _follow(self) -> None:
        while True:
            began = time.monotonic()
            is_up = self.draw()
            # A large cluster is drawn less often, so that drawing leaves time for the learner's own work.
            time.sleep(max(_PAUSE_SECONDS if is_up else _RETRY_SECONDS, 2 * (time.monotonic() - began)))
            if is_up and self._page:
                # The next drawing meets the same error, and shows it.
                with suppress(SchedlabError, OSError):
                    self._page.wait(_TICK_SECONDS if self._state["has_exam"] else _WAIT_SECONDS)

    def draw(self, finished_click: str = "") -> bool:
        """Returns whether there was a lab to draw."""
        with self._drawing:
            self._done += filter(None, [finished_click])
            try:
                state = asdict(self._current_page().draw()) | self._whereabouts() | {"is_up": True}
                self._failure = ""
            except Exception as error:
                state = asdict(self._notice(error)) | {"is_up": False}
            state |= self._with_exam(state, running_exam(self._home))
            state |= {"variant": self._page.session.spec.variant_key if self._page else "", "done": list(self._done)}
            if state != self._state:
                self._state = state
                self._publish(state)
            return bool(state["is_up"])

    def _with_exam(self, state: Json, exam: Exam | None) -> Json:
        """A running exam stays in sight, whatever else runs, and though nothing does."""
        if not exam:
            return {"has_exam": False}
        shows_its_task = state["is_up"] and isinstance(self._page, ExamPage)
        top = state["top"] if shows_its_task else reminder(exam) + state["top"]
        # JupyterLab opens the panel for what has started.
        whereabouts = {} if state.get("started") else {"started": f"exam {exam.number}", "folder": None}
        return {"has_exam": True, "top": top} | whereabouts

    def _session_to_show(self) -> Session:
        """A widget follows one lab, but gives way to an exam."""
        last, returned_to = SessionState.of(self._home), self._returned_to
        if last and isinstance(last.spec, TaskSpec):
            return latest_session(self._home)
        return returned_to[0] if returned_to and returned_to[1] == last else self._open_session()

    def _current_page(self) -> LabPage | ExamPage:
        session = self._session_to_show()
        if not self._page or self._page.session.spec != session.spec:
            self._page = ExamPage(session) if isinstance(session, TaskSession) else LabPage(session, self._root)
        return self._page

    def _whereabouts(self) -> Json:
        """What JupyterLab needs to arrange its screen. Each start of a lab writes its name again."""
        state, marker = SessionState.of(self._home), self._home.running_lab
        started = str(marker.stat().st_mtime_ns) if marker.exists() else ""
        notebooks, root = Path(state.notebook_folder if state else ""), self._root
        folder = "/".join(notebooks.relative_to(root).parts) if root and notebooks.is_relative_to(root) else None
        return {"started": started, "folder": folder}

    def _notice(self, error: Exception) -> Drawing:
        lab = self._page.session.spec.shown_name if self._page else "schedlab"
        if self._home.folder.exists() and is_locked(self._home):
            return Drawing(body=render("notice.html", lab=lab, message="The cluster is being changed. Please wait."))
        message = "\n".join(dict.fromkeys(filter(None, [_described(error), self._failure])))
        toolbar = render("resume.html", lab=lab) if self._page else ""
        return Drawing(body=render("notice.html", lab=lab, message=message), toolbar=toolbar)


_logged: set[str] = set()


def _described(error: Exception) -> str:
    """A fault of ours is logged once, since every drawing may meet it again."""
    if not isinstance(error, SchedlabError | OSError) and repr(error) not in _logged:
        _logged.add(repr(error))
        logging.getLogger(__name__).error("The panel failed", exc_info=error)
    return message_for(error)
