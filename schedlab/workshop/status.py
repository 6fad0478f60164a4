"""What a learner's computer says of their work."""

import time
from dataclasses import asdict

from ..home import Home
from ..session.progress import read_progress
from ..views.picture import Picture
from .board.messages import MOST_LABS, MOST_OLDER_LABS, Outcome, Status, Work, is_drill, missed_titles
from .membership import Membership
from .privacy import was_private

# The first release's board reads only `labs`, and makes a column of each.
_DRILLS_AMONG_LABS = 3


def status_of(home: Home, membership: Membership, work: Work | None = None, picture: Picture | None = None) -> Status:
    progress = {lab: entry for lab, entry in read_progress(home).items() if not was_private(home, lab)}
    newest_first = sorted(progress, key=lambda lab: progress[lab].last_seen)[::-1]
    older_drills = set([lab for lab in newest_first if is_drill(lab)][_DRILLS_AMONG_LABS:])
    recent = set([lab for lab in newest_first if lab not in older_drills][:MOST_LABS])
    older = set([lab for lab in newest_first if lab not in recent][:MOST_OLDER_LABS])
    labs, older_labs = (
        {lab: Outcome(**asdict(entry)) for lab, entry in progress.items() if lab in chosen}
        for chosen in (recent, older)
    )
    running = picture.lab if picture else ""
    return Status(labs=labs, older_labs=older_labs, running=running, work=work, hand=membership.hand, picture=picture)


def without_private_labs(home: Home, status: Status) -> Status:
    """For a status that was stored, and is sent later."""
    labs, older_labs = (
        {lab: outcome for lab, outcome in each.items() if not was_private(home, lab)}
        for each in (status.labs, status.older_labs)
    )
    return status.model_copy(update={"labs": labs, "older_labs": older_labs})


class Stopwatch:
    """Times how long one check has been the first to fail."""

    def __init__(self) -> None:
        self._on: object = None
        self._since = 0.0

    def work(self, picture: Picture) -> Work | None:
        if not (report := picture.report):
            return None
        titles = missed_titles(report)
        if self._on != (on := (picture.lab, list(titles)[:1])):
            self._on, self._since = on, time.monotonic()
        return Work(
            lab=picture.lab,
            score=report.score,
            max_score=report.max_score,
            missed=list(titles),
            titles=titles,
            stuck_on=next(iter(titles.values()), ""),
            stuck_seconds=time.monotonic() - self._since,
        )
