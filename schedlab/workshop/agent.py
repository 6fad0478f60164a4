"""A process that lasts as long as a home's cluster. It reports to the board, and stops the cluster when it is idle.

It is separate from everything that the learner runs, so a slow board delays nothing of theirs.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from schedlab_clusters.backends import every_cluster
from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.progress import read_progress
from ..session.session import Session
from ..views.picture import Picture, take_picture
from .idle import stop_if_idle
from .membership import membership_of
from .reporting import Stopwatch, send, status_of

_POLL_SECONDS = 1
_HEARTBEAT_SECONDS = 30
_HANDOVER_SECONDS = 7


class Agent:
    def __init__(self, home: Home, latest_session: Callable[[Home], Session]) -> None:
        self._home, self._latest_session, self._stopwatch = home, latest_session, Stopwatch()
        self._session: Session | None = None
        self._picture: Picture | None = None
        self._seen, self._picture_time = 0, 0.0
        self._last_sent: object = None

    def run(self) -> None:
        while any(cluster.is_running() for cluster in every_cluster(self._home.folder)):
            began = time.monotonic()
            # A lab that is being staged, or a board that is down: the next round tries again.
            with suppress(SchedlabError, OSError):
                stop_if_idle(self._current())
            with suppress(SchedlabError, OSError):
                self._report()
            # On a busy machine, the learner's own work comes first.
            time.sleep(min(max(_POLL_SECONDS, 2 * (time.monotonic() - began)), 5))
        with suppress(SchedlabError, OSError):
            if membership := membership_of(self._home):
                send(membership, status_of(self._home, membership))

    def _current(self) -> Session:
        latest = self._latest_session(self._home)
        if not self._session or self._session.spec != latest.spec:
            self._session, self._picture = latest, None
        return self._session

    def _report(self) -> None:
        if not (membership := membership_of(self._home)):
            return
        session, now = self._current(), time.monotonic()
        session.require_current()
        changes = session.cluster.wait_for_change(0, 0)
        if not self._picture or changes != self._seen or now - self._picture_time > _HEARTBEAT_SECONDS:
            self._picture, self._seen, self._picture_time = take_picture(session), changes, now
            report, progress_in_lab = self._picture.report, read_progress(self._home).get(session.spec.lab)
            # The panel can turn green without the learner having asked for a check.
            if report and progress_in_lab and not self._picture.motion and report.score > progress_in_lab.best_score:
                session.check()
        work, news = self._stopwatch.work(self._picture), (membership, read_progress(self._home), self._picture_time)
        if news != self._last_sent:
            send(membership, status_of(self._home, membership, work, self._picture))
            self._last_sent = news


def run_agent(home: Home, latest_session: Callable[[Home], Session]) -> None:
    with suppress(Timeout), FileLock(home.folder / "agent.lock", timeout=_HANDOVER_SECONDS):
        Agent(home, latest_session).run()
