"""Takes the picture that a learner is shown, and records its grade."""

import time

from ..session.session import Session
from ..views.html import render
from ..views.picture import Picture, take_picture

# From this size, reading the whole cluster takes longer than drawing it.
_MANY_PODS = 300


def picture_for_learner(session: Session, earlier: Picture | None = None) -> Picture:
    """A large cluster is read exactly only when there is a new grade to record."""
    if earlier and earlier.pod_count > _MANY_PODS:
        picture = take_picture(session, is_exact=False)
        is_as_before = is_settled(earlier) and verdicts(picture) == verdicts(earlier)
        if not picture.report or not is_settled(picture) or is_as_before:
            return picture
    staging, began = session.require_current(), time.time()
    texts = session.work_dir.read_files(session.scenario)
    picture = take_picture(session)
    if picture.report and is_settled(picture) and staging == session.require_current():
        session.record_shown(picture.report, began, texts)
    return picture


def is_settled(picture: Picture) -> bool:
    return not picture.motion and not (picture.report and picture.report.early)


def is_passed(picture: Picture) -> bool:
    return bool(picture.report and picture.report.passed)


def verdicts(picture: Picture) -> list[bool]:
    return [result.passed for result in picture.report.results] if picture.report else []


def still(picture: Picture) -> str:
    """What a saved notebook keeps in place of the live panel."""
    return render("still.html", picture=picture, taken=time.strftime("%Y-%m-%d %H:%M", time.localtime(picture.time)))


def result_of(picture: Picture) -> str:
    """A still is renewed only when this changes, since each renewal makes its notebook unsaved."""
    return "result " + "".join(str(int(passed)) for passed in verdicts(picture))
