"""Adds labs to an nbgrader course: a notebook and a lab without answers for students, and the whole lab to grade by."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ...runner.journal import SUFFIX
from ...scenario.catalog import find_labs, lab_folders
from ...scenario.loading import Scenario, load_scenario
from ...scenario.pool import member_folder
from ..folders import ANSWERS, ASSIGNED_LABS, archive_of, make_private
from ..names import adapt_answers, as_shown, shown_name
from ..nbgrader.course_settings import configure
from ..nbgrader.notebook import asks_id, write_notebook
from .drill_pool import POOL_LAB, PoolPlan, PoolRequest, plan_pool, write_pool, write_pool_file
from .released import Release, plain_data

_MOST_HINTS_FOR_A_DRILL = 2


def assign_labs(
    course: Path,
    name: str,
    labs: Sequence[str],
    *,
    hints: int,
    ask_id: bool,
    hide_names: bool = True,
    pool: PoolRequest | None = None,
) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,62}", name, re.ASCII):
        raise SchedlabError(f"{name!r} cannot be an assignment's name. Use letters, digits, - and _, such as week-3.")
    course, scenarios = course.expanduser().resolve(), list(map(load_scenario, find_labs(labs)))
    names = [scenario.name for scenario in scenarios] + ([POOL_LAB] if pool else [])
    for scenario in scenarios:
        if scenario.assignment:
            raise SchedlabError(f"{scenario.folder} is a released copy, without its answers. Give the original.")
        if scenario.member:
            raise SchedlabError(
                f"{scenario.folder} is a pool of drills. To make one for this assignment, use --drills."
            )
        if names.count(scenario.name) > 1:
            raise SchedlabError(f"Two of these labs are called {scenario.name}. Leave one out, or rename its folder.")
    if pool and hints > _MOST_HINTS_FOR_A_DRILL:
        raise SchedlabError(f"A drill's last hint is its repair. Give at most --hints {_MOST_HINTS_FOR_A_DRILL}.")
    plan = plan_pool(course, name, pool) if pool else None
    # A folder that exists keeps its rights, since it may be someone's home.
    course.mkdir(mode=0o700, parents=True, exist_ok=True)
    lines = configure(course)
    (course / "source").mkdir(exist_ok=True)
    (course / ANSWERS).mkdir(exist_ok=True)
    make_private(course)
    if plan:
        lines += _assign_pool(course, name, plan, hints=hints, ask_id=ask_id)
    for scenario in scenarios:
        lines += _assign_lab(course, name, scenario, hints=hints, ask_id=ask_id, hide_name=hide_names)
    return "\n".join([*lines, f"Next, in {course}: nbgrader generate_assignment {name}"])


def _assign_lab(course: Path, name: str, lab: Scenario, *, hints: int, ask_id: bool, hide_name: bool) -> list[str]:
    answers, source = course / ANSWERS / name, course / "source" / name
    # The course's own copy may have been edited in place.
    shown = lab.name if lab.folder.parent == answers else shown_name(answers, lab.name, hide=hide_name)
    lines = _write_whole(lab, answers / shown)
    whole = load_scenario(answers / shown)
    if archive_of(whole.folder).has_other_staging(whole):
        lines.append(
            f"Note: {shown} now stages something else. Earlier work is graded on its own staging, with that "
            "staging's goals. To apply today's goals to it: schedlab grade --latest-goals"
        )
    scenario = as_shown(whole)
    lines += write_notebook(scenario, source, ask_id)
    Release(name, hints, asks_id(source, shown)).write(scenario, source / ASSIGNED_LABS / shown)
    if shown != lab.name:
        lines.append(f"Students know {lab.name} as {shown}.")
    elif hide_name and lab.folder in lab_folders():
        lines.append(f"Note: {shown} keeps the name that it has in this assignment, which may tell the cause.")
    if not any("#" in pick for row in plain_data(scenario).get("variants", {}).values() for pick in row):
        lines.append(f"Note: no variant of {lab.name} has a # tag, so some students will get the same lab.")
    return lines


def _assign_pool(course: Path, name: str, plan: PoolPlan, *, hints: int, ask_id: bool) -> list[str]:
    whole, source = course / ANSWERS / name / POOL_LAB, course / "source" / name
    with tempfile.TemporaryDirectory() as scratch:
        file = write_pool(Path(scratch, POOL_LAB), course, name, plan)
        lines = _write_whole(load_scenario(Path(scratch, POOL_LAB)), whole)
    # The notebook is the same for everyone, so it must not have one drill's title or debrief.
    notebook = write_notebook(replace(load_scenario(whole), title=file.title, debrief=""), source, ask_id)
    released, release = source / ASSIGNED_LABS / POOL_LAB, Release(name, hints, asks_id(source, POOL_LAB))
    shutil.rmtree(released, ignore_errors=True)
    for member in map(member_folder, range(file.pool.size)):
        release.write(load_scenario(whole / member), released / member)
    write_pool_file(released, file.model_copy(update={"assignment": name, "origin": None}))
    return [*lines, *plan.summary, f"The drills' answers are in {whole}", *notebook]


def _write_whole(scenario: Scenario, folder: Path) -> list[str]:
    """The revision that this replaces is kept. Returns a note if it could not be."""
    archive, lines = archive_of(folder), []
    if folder.exists():
        try:
            archive.keep(load_scenario(folder))
        except SchedlabError as error:
            lines.append(f"Note: the copy that is replaced could not be read, and is not kept. {error}")
    _replace_folder(folder, scenario.folder)
    adapt_answers(current := load_scenario(folder))
    archive.keep(current, renew=True)
    return lines


def _replace_folder(target: Path, original: Path) -> None:
    """Copy to a temporary folder first, since the original may be the target itself."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns(".*", "*.ipynb", f"*{SUFFIX}", "__pycache__")
        copy = shutil.copytree(original, Path(scratch, "lab"), ignore=unwanted, copy_function=shutil.copyfile)
        shutil.rmtree(target, ignore_errors=True)
        shutil.move(copy, target)
