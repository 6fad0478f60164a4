"""What a learner's computer sends to a board."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from schedlab_grader import Report

from ...views.picture import Picture

# Raised whenever a message changes. A board and its learners must have the same.
FORMAT = 2
MOST_BYTES = 256 * 2**10
MOST_LABS = 500
# On the answer to a status: "up" or "down", as the board shows the hand.
HAND_HEADER = "Schedlab-Hand"
A_YEAR = 366 * 86400
_NAME_LENGTH, _WORD_LENGTH, _TITLE_LENGTH, _MOST_CHECKS = 60, 100, 500, 100


def _plain_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    # Some scripts need the two joiners, which Python counts as unprintable.
    if not 0 < len(name) <= _NAME_LENGTH or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise ValueError(f"a name has from 1 to {_NAME_LENGTH} printable characters")
    return name


def missed_titles(report: Report) -> dict[str, str]:
    """The title of each failing check, by its id. A broken rule comes first, since nothing scores while it is."""
    missed = sorted((result for result in report.results if not result.passed), key=lambda result: not result.is_guard)
    titles = {}
    for result in missed[:_MOST_CHECKS]:
        title = f"Broken rule: {result.title}" if result.is_guard else result.title
        titles[result.id[:_WORD_LENGTH]] = title[:_TITLE_LENGTH]
    return titles


Word = Annotated[str, Field(max_length=_WORD_LENGTH)]
Title = Annotated[str, Field(max_length=_TITLE_LENGTH)]
Count = Annotated[int, Field(ge=0, le=10**6)]


class Message(BaseModel):
    format: Annotated[int, Field(ge=FORMAT, le=FORMAT)] = FORMAT


class Joining(Message):
    name: Annotated[str, AfterValidator(_plain_name)]
    secret: Annotated[str, Field(min_length=32, max_length=100, pattern=r"^[\w-]+$")]
    # The learner did not type `join`, so this must not undo a removal or a move.
    is_automatic: bool = False
    is_login: bool = False  # the name is a hub's login, so the learner cannot choose another
    # Of the secrets that the computer has used at other addresses.
    proofs: Annotated[list[Word], Field(max_length=100)] = []


class Outcome(BaseModel):
    passed: bool
    best_score: Count
    hints: Count
    saw_solution: bool
    is_drill: bool = False


class Work(BaseModel):
    """The learner's progress on the running lab."""

    lab: Word
    score: Count
    max_score: Count
    # The title of each check that fails, by its id. The learner is stuck on the first.
    missed: Annotated[dict[Word, Title], Field(max_length=_MOST_CHECKS)]
    # A length of time, since the two clocks may differ.
    stuck_seconds: Annotated[float, Field(ge=0, le=A_YEAR)]
    # This try was followed from its start and has not passed, whatever an earlier try did.
    is_unsolved: bool = False

    @property
    def stuck_on(self) -> str:
        return next(iter(self.missed), "")


class Status(Message):
    """All results are sent each time, so that a lost message does not matter."""

    labs: Annotated[dict[Word, Outcome], Field(max_length=MOST_LABS)] = {}
    running: Word = ""  # also a playground or an exam's task, which have no `work`
    work: Work | None = None
    keeps_work: bool = False  # the sender does not know `running` and `work`, so the last ones stand
    hand: Word = ""  # names the latest raising of the hand, and is empty once the learner has lowered it
    has_left: bool = False
    picture: Picture | None = None

    def as_stored(self) -> str:
        """The file that holds it has a format of its own."""
        return self.model_dump_json(exclude={"format", "picture"})
