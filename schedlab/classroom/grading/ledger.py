"""What earlier runs of `grade` did in the same folder. One folder serves a whole course, week after week."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from ...home import damaged, read_record, write_record

_FILE, _FORMAT = ".ledger.json", 1


class Given(BaseModel):
    """The grade that was last written for import. Any other mark in the LMS may be somebody else's."""

    value: float
    journals: list[str] = Field(default_factory=list)  # the digests of those that earned it
    # An earlier grade of ours, and the export that showed it. In a later export, it may have been put back by hand.
    replaces: float | None = None
    export: str = ""


class Graded(BaseModel):
    labs: list[str] = Field(default_factory=list)
    students: int = 0  # the most that ever handed it in
    options: str | None = None  # those that it was last graded with, as far as they change grades
    column: str = ""  # the title of the LMS's column that took its grades
    is_column_named: bool = False  # by the instructor
    given: dict[str, Given] = Field(default_factory=dict)  # by student


class Ledger(BaseModel):
    assignments: dict[str, Graded] = Field(default_factory=dict)  # by title
    # For each decision that names only a lab, by its digest: the assignment that it was first applied to.
    decisions: dict[str, str] = Field(default_factory=dict)

    @classmethod
    def of(cls, out: Path) -> "Ledger":
        try:
            return cls.model_validate(read_record(out / _FILE, _FORMAT) or {})
        except ValidationError as error:
            raise damaged(out / _FILE, error.errors()[0]["msg"]) from None

    def entry(self, assignment: str) -> Graded:
        return self.assignments.setdefault(assignment, Graded())

    def save(self, out: Path) -> None:
        write_record(out / _FILE, _FORMAT, self.model_dump())
