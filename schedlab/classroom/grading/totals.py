"""From rows and marks to one grade for each student in each assignment. A grade is complete, or there is none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .assignment import Assignment
from .rows import Row, upload_order


@dataclass(frozen=True)
class Mark:
    """For the questions of one notebook that are not the lab itself, such as its written answer."""

    score: float
    comment: str = ""


@dataclass
class Paper:
    """What is known of one student's assignment beside their journals."""

    marks: dict[str, Mark] = field(default_factory=dict)  # by notebook
    to_mark: dict[str, str] = field(default_factory=dict)  # by notebook: what the instructor has yet to do
    doubts: list[str] = field(default_factory=list)  # about decisions that may be meant for it
    counts_written: bool = False  # otherwise the labs are all that must be marked


Papers = defaultdict[tuple[str, str], Paper]  # by student, and the assignment's name


@dataclass(frozen=True)
class Grade:
    assignment: Assignment
    counted: dict[str, Row]  # by lab
    open: list[Row]  # those that need a decision
    paper: Paper

    @property
    def is_open(self) -> bool:
        return bool(self.open or self.paper.to_mark or self.paper.doubts)

    @property
    def points(self) -> float | None:
        """None if nothing was handed in, or if something is still open. A missing lab among others adds 0."""
        labs = [row.points for row in self.counted.values() if row.points is not None]
        written = sum(mark.score for mark in self.paper.marks.values())
        if self.is_open or not (labs or written):
            return None
        return round(max(sum(labs) + written, 0), 2)

    @property
    def out_of(self) -> float:
        has_written = self.paper.counts_written or self.paper.marks
        return self.assignment.all_points if has_written else self.assignment.lab_points

    @property
    def open_matters(self) -> list[str]:
        rows = [f"{row.title}: {row.open_matter}" for row in self.open]
        written = [f"{self.assignment.title}/{name}: {text}" for name, text in self.paper.to_mark.items()]
        return [*rows, *written, *self.paper.doubts]


@dataclass(frozen=True)
class Total:
    student: str
    name: str
    rows: list[Row]
    grades: list[Grade]  # one for each assignment of the batch

    @property
    def is_open(self) -> bool:
        if not self.grades:
            return any(row.status != "missing" for row in self.rows)
        return any(grade.is_open for grade in self.grades)

    @property
    def points(self) -> float | None:
        """Of all the batch's assignments together."""
        earned = [grade.points for grade in self.grades if grade.points is not None]
        return round(sum(earned), 2) if earned and not self.is_open else None

    @property
    def status(self) -> str:
        if self.is_open:
            return "needs-decision"
        return "missing" if self.points is None else "graded"

    def has_open(self, row: Row) -> bool:
        return any(row is each for grade in self.grades for each in grade.open)


def _counted(rows: Sequence[Row], unreadable: Sequence[Row], points: int, keeps_latest: bool) -> tuple[Row, list[Row]]:
    """Returns the row that counts in a lab, and the rows that a decision could put in its place."""
    if final := next((row for row in rows if row.is_overridden), None):
        return final, []
    handed_in = [row for row in rows if row.status != "missing"] or rows
    if keeps_latest:
        chosen = max(handed_in, key=upload_order)
        rivals = [chosen, *(row for row in unreadable if upload_order(row)[:2] >= upload_order(chosen)[:2])]
    else:
        chosen = max(handed_in, key=_merit)
        rivals = [] if chosen.points == points and not chosen.needs_decision else [*handed_in, *unreadable]
    return chosen, [row for row in rivals if row.needs_decision]


def _merit(row: Row) -> tuple[object, ...]:
    return -1 if row.points is None else row.points, not row.needs_decision, upload_order(row)


def _grade(rows: Sequence[Row], assignment: Assignment, paper: Paper, keeps_latest: bool) -> Grade:
    unreadable = [row for row in rows if not row.lab and row.status != "missing"]
    strays = [row for row in rows if row.is_stray]
    counted, undecided = {}, []
    for lab, points in assignment.labs.items():
        if own := [row for row in rows if (row.assignment, row.lab) == (assignment.name, lab)]:
            counted[lab], rivals = _counted(own, unreadable, points, keeps_latest)
            counted[lab].counts = True
            undecided += rivals
        # Where a lab is absent, another file was probably handed in by mistake.
        if not own or counted[lab].status == "missing":
            undecided += unreadable + strays
    still_open = [row for row in rows if any(row is each for each in undecided)]
    return Grade(assignment, counted, still_open, paper)


def totals_of(
    rows: Sequence[Row], due: Sequence[Assignment], papers: Mapping[tuple[str, str], Paper], *, keeps_latest: bool
) -> list[Total]:
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student].append(row)
    return [
        Total(
            student,
            own[0].name,
            own,
            [_grade(own, each, papers.get((student, each.name), Paper()), keeps_latest) for each in due],
        )
        for student, own in by_student.items()
    ]
