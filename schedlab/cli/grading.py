"""The commands that grade a class."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from schedlab_clusters.errors import SchedlabError

from .shared import JOBS, AsJson, Jobs, app, get_programs


class Keep(StrEnum):
    best = "best"
    latest = "latest"


@app.command()
def grade(
    paths: Annotated[list[Path], typer.Argument(help="Journals, folders, zip files or an nbgrader course.")],
    out: Annotated[Path, typer.Option(help="The folder for the gradebook, feedback and reports.")] = Path("grades"),
    course: Annotated[Path | None, typer.Option(help="The course, if the journals are stored outside it.")] = None,
    assignment: Annotated[
        str | None, typer.Option(help="The assignment to grade. Default: what most students handed in.")
    ] = None,
    labs: Annotated[list[str] | None, typer.Option("--lab", help="A lab that was due, if there is no course.")] = None,
    roster: Annotated[Path | None, typer.Option(help="Your LMS's export, or a CSV file with an id column.")] = None,
    id_column: Annotated[str | None, typer.Option(help="The roster's column with the students' ids.")] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column that upload.csv fills in.")] = None,
    points: Annotated[
        float | None, typer.Option(min=0.01, max=10**6, help="That column's points, if the roster does not say.")
    ] = None,
    written: Annotated[
        bool, typer.Option("--written", help="Count the written answers of work from an LMS, and wait for their marks.")
    ] = False,
    any_id: Annotated[
        bool, typer.Option("--any-id", help="Accept a journal under an account's name that is nobody's in the class.")
    ] = False,
    keep: Annotated[Keep, typer.Option(help="Which of a student's journals for one lab counts.")] = Keep.best,
    due: Annotated[str | None, typer.Option(help='When the work was due, such as "2026-11-20 23:59".')] = None,
    late_penalty: Annotated[
        float, typer.Option(min=0, max=100, help="The percentage of a lab's points that each late day costs.")
    ] = 0,
    decisions: Annotated[Path | None, typer.Option(help="Your decisions. Default: decisions.yaml in --out.")] = None,
    latest_goals: Annotated[
        bool, typer.Option("--latest-goals", help="Apply the course's present goals to work on any earlier staging.")
    ] = False,
    jobs: Jobs = JOBS,
    as_json: AsJson = False,
) -> None:
    """Grade journals by replaying them. No student's code is run."""
    from ..classroom.folders import make_private
    from ..classroom.grading.batch import grade_batch
    from ..classroom.grading.columns import named_column
    from ..classroom.grading.decisions import FILE_NAME, Decisions, read_decisions
    from ..classroom.grading.exports import as_table, export
    from ..classroom.grading.lateness import LatePolicy, due_time
    from ..classroom.grading.request import Request
    from ..classroom.students.roster import read_roster

    # Every mistake in these is reported before the first journal is replayed.
    if (id_column or column or points) and not roster:
        raise SchedlabError("--id-column, --column and --points go with --roster.")
    if roster and roster.resolve().parent == out.resolve() and roster.match("upload*.csv"):
        raise SchedlabError(f"{roster} is written anew by each run. Give the LMS's export as the roster.")
    try:
        late_policy = LatePolicy(due_time(due) if due else None, late_penalty)
    except ValueError as error:
        raise SchedlabError(f"--due {error}.") from None
    class_list, file = read_roster(roster, id_column) if roster else None, decisions or out / FILE_NAME
    request = Request(
        paths,
        out,
        course=course,
        assignment=assignment,
        labs=labs or [],
        roster=class_list,
        column=named_column(class_list, column) if class_list and column else None,
        column_points=points,
        decisions=read_decisions(file) if decisions or file.exists() else Decisions(),
        named_decisions=None if file.resolve() == (out / FILE_NAME).resolve() else file,
        keeps_latest=keep is Keep.latest,
        late_policy=late_policy,
        counts_written=written,
        latest_goals=latest_goals,
        jobs=jobs,
        takes_any_id=any_id,
    )
    get_programs()
    batch = grade_batch(request)
    notices = export(batch, request)
    if batch.scope.course:
        make_private(batch.scope.course.folder, may_add=False)
    if as_json:
        print(json.dumps([row.to_json() for row in batch.rows], indent=2))
        sys.stderr.writelines(f"{notice}\n" for notice in notices)
    else:
        print(as_table(batch.rows), *notices, f"Written to {out}", sep="\n")


@app.command()
def autograder(
    course: Annotated[Path, typer.Argument(help="The course's folder.")],
    assignment: Annotated[str, typer.Option(help="The assignment's name.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path("autograder.zip"),
    decisions: Annotated[Path | None, typer.Option(help="A file of decisions, with aliases for example.")] = None,
    roster: Annotated[Path | None, typer.Option(help="The class, so that a classmate's id is known as such.")] = None,
) -> None:
    """Write an assignment's autograder for Gradescope."""
    from ..classroom.gradescope.packing import write_autograder
    from ..classroom.students.roster import read_roster

    print(write_autograder(course, assignment, output, decisions, read_roster(roster) if roster else None))


@app.command(hidden=True)
def grade_upload(root: Path, assignment: Annotated[str, typer.Option()]) -> None:
    """What the autograder runs on Gradescope."""
    from ..classroom.gradescope import running as autograder_run

    get_programs()
    autograder_run.grade_upload(root, assignment)
