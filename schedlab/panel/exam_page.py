"""The panel during an exam: the task, the clock and the flags. As in the real one, there is no picture."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from schedlab_clusters.errors import SchedlabError

from ..exam import pages
from ..exam.runner import ExamRunner
from ..exam.session import TaskSession
from ..exam.state import Exam
from ..practice.running_exam import running_exam
from ..views import texts
from ..views.html import render
from ..views.text import clock
from .page import Action, Drawing


def reminder(exam: Exam) -> str:
    """What keeps an exam in sight above any other page."""
    return render("exam-reminder.html", exam=exam, clock=clock(exam.seconds_left))


def go_back(runner: ExamRunner) -> TaskSession | None:
    """Open the task that was left, and return it. Once the time is up, end the exam instead."""
    with runner.one_command_at_a_time():
        if not (exam := running_exam(runner.home)):
            return None
        if exam.seconds_left:
            runner.go_to(exam, exam.current)
        else:
            runner.finish(exam)
        return runner.session_of(exam, exam.current)


class ExamPage:
    def __init__(self, session: TaskSession) -> None:
        self.session, self._runner = session, ExamRunner(session.home, session.hooks)
        self._answer = ""
        self._result: Drawing | None = None

    @property
    def actions(self) -> Mapping[str, Action]:
        runner = self._runner
        return {
            "task": partial(self._in_time, lambda exam, number: runner.go_to(exam, int(number))),
            "resume": partial(self._in_time, lambda exam, value: runner.go_to(exam, exam.current)),
            "flag": partial(self._in_time, lambda exam, number: runner.toggle_flag(exam, int(number))),
            "ask-to-finish": self._ask_to_finish,
            "finish": partial(self._in_time, lambda exam, value: runner.finish(exam)),
            "close": lambda value: setattr(self, "_answer", ""),
        }

    def _exam(self) -> Exam:
        if not (exam := self.session.exam()):
            raise SchedlabError("The exam has not begun. If its start was interrupted: schedlab exam")
        return exam

    def _in_time(self, action: Callable[[Exam, str], object], value: str) -> None:
        """Once the time is up, any button ends the exam."""
        self._answer = ""
        with self._runner.one_command_at_a_time():
            if (exam := self._exam()).is_over:
                return
            if exam.seconds_left:
                action(exam, value)
            else:
                self._runner.finish(exam)

    def _ask_to_finish(self, value: str) -> None:
        button = {"do": "finish", "title": "Yes, end the exam", "value": ""}
        self._answer = render("said.html", markdown="After the end, no task can be changed.", button=button)

    def show_error(self, message: str) -> None:
        self._answer = render("notice.html", lab="", message=message)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def draw(self) -> Drawing:
        if self._result:
            return self._result
        if (exam := self._exam()).is_over:
            markdown = repr(pages.result(exam, self.session.home, score_first=True))
            self._result = Drawing(body=render("said.html", markdown=markdown, button={}))
            return self._result
        number = int(self.session.spec.shown_name.removeprefix("task-"))
        title = pages.task_title(exam, number)
        return Drawing(
            top=render("exam-top.html", exam=exam, number=number, clock=clock(exam.seconds_left)),
            body=render("said.html", markdown=repr(texts.brief(self.session, "", title)), button={}),
            answer=render("answer.html", html=self._answer, pod="") if self._answer else "",
            toolbar=render("exam-toolbar.html", exam=exam, number=number, is_up=self.session.is_current()),
        )
