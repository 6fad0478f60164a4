"""Adds labs to an nbgrader course: a notebook and a lab without answers for students, and the whole lab to grade by."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from schedlab_clusters.errors import SchedlabError
from schedlab_grader.wording import counted

from ..runner.journal import SUFFIX
from ..scenario.catalog import find_labs, lab_folders
from ..scenario.encoded import encoded
from ..scenario.files import read_documents
from ..scenario.folder import SCENARIO_FILE
from ..scenario.loading import Scenario, load_scenario, scenario_document, source_files
from ..scenario.pool import PoolFile, member_folder
from ..scenario.schema import ScenarioFile
from ..scenario.variants import Variant
from .drill_pool import POOL_LAB, PoolRequest, write_pool, write_pool_file
from .folders import ANSWERS, ASSIGNED_LABS, archive_of
from .names import shown_name
from .nbgrader_settings import configure
from .notebook import asks_id, write_notebook

_MOST_HINTS_FOR_A_DRILL = 2


def assign_labs(
    course: Path,
    name: str,
    labs: Sequence[str],
    *,
    hints: int,
    ask_id: bool,
    hide_names: bool = False,
    pool: PoolRequest | None = None,
) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,62}", name, re.ASCII):
        raise SchedlabError(f"{name!r} cannot be an assignment's name. Use letters, digits, - and _, such as week-3.")
    course, scenarios = course.expanduser().resolve(), list(map(load_scenario, find_labs(labs)))
    source = course / "source" / name
    for scenario in scenarios:
        if scenario.assignment:
            raise SchedlabError(f"{scenario.folder} is a released copy, without its answers. Give the original.")
        if scenario.member:
            raise SchedlabError(
                f"{scenario.folder} is a pool of drills. To make one for this assignment, use --drills."
            )
        if [other.name for other in scenarios].count(scenario.name) + bool(pool and scenario.name == POOL_LAB) > 1:
            raise SchedlabError(f"Two of these labs are called {scenario.name}. Leave one out, or rename its folder.")
    if pool and hints > _MOST_HINTS_FOR_A_DRILL:
        raise SchedlabError(f"A drill's last hint is its repair. Give at most --hints {_MOST_HINTS_FOR_A_DRILL}.")
    lines = configure(course)
    if pool:
        lines += _assign_pool(course, name, pool, hints=hints, ask_id=ask_id)
    for original in scenarios:
        shown = shown_name(course / ANSWERS / name, original.name, hide=hide_names)
        scenario = replace(original, name=shown)
        lines += _write_whole(scenario, course / ANSWERS / name / shown)
        lines += write_notebook(scenario, source, ask_id)
        _write_released(scenario, source / ASSIGNED_LABS / shown, name, hints, asks_id=asks_id(source, shown))
        if shown != original.name:
            lines.append(f"Students know {original.name} as {shown}.")
        elif original.folder in lab_folders():
            lines.append(f"Note: students see the name {shown}, which may tell the cause. --hide-names prevents that.")
        if not any("#" in pick for row in _plain_data(scenario).get("variants", {}).values() for pick in row):
            lines.append(f"Note: no variant of {scenario.name} has a # tag, so some students will get the same lab.")
    return "\n".join([*lines, f"Next, in {course}: nbgrader generate_assignment {name}"])


def _assign_pool(course: Path, name: str, pool: PoolRequest, *, hints: int, ask_id: bool) -> list[str]:
    whole, source = course / ANSWERS / name / POOL_LAB, course / "source" / name
    with tempfile.TemporaryDirectory() as scratch:
        write_pool(Path(scratch, POOL_LAB), course, name, pool)
        _write_whole(load_scenario(Path(scratch, POOL_LAB)), whole)
    released, file = source / ASSIGNED_LABS / POOL_LAB, PoolFile.of(scenario_document(whole / SCENARIO_FILE))
    # The notebook is the same for everyone, so it must not have one drill's title or debrief.
    notebook = write_notebook(replace(load_scenario(whole), title=file.title, debrief=""), source, ask_id)
    shutil.rmtree(released, ignore_errors=True)
    for member in map(member_folder, range(pool.size)):
        _write_released(
            load_scenario(whole / member), released / member, name, hints, asks_id=asks_id(source, POOL_LAB)
        )
    write_pool_file(released, file.model_copy(update={"assignment": name}))
    return [
        f"Wrote a pool of {counted(pool.size, 'drill')} at level {pool.level}. The answers are in {whole}",
        *notebook,
    ]


def _write_whole(scenario: Scenario, folder: Path) -> list[str]:
    """Returns what the instructor should know about work on the revision that this replaces."""
    archive, lines = archive_of(folder), []
    if folder.exists():
        try:
            archive.keep(load_scenario(folder))
        except SchedlabError as error:
            lines.append(f"Note: the copy that is replaced could not be read, and is not kept. {error}")
    _replace_folder(folder, scenario.folder)
    archive.keep(current := load_scenario(folder), renew=True)
    if any(revision.staging != current.revision.staging for revision in archive.revisions(current)):
        lines.append(
            f"Note: {scenario.name} now stages something else. Earlier work is graded on its own staging, with that "
            "staging's goals. To apply today's goals to it: schedlab grade --latest-goals"
        )
    return lines


def _replace_folder(target: Path, original: Path) -> None:
    """Copy to a temporary folder first, since the original may be the target itself."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns(".*", "*.ipynb", f"*{SUFFIX}", "__pycache__")
        copy = shutil.copytree(original, Path(scratch, "lab"), ignore=unwanted, copy_function=shutil.copyfile)
        shutil.rmtree(target, ignore_errors=True)
        shutil.move(copy, target)


def _plain_data(scenario: Scenario) -> dict[str, Any]:
    return dict(Variant({}).data(scenario_document(scenario.folder / SCENARIO_FILE).data))


def _write_released(scenario: Scenario, folder: Path, assignment: str, hints: int, *, asks_id: bool) -> None:
    """Only what staging needs is copied, and it is written anew, so that no comment gives a clue."""
    data = _plain_data(scenario)
    data.update(hints=data.get("hints", [])[:hints], assignment=assignment, topics=["assignment"])
    data |= {"asks-id": True} if asks_id else {}
    for field in ("debrief", "questions", "fair-play", "fair_play"):
        data.pop(field, None)
    for requirement in data["goals"] + data.get("guards", []):
        for spelling in ("hidden-checks", "hidden_checks"):
            requirement.pop(spelling, None)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    file = ScenarioFile.model_validate(data)
    manifests = {name for step in file.stage for name in (step.apply, step.load, step.patch) if name} - set(file.files)
    for name in source_files(file):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name in manifests:
            _write_yaml(folder / name, [document.data for document in read_documents(scenario.folder / name)])
        else:
            shutil.copyfile(scenario.folder / name, folder / name)
    _write_yaml(folder / SCENARIO_FILE, [encoded(data)])


def _write_yaml(path: Path, documents: list[Any]) -> None:
    path.write_text(yaml.safe_dump_all(documents, sort_keys=False, allow_unicode=True), encoding="utf-8")
