"""What a learner's computer says of their work."""

import time
from dataclasses import asdict

from ..home import Home
from ..session.progress import read_progress
from ..views.picture import Picture
from .board.messages import MOST_LABS, Outcome, Status, Work, missed_titles
from .membership import Membership
from .privacy import was_private


def status_of(home: Home, membership: Membership, work: Work | None = None, picture: Picture | None = None) -> Status:
    progress = {lab: entry for lab, entry in read_progress(home).items() if not was_private(home, lab)}
    latest = set(sorted(progress, key=lambda lab: progress[lab].last_seen)[-MOST_LABS:])
    labs = {
        lab: Outcome(**asdict(entry), is_drill=(home.drills / lab).is_dir())
        for lab, entry in progress.items()
        if lab in latest
    }
    return Status(labs=labs, running=picture.lab if picture else "", work=work, hand=membership.hand, picture=picture)


class Stopwatch:
    """Times how long one check has been the first to fail, and follows whether this try is still unsolved."""

    def __init__(self) -> None:
        self._on: object = None
        self._since = 0.0
        self._staging: str | None = None
        self._is_unsolved = False

    def work(self, picture: Picture, staging: str = "") -> Work | None:
        if not (report := picture.report):
            return None
        if staging != self._staging:
            # Resumed work may have passed before anyone looked. A lab at its start has no points and no broken rule.
            breaks_a_rule = any(result.is_guard and not result.passed for result in report.results)
            self._staging, self._is_unsolved = staging, not report.score and not breaks_a_rule
        # A pass can fall between two looks, when a node is failed straight after it.
        if report.passed or not all(picture.workers.values()):
            self._is_unsolved = False
        titles = missed_titles(report)
        if self._on != (on := (picture.lab, list(titles)[:1])):
            self._on, self._since = on, time.monotonic()
        return Work(
            lab=picture.lab,
            score=report.score,
            max_score=report.max_score,
            missed=titles,
            stuck_seconds=time.monotonic() - self._since,
            is_unsolved=self._is_unsolved,
        )
