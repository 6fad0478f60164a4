"""The id under which nbgrader files a student's work. Validate, `submit` and `autograde` all go by these rules."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import nbformat

from schedlab_clusters.errors import SchedlabError

from ...runner.journal import SUFFIX
from ...session.spec import BLANK_ID, SHARED_ACCOUNTS, hub_login, id_in_journal, names_of_user, plain_id, usual_id
from .cells import LabCells, typed_id

# nbgrader makes a folder's name and a pattern of an id, and parts it from the assignment's name with a plus.
_FILEABLE = re.compile(r"[^./\\*+?\[\]][^/\\*+?\[\]]{0,99}")


class _Work(NamedTuple):
    lab: str
    asks_id: bool
    typed: str
    recorded: str  # in its journal


def is_same_id(one: str, other: str) -> bool:
    return hub_login(plain_id(one)) == hub_login(plain_id(other))


def filing_id(assignment: Path) -> str | None:
    """None if the folder holds no lab. It raises if `autograde` would not take the work as that student's."""
    if not (labs := list(_work_in(assignment))):
        return None
    if all(work.asks_id for work in labs):
        student, bound = _given_id(labs), labs
    else:
        bound = [work for work in labs if not work.asks_id]
        student = os.environ.get("SCHEDLAB_STUDENT", "").strip() or _users_id(bound)
    for work in bound:
        if work.typed and not is_same_id(work.typed, student):
            raise SchedlabError(
                f"Your notebooks give two student ids, {student} and {work.typed}. Use the same in all."
            )
        if work.recorded and not is_same_id(work.recorded, student) and not _is_shared(work.recorded):
            raise SchedlabError(_recorded_by_another(work, student, assignment.name))
    if not (_FILEABLE.fullmatch(student) and student.isprintable()):
        raise SchedlabError(f"nbgrader cannot file work under the id {student!r}. Ask your instructor which id to use.")
    return student


def _work_in(assignment: Path) -> Iterator[_Work]:
    for path in sorted(assignment.glob("*.ipynb")):
        try:
            cells = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4).cells
        except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
            logging.getLogger(__name__).warning("%s is not searched for a student id: %r", path, error)
            continue
        if found := LabCells.of(cells):
            recorded = id_in_journal(assignment / f"{found.lab}{SUFFIX}")
            yield _Work(found.lab, found.asks_id, typed_id(cells) if found.asks_id else "", recorded)


def _given_id(labs: list[_Work]) -> str:
    given = [*(work.typed for work in labs), os.environ.get("SCHEDLAB_STUDENT", ""), *(work.recorded for work in labs)]
    if not (student := next(filter(None, map(str.strip, given)), "")):
        raise SchedlabError(BLANK_ID)
    return student


def _users_id(labs: list[_Work]) -> str:
    """Work that was begun under the user's other name is filed under that, since its variant follows from it."""
    usual, names = usual_id(), set(map(plain_id, names_of_user()))
    begun = [work.recorded for work in labs if work.recorded and not _is_shared(work.recorded)]
    # On a shared account without a login, nothing but the work says who this is.
    if not _is_shared(usual):
        begun = [name for name in begun if plain_id(name) in names]
    return next((name for name in begun if not is_same_id(name, usual)), usual)


def _is_shared(student: str) -> bool:
    return plain_id(student) in SHARED_ACCOUNTS


def _recorded_by_another(work: _Work, student: str, assignment: str) -> str:
    if work.asks_id:
        remedy = "type it in the notebook's first cell"
    else:
        remedy = f"hand in with `nbgrader submit {assignment} --student {work.recorded}`"
    return (
        f"{work.lab}{SUFFIX} was recorded by {work.recorded}, and this work would be handed in as {student}'s, so it "
        f"would be flagged. If your course knows you as {work.recorded}, {remedy}. Otherwise move that file away, and "
        "do the lab under your own id."
    )


def variants_owner(filed: str, claimed: str, *, asks_id: bool, others: Iterable[str]) -> str:
    """Whose variant is graded, when work that names `claimed` is filed under `filed`.

    The two may differ where one of them was typed or is a shared account's name, since not every exchange files work
    as ours does. The claim then stands unless it is among `others`, the ids that the rest of the class has used.
    """
    if not claimed:
        return filed
    if is_same_id(claimed, filed):
        return claimed
    may_differ = asks_id or _is_shared(filed) or _is_shared(claimed)
    return claimed if may_differ and not any(is_same_id(claimed, other) for other in others) else filed


def ids_of_others(course: Path, assignment: str, lab: str, filed: str) -> Iterator[str]:
    for folder in course.glob("submitted/*/"):
        if folder.name != filed:
            yield folder.name
            yield id_in_journal(folder / assignment / f"{lab}{SUFFIX}", is_own=False)
