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
    assignment: Annotated[str | None, typer.Option(help="Only this assignment of the course.")] = None,
    labs: Annotated[list[str] | None, typer.Option("--lab", help="A lab's folder, if it is in no course.")] = None,
    roster: Annotated[Path | None, typer.Option(help="Your LMS's export, or a CSV file with an id column.")] = None,
    id_column: Annotated[str | None, typer.Option(help="The roster's column with the students' ids.")] = None,
    column: Annotated[str | None, typer.Option(help="The roster's column that upload.csv fills in.")] = None,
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
    from ..classroom.batch import grade_batch
    from ..classroom.decisions import EMPTY, FILE_NAME, Decisions, read_decisions
    from ..classroom.exports import as_table, export
    from ..classroom.roster import read_roster
    from ..classroom.totals import Policy, due_time
    from ..classroom.upload import named_column

    if (id_column or column) and not roster:
        raise SchedlabError("--id-column and --column go with --roster.")
    # Every mistake in these is reported before the first journal is replayed.
    class_list = read_roster(roster, id_column) if roster else None
    target = named_column(class_list, column) if class_list and column else None
    policy = Policy(keep is Keep.latest, due_time(due) if due else None, late_penalty)
    file = decisions or out / FILE_NAME
    decided = read_decisions(file) if decisions or file.exists() else Decisions()
    if roster and roster.resolve() == (out / "upload.csv").resolve():
        raise SchedlabError(f"{roster} is written anew by each run. Give the LMS's export as the roster.")
    get_programs()
    batch = grade_batch(
        paths,
        out,
        course=course,
        assignment=assignment,
        labs=labs or [],
        roster=class_list,
        decisions=decided,
        policy=policy,
        jobs=jobs,
        latest_goals=latest_goals,
        own_files=[file, *([roster] if roster else [])],
    )
    if not file.exists():
        file.write_text(EMPTY, encoding="utf-8")
    notices = export(batch, out, class_list, target, file)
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
) -> None:
    """Write an assignment's autograder for Gradescope."""
    from ..classroom.autograder import write_autograder
    from ..classroom.decisions import read_decisions

    if decisions:
        read_decisions(decisions)
    write_autograder(course, assignment, output, decisions)
    print(f"Wrote {output}. Upload it in Gradescope, under Configure Autograder. It holds the answers.")
