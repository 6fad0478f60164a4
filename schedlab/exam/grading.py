"""Grades a task: on its live cluster if there is one, and otherwise from its journal, as a class's work is graded.

A replay can go differently from the work. Where one may have cost points, the task says so and keeps its best score.
"""

import logging

from schedlab_grader import Report

from ..home import Home, message_for
from ..runner.grading import grade_journal
from .session import TaskSession
from .state import Outcome, Task

_KEPT = "It keeps the higher score that it had before."


def grade_live(task: Task, session: TaskSession) -> None:
    resumes, report = session.resumes(), session.grade_and_record()
    session.note_live_grade(report)
    _record(task, report, resumes.warning, is_in_doubt=resumes.has_differed)
    if resumes.is_unconfirmed and task.outcome == Outcome.GRADED and task.share < 1:
        # A second replay must agree. That waits for the end, since the delay would tell that points are missing.
        task.outcome = Outcome.NOT_GRADED


def leave_for_later(task: Task, session: TaskSession) -> None:
    """With no live cluster, a task is graded at the end, unless it is unchanged since its last grade."""
    try:
        if (live := session.live_grade()) and live.score <= task.score:
            return
    except Exception:
        logging.getLogger(__name__).exception("The work on %s could not be read", session.spec.shown_name)
    task.outcome = Outcome.NOT_GRADED


def grade_from_journal(task: Task, session: TaskSession, scratch: Home) -> None:
    """A failure leaves the task without a grade, so that it is tried again."""
    try:
        resumes, (scenario, journal) = session.resumes(), session.work_to_replay()
        grade = grade_journal(scratch, scenario, journal, run_learner_code=True)
    except Exception as error:
        logging.getLogger(__name__).exception("%s could not be graded", session.spec.shown_name)
        task.note = message_for(error)
        return
    lost = [
        step.title for number, step in enumerate(journal.steps) if step.do == "not-replayed" or number in grade.skipped
    ]
    doubt = grade.doubt or (f"The replay of its journal left out: {', '.join(lost[:5])}." if lost else "")
    note = " ".join(filter(None, [resumes.warning, doubt]))
    if not resumes.live:
        # The task was reset since it got its last score.
        task.score = 0
    _record(task, grade.report, note, is_in_doubt=bool(doubt) or resumes.has_differed)


def _record(task: Task, report: Report, note: str, *, is_in_doubt: bool) -> None:
    if is_in_doubt and task.score > report.score:
        task.note = f"{note} {_KEPT}"
    else:
        task.score, task.max_score, task.missed, task.note = report.score, report.max_score, _missed(report), note
    task.outcome = Outcome.IN_DOUBT if is_in_doubt and task.share < 1 else Outcome.GRADED


def _missed(report: Report) -> list[str]:
    """Each goal and rule by its title. A message that several of them share is given once."""
    lines, said = [], set()
    for result in (result for result in report.results if not result.passed):
        why = "" if result.message in said or not result.look_at else f" {result.message}"
        lines.append(f"{'Broken rule' if result.is_guard else 'Missed'}: {result.title.replace('`', '')}.{why}")
        said.add(result.message)
    if report.unsettled:
        lines.append(f"The cluster had not settled: {report.unsettled}.")
    return lines
