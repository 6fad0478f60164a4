"""The commands for sitting an exam."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from ..home import Home
from .shared import NOT_YET, AsJson, ClusterKind, app, lab_names, show

if TYPE_CHECKING:
    from ..exam.state import Sitting

exam = typer.Typer(rich_markup_mode=None)
app.add_typer(exam, name="exam")


@contextmanager
def _under_way() -> Iterator["Sitting"]:
    """Once its time is up, any command ends the exam and shows the result."""
    from ..exam import runner
    from ..exam.state import Sitting

    home = Home.default()
    with runner.one_command_at_a_time(home):
        sitting = Sitting.latest(home)
        if sitting is None or sitting.is_over:
            raise SchedlabError("No exam is under way. Begin one with: schedlab exam")
        if not sitting.seconds_left:
            print("Time is up.")
            _finish(sitting)
        yield sitting


def _finish(sitting: "Sitting") -> None:
    from ..exam import runner

    runner.finish(Home.default(), sitting)
    result()


def _go_to(sitting: "Sitting", number: int) -> None:
    from ..exam import pages, runner

    notice = runner.go_to(Home.default(), sitting, number)
    show(pages.task_page(sitting, runner.session_of(Home.default(), sitting, number), notice))


@exam.callback(invoke_without_command=True)
def sit(
    context: typer.Context,
    short: Annotated[bool, typer.Option("--short", help="4 tasks in 30 minutes, and not 16 in 2 hours.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help="Sit the paper of an earlier exam again.")] = None,
    labs: Annotated[
        list[str] | None, typer.Option("--lab", help="Draw only from these labs or folders.", autocompletion=lab_names)
    ] = None,
    cluster: ClusterKind = None,
) -> None:
    """Sit a timed exam on scheduling, in the manner of the CKA, or return to the one under way."""
    if context.invoked_subcommand:
        return
    from ..exam import pages, paper, runner
    from ..exam.state import Sitting

    home = Home.default()
    with runner.one_command_at_a_time(home):
        latest = Sitting.latest(home)
        if latest is None or latest.is_over:
            sitting = runner.begin(home, paper.SHORT if short else paper.FULL, seed, cluster, labs or [])
            show(pages.rules(sitting))
            print()
            show(pages.task_page(sitting, runner.session_of(home, sitting, 1), ""))
            return
    if short or seed is not None or labs or cluster:
        raise SchedlabError("An exam is under way. Return with `schedlab exam`, or end it with `schedlab exam finish`.")
    with _under_way() as sitting:
        _go_to(sitting, sitting.current)


@exam.command()
def task(number: int) -> None:
    """Go to a task. Your work on this one is kept."""
    with _under_way() as sitting:
        _go_to(sitting, number)


@exam.command("next")
def next_() -> None:
    """Go to the next task that you have not seen, and after those to the flagged ones."""
    with _under_way() as sitting:
        if not (due := sitting.next_task()):
            print("You have seen every task, and no other is flagged. To end the exam: schedlab exam finish")
            return
        _go_to(sitting, due)


@exam.command()
def flag(number: Annotated[int | None, typer.Argument(help="Without it, the open task.")] = None) -> None:
    """Mark a task to come back to, or take the mark away."""
    from ..exam import runner

    with _under_way() as sitting:
        number = sitting.current if number is None else number
        runner.require_task(sitting, number)
        chosen = sitting.tasks[number - 1]
        chosen.is_flagged = not chosen.is_flagged
        sitting.save(Home.default())
        print(f"Task {number} is {'flagged' if chosen.is_flagged else 'no longer flagged'}.")


@exam.command()
def tasks() -> None:
    """List the tasks, and the time that is left."""
    from ..exam import pages

    with _under_way() as sitting:
        print(pages.task_list(sitting))


@exam.command()
def finish() -> None:
    """End the exam, and show the result. Exits with 0 if passed, and 1 if not."""
    with _under_way() as sitting:
        _finish(sitting)


@exam.command()
def result(as_json: AsJson = False) -> None:
    """Show the last exam's result again. Exits with 0 if passed, and 1 if not."""
    from ..exam import pages
    from ..exam.state import Sitting

    sitting = Sitting.latest(Home.default())
    if sitting is None or not sitting.is_over:
        raise SchedlabError("There is no result yet. " + ("End the exam with: schedlab exam finish" * bool(sitting)))
    if as_json:
        print(json.dumps(pages.result_json(sitting), indent=2))
    else:
        show(pages.result(sitting))
    raise typer.Exit(0 if sitting.passed else NOT_YET)
