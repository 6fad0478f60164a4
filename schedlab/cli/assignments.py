"""The commands for assignments."""

from pathlib import Path
from typing import Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from .learning import Browser, Port, serve_jupyterlab
from .shared import DrillLevel, DrillTopic, app, lab_names, latest_session

Exchange = Annotated[Path | None, typer.Option(help="The folder that the instructor and the students share.")]


@app.command()
def assign(
    name: Annotated[str, typer.Option(help="The assignment's name.")],
    labs: Annotated[list[str] | None, typer.Argument(help="Names or folders.", autocompletion=lab_names)] = None,
    course: Annotated[Path, typer.Option(help="The nbgrader course's folder. It is created if needed.")] = Path(),
    hints: Annotated[int, typer.Option(min=0, max=3, help="How many of each lab's hints students get.")] = 0,
    ask_id: Annotated[bool, typer.Option("--ask-id", help="Have students type their id, not use their login.")] = False,
    hide_names: Annotated[
        bool,
        typer.Option(
            "--hide-names/--show-names", help="Call the labs task-1, task-2 and so on: a name may tell the cause."
        ),
    ] = True,
    drills: Annotated[int | None, typer.Option(help="Add a pool of this many drills. Each student gets one.")] = None,
    topic: DrillTopic = None,
    level: DrillLevel = None,
    roster: Annotated[Path | None, typer.Option(help="The class, so that no two students get the same drill.")] = None,
    id_column: Annotated[str | None, typer.Option(help="The roster's column with the students' ids.")] = None,
) -> None:
    """Add labs or drills to an nbgrader course, as an assignment."""
    from ..classroom.releasing.course import assign_labs
    from ..classroom.releasing.drill_pool import PoolRequest
    from ..classroom.students.roster import read_roster

    if drills is None and not labs:
        raise SchedlabError("Name a lab, or give --drills N.")
    if drills is None and (topic or level or roster):
        raise SchedlabError("--topic, --level and --roster go with --drills N.")
    if id_column and not roster:
        raise SchedlabError("--id-column goes with --roster.")
    students = read_roster(roster.expanduser(), id_column).students if roster else None
    if students == []:
        raise SchedlabError(f"{roster} lists no students.")
    pool = None if drills is None else PoolRequest.of(drills, topic, level, students)
    print(assign_labs(course, name, labs or [], hints=hints, ask_id=ask_id, hide_names=hide_names, pool=pool))


@app.command()
def submit(output: Annotated[Path | None, typer.Option("--output", "-o", help="The file to write.")] = None) -> None:
    """Write your work on the last lab as one file, to hand in."""
    from ..classroom.submitting import submit_work

    for line in submit_work(latest_session(), output):
        print(line, flush=True)


@app.command()
def formgrader(
    course: Annotated[Path, typer.Argument(help="The course's folder.")] = Path(),
    exchange: Exchange = None,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Open a course in JupyterLab, with nbgrader's Formgrader."""
    from ..classroom.folders import is_course, make_private
    from ..jupyter.launch import for_nbgrader

    if not is_course(course := course.expanduser().resolve()):
        raise SchedlabError(f"{course} is not a course. Name its folder, or make one with `schedlab assign`.")
    make_private(course)
    with for_nbgrader(course, exchange, is_instructor=True) as options:
        serve_jupyterlab(options, port, browser)


@app.command()
def assignments(
    folder: Annotated[Path, typer.Argument(help="The folder for the assignments that you fetch.")] = Path(),
    exchange: Exchange = None,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Open JupyterLab with nbgrader's Assignment List, to fetch and submit your assignments."""
    from ..jupyter.launch import for_nbgrader

    with for_nbgrader(folder.expanduser().resolve(), exchange, is_instructor=False) as options:
        serve_jupyterlab(options, port, browser)
