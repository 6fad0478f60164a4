"""The instructor's file of decisions. schedlab writes it once, empty, and from then on only reads it."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field, StringConstraints, field_validator

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.strict import Strict

from ...scenario.files import fault, read_documents
from ...scenario.validation import validated_part
from ...session.spec import plain_id
from .lateness import due_time
from .rows import printable

FILE_NAME = "decisions.yaml"
FORMAT = 1
EMPTY = f"""\
# Your decisions. schedlab never changes this file. Edit it, and run `schedlab grade` again.
# It serves every assignment that is graded in this folder, so write a lab as ASSIGNMENT/LAB.
format: {FORMAT}

# An id that a student typed, or their number in the LMS, and then their id on the roster.
aliases:
  # ann.lee@uni.example: alee

# For work that needs review: accept the score that the student saw (seen), or that of the replay (replayed).
reviews:
  # - {{student: alee, lab: ps1/task-1, journal: 0a1b2c3d, accept: seen}}

# The points for a lab's written answer, if you did not mark it in nbgrader.
marks:
  # - {{student: alee, lab: ps1/task-1, score: 8, reason: The second cause is missing}}

# A later due time for one student.
extensions:
  # - {{student: alee, assignment: ps1, until: 2026-11-23 23:59}}

# How many days late a student's work was, where the LMS does not say. 0 takes the penalty away.
late:
  # - {{student: alee, assignment: ps1, days: 2}}

# A final score for one lab, whatever was handed in and when. The student sees the reason.
overrides:
  # - {{student: alee, lab: ps1/task-1, score: 80, reason: Shown to me in class}}
"""

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Score = Annotated[float, Field(ge=0, lt=10**6)]
# A heading with only comments below it has no value.
_MAY_BE_EMPTY = BeforeValidator(lambda given: given or [])


class OfLab(Strict):
    student: Text
    lab: Text


class OfAssignment(Strict):
    student: Text
    assignment: Text


class Review(OfLab):
    journal: str = ""  # without it, the decision also applies to work that is handed in later
    accept: Literal["seen", "replayed"]


class Override(OfLab):
    score: Score
    reason: Text


class WrittenMark(OfLab):
    score: Score
    reason: Annotated[str, Field(max_length=1000)] = ""


class Extension(OfAssignment):
    until: Annotated[datetime, BeforeValidator(lambda given: due_time(str(given)))]


class Late(OfAssignment):
    days: Annotated[int, Field(ge=0, le=1000)]


class Decisions(Strict):
    format: Literal["1"] = "1"
    aliases: Annotated[dict[Text, Text], BeforeValidator(lambda given: given or {})] = Field(default_factory=dict)
    reviews: Annotated[list[Review], _MAY_BE_EMPTY] = Field(default_factory=list)
    marks: Annotated[list[WrittenMark], _MAY_BE_EMPTY] = Field(default_factory=list)
    extensions: Annotated[list[Extension], _MAY_BE_EMPTY] = Field(default_factory=list)
    late: Annotated[list[Late], _MAY_BE_EMPTY] = Field(default_factory=list)
    overrides: Annotated[list[Override], _MAY_BE_EMPTY] = Field(default_factory=list)

    @field_validator("aliases")
    @classmethod
    def _name_one_student_each(cls, aliases: dict[str, str]) -> dict[str, str]:
        students: dict[str, str] = {}
        for alias, student in aliases.items():
            if students.setdefault(plain_id(alias), plain_id(student)) != plain_id(student):
                raise ValueError(f"{alias} is given to two students. Keep one")
        return aliases

    @property
    def students(self) -> list[str]:
        """As they are written."""
        of_labs = [each.student for each in (*self.reviews, *self.marks, *self.overrides)]
        return of_labs + [each.student for each in (*self.extensions, *self.late)]

    def fault(self, problem: str) -> SchedlabError:
        return SchedlabError(f"In your decisions, {printable(problem)}")


def _as_typed(node: yaml.Node) -> Any:
    """Every value stays text. To YAML, the id 0123 would be the number 83."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: _as_typed(value) for key, value in node.value}
    return list(map(_as_typed, node.value)) if isinstance(node, yaml.SequenceNode) else node.value


def read_decisions(path: Path) -> Decisions:
    documents = read_documents(path)
    if not documents:
        return Decisions()
    document, *others = documents
    if others:
        raise others[0].fault([], "a second YAML document starts here. Remove the --- above it.")
    version = document.data.get("format", FORMAT) if isinstance(document.data, dict) else FORMAT
    if type(version) is int and version > FORMAT:
        raise fault(path, None, f"it is in format {version}, from a newer schedlab. Upgrade schedlab.")
    return validated_part(document, Decisions, _as_typed(document.root), [])
