"""The commands for taking an exam."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from .shared import NOT_YET, AsJson, ClusterKind, app, lab_names, show

if TYPE_CHECKING:
    from ..exam.runner import ExamRunner
    from ..exam.state import Exam

commands = typer.Typer(rich_markup_mode=None)
app.add_typer(commands, name="exam")


def _runner() -> "ExamRunner":
    from ..exam.runner import ExamRunner
    from ..session_factory import HOOKS

    return ExamRunner(Home.default(), HOOKS)


@contextmanager
def _unfinished_exam() -> Iterator["Exam"]:
    from ..exam.state import Exam

    with _runner().one_command_at_a_time():
        exam = Exam.latest(Home.default())
        if exam is None or exam.is_over:
            raise SchedlabError("No exam is in progress. Start one with: schedlab exam")
        if not exam.seconds_left:
            print("Time is up.")
        yield exam


@contextmanager
def _exam_in_progress() -> Iterator["Exam"]:
    """Once its time is up, the exam is ended and its result shown, and the command is refused."""
    from ..exam import pages

    with _unfinished_exam() as exam:
        if not exam.seconds_left:
            _runner().finish(exam)
            show(pages.result(exam, Home.default()))
            raise SchedlabError("The exam is over, because its time was up. For its result again: schedlab exam result")
        yield exam


def _go_to(exam: "Exam", number: int) -> None:
    from ..exam import pages

    notice = _runner().go_to(exam, number)
    show(pages.task_page(exam, _runner().session_of(exam, number), notice))


@commands.callback(invoke_without_command=True)
def take(
    context: typer.Context,
    short: Annotated[bool, typer.Option("--short", help="4 tasks in 30 minutes, and not 16 in 2 hours.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Repeat the tasks of an earlier exam.")] = None,
    labs: Annotated[
        list[str] | None,
        typer.Option("--lab", help="Draw the tasks from these labs or folders.", autocompletion=lab_names),
    ] = None,
    cluster: ClusterKind = None,
) -> None:
    """Take a timed, CKA-style exam on scheduling, or return to the one in progress."""
    if context.invoked_subcommand:
        return
    from ..exam import pages, paper
    from ..exam.state import Exam

    home = Home.default()
    with _runner().one_command_at_a_time():
        latest = Exam.latest(home)
        if latest is None or latest.is_over:
            exam = _runner().begin(paper.SHORT if short else paper.FULL, seed, cluster, labs or [])
            show(pages.rules(exam))
            print()
            show(pages.task_page(exam, _runner().session_of(exam, 1), ""))
            return
    if short or seed is not None or labs or cluster:
        raise SchedlabError("An exam is in progress. Return with `schedlab exam`, or end with `schedlab exam finish`.")
    with _exam_in_progress() as exam:
        _go_to(exam, exam.current)


@commands.command()
def task(number: int) -> None:
    """Go to a task. Your work on this one is kept."""
    with _exam_in_progress() as exam:
        _go_to(exam, number)


@commands.command("next")
def next_() -> None:
    """Go to the next task that you have not seen, and after those to the flagged ones."""
    with _exam_in_progress() as exam:
        if not (due := exam.next_task()):
            raise SchedlabError(
                "You have seen every task, and no other is flagged. To end the exam: schedlab exam finish"
            )
        _go_to(exam, due)


@commands.command()
def flag(number: Annotated[int | None, typer.Argument(help="Default: the open task.")] = None) -> None:
    """Flag a task to come back to, or remove the flag."""
    with _exam_in_progress() as exam:
        number = exam.current if number is None else number
        print(f"Task {number} is {'flagged' if _runner().toggle_flag(exam, number) else 'no longer flagged'}.")


@commands.command()
def tasks() -> None:
    """List the tasks, and the time that is left."""
    from ..exam import pages

    with _exam_in_progress() as exam:
        print(pages.task_list(exam))


@commands.command()
def finish() -> None:
    """End the exam, and show the result. Exits with 0 if passed, 1 if not, and 2 if that is not decided."""
    with _unfinished_exam() as exam:
        _runner().finish(exam)
        _show_result(exam, as_json=False)


@commands.command()
def result(as_json: AsJson = False) -> None:
    """Show the last exam's result again. Exits with 0 if passed, 1 if not, and 2 if that is not decided."""
    from ..exam.state import Exam

    exam = Exam.latest(Home.default())
    if exam is None or not exam.is_over:
        advice = " End the exam with: schedlab exam finish" if exam else ""
        raise SchedlabError(f"There is no result yet.{advice}")
    with _runner().one_command_at_a_time():
        _runner().grade_the_rest(exam)
    _show_result(exam, as_json=as_json)


def _show_result(exam: "Exam", *, as_json: bool) -> None:
    from ..exam import pages

    if as_json:
        print(json.dumps(pages.result_json(exam, Home.default()), indent=2))
    else:
        show(pages.result(exam, Home.default()))
    if not exam.is_decided:
        raise SchedlabError("The result is not decided, because of the tasks that could not be graded with certainty.")
    raise typer.Exit(0 if exam.passed else NOT_YET)
