"""A pool is a lab whose variants are whole labs, in numbered folders. A student's seed picks one."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from schedlab_clusters.strict import Strict

from .encoded import ENCODED_FILE
from .files import Document
from .folder import SCENARIO_FILE
from .revision import Revision, digest_of

MOST_MEMBERS = 500

Number = Annotated[int, Field(ge=0, strict=True)]


class Pool(Strict):
    size: Annotated[int, Field(ge=1, le=MOST_MEMBERS, strict=True)]
    # Of all that its members stage, so that work on an earlier pool is never graded on a later one.
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{8}$")]
    # Where the class is known: the member for each `seat_of` a seed, and the members for all other seeds.
    seats: dict[str, Number] = Field(default_factory=dict)
    unlisted: list[Number] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_the_members(self) -> Self:
        if any(number >= self.size for number in (*self.seats.values(), *self.unlisted)):
            raise ValueError("it gives out a drill that the pool does not have")
        return self

    @property
    def revision(self) -> Revision:
        """Who gets which member is its table of variants, so a journal keeps the member that it was begun on."""
        table = digest_of([self.seats, self.unlisted]) if self.seats else self.digest
        return Revision(self.digest, table, self.digest)

    @property
    def open_members(self) -> list[int]:
        """Those that a seed without a seat can get."""
        return self.unlisted or list(range(self.size))

    def member_for(self, seed: int) -> int:
        return self.seats.get(seat_of(seed), self.open_members[seed % len(self.open_members)])


class Origin(Strict):
    """What the members were generated for. Only the course's own copy has it."""

    level: int
    topic: str = ""


class PoolFile(Strict):
    format: Literal[1, 2]  # format 1 has no seats and no origin
    title: str
    topics: list[str]
    minutes: int
    assignment: str = ""
    origin: Origin | None = None
    pool: Pool

    @classmethod
    def of(cls, document: Document) -> "PoolFile":
        try:
            return cls.model_validate(document.data)
        except ValidationError as refusal:
            error = refusal.errors()[0]
            raise document.fault(error["loc"], f"{error['msg']}. `schedlab assign` writes this file.") from None


def seat_of(seed: int) -> str:
    """Every student gets the pool, so it holds neither ids nor seeds. Courses store this, so it can never change."""
    return hashlib.sha256(f"seat/{seed}".encode()).hexdigest()[:12]


def member_folder(number: int) -> str:
    """They count from 0 here, and from 1 for people."""
    return f"pool/{number + 1}"


def files_of_members(folder: Path) -> list[str]:
    paths = (path for name in (SCENARIO_FILE, ENCODED_FILE, "manifests/*") for path in folder.glob(f"pool/*/{name}"))
    return sorted(path.relative_to(folder).as_posix() for path in paths)
