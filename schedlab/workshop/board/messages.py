"""What a learner's computer sends to a board."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from ...views.picture import Picture

MOST_BYTES = 256 * 2**10
_NAME_LENGTH = 60
_A_YEAR = 366 * 86400


def _plain_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    # Some scripts need the two joiners, which Python counts as unprintable.
    if not 0 < len(name) <= _NAME_LENGTH or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise ValueError(f"a name has from 1 to {_NAME_LENGTH} printable characters")
    return name


Word = Annotated[str, Field(max_length=100)]
Count = Annotated[int, Field(ge=0, le=10**6)]


class Joining(BaseModel):
    format: Literal[1] = 1
    name: Annotated[str, AfterValidator(_plain_name)]
    secret: Annotated[str, Field(min_length=32, max_length=100, pattern=r"^[\w-]+$")]


class Outcome(BaseModel):
    passed: bool
    best_score: Count
    hints: Count
    saw_solution: bool


class Work(BaseModel):
    """The learner's progress on the running lab."""

    lab: Word
    score: Count
    max_score: Count
    # The ids of the checks that fail. The learner is stuck on the first.
    missed: Annotated[list[Word], Field(max_length=100)]
    stuck_on: Annotated[str, Field(max_length=500)]
    # A length of time, since the two clocks may differ.
    stuck_seconds: Annotated[float, Field(ge=0, le=_A_YEAR)]


class Status(BaseModel):
    """The full status is sent each time, so that a lost message does not matter."""

    format: Literal[1] = 1
    labs: Annotated[dict[Word, Outcome], Field(max_length=100)] = {}
    work: Work | None = None
    hand: Word = ""  # names the latest raising of the hand, and is empty once the learner has lowered it
    picture: Picture | None = None
