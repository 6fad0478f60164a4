"""Generates an assignment's drills from a secret that stays in the course."""

import hashlib
import hmac
import secrets
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.files import write_file
from schedlab_grader.wording import counted

from ...drills.folder import scenario_text, write_folder
from ...drills.generator import Drill, generate
from ...drills.recipe import Recipe
from ...drills.topics import topic_named
from ...drills.writing import LEVEL_NAMES, TOPIC, files_of
from ...scenario.catalog import entry_of
from ...scenario.encoded import RELEASED_FORMAT
from ...scenario.folder import SCENARIO_FILE
from ...scenario.loading import load_scenario, scenario_document
from ...scenario.pool import MOST_MEMBERS, Origin, Pool, PoolFile, member_folder
from ...session.spec import seed_for
from ..folders import ANSWERS, DATABASE
from ..students.roster import Student, read_roster
from .seating import PoolClass, Seating

POOL_LAB = "drill"
_SECRET = ".drill-secret"
_USUAL_LEVEL = 2
_OWN_DRILL = "Work that was begun is graded on the drill that its journal was recorded on."


class PoolRequest(NamedTuple):
    """What is left out stays as it is in the assignment's pool."""

    size: int
    topic: str | None
    level: int | None
    students: Sequence[Student] | None  # without them, nbgrader's list is used

    @classmethod
    def of(
        cls, size: int, topic: str | None, level: int | None, students: Sequence[Student] | None = None
    ) -> "PoolRequest":
        if not 1 <= size <= MOST_MEMBERS:
            raise SchedlabError(f"A pool has from 1 to {MOST_MEMBERS} drills.")
        return cls(size, None if topic is None else topic_named(topic), level, students)


@dataclass(frozen=True)
class PoolPlan:
    origin: Origin
    seating: Seating
    kept: int  # how many of the drills that the assignment has already stay as they are
    summary: list[str]  # for the instructor


def plan_pool(course: Path, assignment: str, request: PoolRequest) -> PoolPlan:
    """It writes nothing."""
    whole = course / ANSWERS / assignment / POOL_LAB
    file = _pool_file(whole)
    earlier = file.pool if file else None
    was = _origin_of(file, whole, request) if file else Origin(level=_USUAL_LEVEL)
    origin = Origin(level=request.level or was.level, topic=request.topic or was.topic)
    students, notes = _class_of(course, assignment, request, earlier)
    handed_in = [folder.parent.name for folder in course.glob(f"submitted/*/{assignment}")]
    seating = PoolClass(assignment, POOL_LAB, students, handed_in).seated(request.size, earlier)
    if seating.size > MOST_MEMBERS:
        raise SchedlabError(
            f"This class needs {seating.size} drills, and a pool has at most {MOST_MEMBERS}. "
            "Make an assignment for each section, with that section's --roster."
        )
    kept = min(earlier.size, seating.size) if earlier and origin == was else 0
    summary = [f"The pool has {counted(seating.size, 'drill')} at level {origin.level}."]
    if earlier and kept:
        summary.append(f"It keeps {counted(kept, 'drill')}, and gains {seating.size - kept}.")
        summary += _changes(assignment, earlier, seating)
    elif earlier:
        summary.append(f"Note: with another level or topic, every drill is replaced. {_OWN_DRILL}")
    return PoolPlan(origin, seating, kept, [*summary, *_sharing(seating), *notes])


def _pool_file(whole: Path) -> PoolFile | None:
    if not whole.exists():
        return None
    document = scenario_document(whole / SCENARIO_FILE)
    if "pool" not in document.data:
        raise SchedlabError(f"This assignment has a lab called {POOL_LAB}. Give the pool another assignment.")
    return PoolFile.of(document)


def _origin_of(file: PoolFile, whole: Path, request: PoolRequest) -> Origin:
    """A pool in format 1 does not record its topic. So that its drills stay, it is taken to be the one asked for."""
    if file.origin:
        return file.origin
    level = 1 + LEVEL_NAMES.index(entry_of(whole / member_folder(0)).level)
    return Origin(level=level, topic=request.topic or "")


def _class_of(
    course: Path, assignment: str, request: PoolRequest, earlier: Pool | None
) -> tuple[Sequence[Student], list[str]]:
    if request.students is not None:
        return request.students, []
    database = course / DATABASE
    students = read_roster(database).students if database.is_file() else []
    if students and earlier and not earlier.seats and (course / "release" / assignment).exists():
        kept = "Note: this pool was released without a class list, so nbgrader's list does not move anyone."
        return [], [f"{kept} To use it: --roster {database}"]
    return students, []


def _changes(assignment: str, earlier: Pool, seating: Seating) -> list[str]:
    if not seating.seats and seating.size != earlier.size:
        return [f"Note: without a class list, another number of drills gives most students another one. {_OWN_DRILL}"]
    before = {student: earlier.member_for(seed_for(student.id, assignment, POOL_LAB)) for student in seating.drills}
    if moved := sorted(student.id for student, number in seating.drills.items() if number != before[student]):
        return [f"Note: the new release gives {', '.join(moved)} another drill than the last one did. {_OWN_DRILL}"]
    return []


def _sharing(seating: Seating) -> list[str]:
    if not seating.seats:
        return ["Note: the class is not known, so some students will get the same drill. --roster FILE prevents that."]
    if not seating.drills:
        return ["Every student keeps their drill."]
    students, drills = len(seating.drills), len(set(seating.drills.values()))
    if students == drills:
        return [f"The class has {counted(students, 'student')}, and each has a drill of their own."]
    return [f"The {students} students have {drills} different drills, since whoever has handed in keeps theirs."]


def write_pool(folder: Path, course: Path, assignment: str, plan: PoolPlan) -> PoolFile:
    """With the answers. Drills that stay are copied, since another schedlab may generate others from their seeds."""
    seating, whole = plan.seating, course / ANSWERS / assignment / POOL_LAB
    new, staged = islice(_drills(course, assignment, plan.origin), plan.kept, None), hashlib.sha256()
    for number in range(seating.size):
        if number < plan.kept:
            shutil.copytree(whole / member_folder(number), folder / member_folder(number))
        else:
            write_folder(folder / member_folder(number), files_of(next(new)))
        member = load_scenario(folder / member_folder(number))
        staged.update(str(member.revision).encode())
    pool = Pool(size=seating.size, digest=staged.hexdigest()[:8], seats=seating.seats, unlisted=seating.unlisted)
    file = PoolFile(
        format=RELEASED_FORMAT, title="Drill", topics=[TOPIC], minutes=member.minutes, origin=plan.origin, pool=pool
    )
    write_pool_file(folder, file)
    return file


def write_pool_file(folder: Path, file: PoolFile) -> None:
    (folder / SCENARIO_FILE).write_text(scenario_text(file.model_dump(exclude_defaults=True)), encoding="utf-8")


def _drills(course: Path, assignment: str, origin: Origin) -> Iterator[Drill]:
    if not (path := course / ANSWERS / _SECRET).exists():
        write_file(path, secrets.token_hex(32) + "\n")
    secret = path.read_bytes().strip()
    for number in count():
        # There are too many seeds for a student to try them all against their drill.
        seed = int.from_bytes(hmac.digest(secret, f"{assignment}/{number}".encode(), "sha256")[:8]) >> 1
        drill = generate(Recipe(seed, origin.level, origin.topic))
        # An earlier revision in the staged files would be the repair, ready to copy.
        if not drill.broken.earlier:
            yield drill
