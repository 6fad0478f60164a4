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

from ..exam.session import TaskSession
from ..home import Home, message_for
from ..session.session import Session
from ..session.state import SessionState, is_locked
from ..views.html import render
from .exam_page import ExamPage
from .lab_page import LabPage
from .page import Drawing

_PAUSE_SECONDS = 0.05
_RETRY_SECONDS = 0.5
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

    def follow(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def click(self, click: Json) -> None:
        """Act in a thread, so that the panel stays live during a check. The program waits for it before it ends."""
        threading.Thread(target=self._act, args=[click]).start()

    def _act(self, click: Json) -> None:
        page, self._failure = self._page, ""
        try:
            # The lab may have been switched between the drawing and the click.
            if page and click["variant"] == page.session.spec.variant_key:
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
                    self._page.wait()

    def draw(self, finished_click: str = "") -> bool:
        """Returns whether there was a lab to draw."""
        with self._drawing:
            self._done += filter(None, [finished_click])
            try:
                state = asdict(self._current_page().draw()) | self._whereabouts() | {"is_up": True}
                self._failure = ""
            except Exception as error:
                state = asdict(self._notice(error)) | {"is_up": False}
            state |= {"variant": self._page.session.spec.variant_key if self._page else "", "done": list(self._done)}
            if state != self._state:
                self._state = state
                self._publish(state)
            return bool(state["is_up"])

    def _current_page(self) -> LabPage | ExamPage:
        session = self._open_session()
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
