"""The background process that reports to the board, and stops the cluster when it is idle.

It lasts as long as a home's cluster, and for a while longer if the board lacks something. It is separate from
everything that the learner runs, so a slow board delays none of their work on a lab.
"""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock, Timeout

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from ..session.progress import read_progress
from ..session.session import Session
from ..session.spec import AssignmentSpec
from ..session.stopping import has_cluster
from ..views.picture import Picture, take_picture
from .connection import Refused, Unreachable
from .delivery import deliver, lacks_anything, retry_from_now
from .idle import stop_if_idle
from .membership import membership_of, saved_membership, update
from .privacy import is_private
from .status import Stopwatch

_POLL_SECONDS = 1
_HEARTBEAT_SECONDS = 30
# Only the answer to a report says that the instructor has lowered the hand.
_HAND_SECONDS = 3
_LONGEST_PAUSE_SECONDS = 15
_HANDOVER_SECONDS = 7


def _log(line: str) -> None:
    print(time.strftime("%Y-%m-%d %H:%M:%S"), line, file=sys.stderr, flush=True)


class Agent:
    def __init__(self, home: Home, latest_session: Callable[[Home], Session]) -> None:
        self._home, self._latest_session, self._stopwatch = home, latest_session, Stopwatch()
        self._session: Session | None = None
        self._picture: Picture | None = None
        self._staging, self._seen, self._picture_time = "", 0, -math.inf
        self._last_sent: object = None
        self._sent_time = 0.0
        self._errors: dict[str, str] = {}

    def follow_the_cluster(self) -> None:
        while has_cluster(self._home):
            began = time.monotonic()
            with self._tolerating("Testing for idleness"):
                stop_if_idle(self._current())
            with self._tolerating("Reporting"):
                self._report()
            # On a busy machine, the learner's own work comes first.
            time.sleep(min(max(_POLL_SECONDS, 2 * (time.monotonic() - began)), 5))

    def report_the_stop(self) -> None:
        with self._tolerating("Reporting"):
            if membership_of(self._home):
                retry_from_now(self._home)
                deliver(self._home)

    def send_what_is_owed(self) -> None:
        """Until it arrives or is refused, the time is up, or a cluster starts, whose own agent then takes over."""
        pause = _POLL_SECONDS
        with self._tolerating("Reporting"):
            while lacks_anything(self._home) and not has_cluster(self._home):
                if not (membership := saved_membership(self._home)) or time.time() > membership.retry_until:
                    update(self._home, lambda saved: replace(saved, farewell=""))
                    return
                try:
                    deliver(self._home)
                except Unreachable:
                    # `deliver` has logged it.
                    time.sleep(pause)
                    pause = min(pause + 1, _LONGEST_PAUSE_SECONDS)

    @contextmanager
    def _tolerating(self, job: str) -> Iterator[None]:
        """A lab that is being staged, or a board that is down: the next round tries again."""
        try:
            yield
        except (SchedlabError, OSError) as error:
            if self._errors.get(job) != str(error):
                _log(f"{job}: {error}")
            self._errors[job] = str(error)
        else:
            self._errors.pop(job, None)

    def _current(self) -> Session:
        latest = self._latest_session(self._home)
        if not self._session or self._session.spec != latest.spec:
            # Another variant of the same lab has the same checks, but the time on them starts again.
            self._session, self._picture, self._stopwatch = latest, None, Stopwatch()
            self._picture_time = -math.inf
        return self._session

    def _look(self) -> Picture | None:
        """None for a lab that the board must not know of."""
        session, now = self._current(), time.monotonic()
        is_heartbeat_due = now - self._picture_time > _HEARTBEAT_SECONDS
        if is_private(self._home, session.spec):
            if is_heartbeat_due:
                self._picture_time = now
            return None
        staging = session.require_current()
        changes = session.cluster.wait_for_change(0, 0)
        if not self._picture or (staging, changes) != (self._staging, self._seen) or is_heartbeat_due:
            self._picture, self._seen, self._picture_time = take_picture(session), changes, now
            self._staging = staging
            if isinstance(session.spec, AssignmentSpec):
                self._picture = replace(self._picture, lab=session.spec.progress_name)
            report, progress_in_lab = self._picture.report, read_progress(self._home).get(session.spec.progress_name)
            # The panel can turn green without the learner having asked for a check.
            if report and progress_in_lab and not self._picture.motion and report.score > progress_in_lab.best_score:
                session.check()
        return self._picture

    def _report(self) -> None:
        if not (membership := membership_of(self._home)):
            self._send_farewell()
            return
        picture, has_looked = None, False
        with self._tolerating("Reading the lab"):
            picture, has_looked = self._look(), True
        work = self._stopwatch.work(picture, self._staging) if picture else None
        news = membership, read_progress(self._home), self._picture_time
        if news == self._last_sent and not (membership.hand and time.monotonic() - self._sent_time > _HAND_SECONDS):
            return
        self._last_sent, self._sent_time = news, time.monotonic()
        try:
            deliver(self._home, work, picture, keeps_work=not has_looked)
        except Refused:
            # Asked again only with the next news, which a heartbeat is too.
            raise
        except (SchedlabError, OSError):
            self._last_sent = None
            raise

    def _send_farewell(self) -> None:
        self._last_sent = None
        if (left := saved_membership(self._home)) and left.farewell and time.time() < left.retry_until:
            deliver(self._home)


def run_agent(home: Home, latest_session: Callable[[Home], Session]) -> None:
    agent = Agent(home, latest_session)
    # Two locks, so that an agent which only retries never keeps out the one that starts with the next cluster.
    try:
        if has_cluster(home):
            with FileLock(home.folder / "agent.lock", timeout=_HANDOVER_SECONDS):
                agent.follow_the_cluster()
            agent.report_the_stop()
        with FileLock(home.folder / "agent-retries.lock", timeout=_HANDOVER_SECONDS):
            agent.send_what_is_owed()
    except Timeout:
        _log("Another agent is at work, so this one ends.")
