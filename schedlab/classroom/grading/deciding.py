"""Applies the instructor's decisions. Each belongs to one student in one assignment, though one file has them all."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from ...scenario.files import suggestion
from ..students.class_list import ClassList
from ..students.roster import Student
from .assignment import Assignment
from .decisions import Decisions, Extension, Late, OfAssignment, OfLab, Override, Review, WrittenMark
from .ledger import Ledger
from .rows import Row, printable, upload_order
from .totals import Mark, Papers

Decision = TypeVar("Decision", bound=OfLab | OfAssignment)
LabNames = Mapping[str, Mapping[str, str]]  # by assignment: from each name of a lab to the one that students see


@dataclass(frozen=True)
class _Placed(Generic[Decision]):
    decision: Decision
    student: str  # as in their rows
    assignment: Assignment
    lab: str = ""

    @property
    def where(self) -> str:
        return f"{self.student} in {self.assignment.written_as(self.lab) if self.lab else self.assignment.title}"


def check_aliases(decisions: Decisions, enrolled: Sequence[Student], *, is_whole_class: bool) -> None:
    """An alias gives a student one more id. It must not give anyone another student's work."""
    people, accounts = ClassList(enrolled, {}), {student.account: student for student in enrolled}
    for alias, student in decisions.aliases.items():
        owner, other = people.with_id(alias) or accounts.get(alias), people.with_id(student)
        if owner and other and owner != other:
            raise decisions.fault(f"the alias {alias} would make {owner.id} and {other.id} one student. Remove it.")
        if owner and not other and is_whole_class:
            raise decisions.fault(
                f"the alias {alias} would take {owner.id} off the roster. Write the roster's id last."
            )


class Decided:
    """The decisions that are about this batch. Those that cannot be right are refused before anything is replayed."""

    def __init__(
        self,
        decisions: Decisions,
        people: ClassList,
        due: Sequence[Assignment],
        names: LabNames,
        ledger: Ledger,
        *,
        served: Collection[str],
    ) -> None:
        """`served` has the assignments for which this file of decisions may have been written."""
        self._decisions, self._people, self._names, self._ledger = decisions, people, names, ledger
        self._due, self._served = {assignment.title: assignment for assignment in due}, served
        self._doubts: list[tuple[str, Assignment, str]] = []
        self.notices: list[str] = []
        self._reviews = self._placed("review", decisions.reviews)
        self._overrides = self._placed("override", decisions.overrides)
        self._marks = self._placed("mark", decisions.marks)
        self._extensions: list[_Placed[Extension]] = self._placed("extension", decisions.extensions)
        self._late: list[_Placed[Late]] = self._placed("lateness", decisions.late)
        for override in self._overrides:
            self._require_at_most(override.assignment.labs.get(override.lab), override, "lab")
        for mark in self._marks:
            self._require_at_most(mark.assignment.written.get(mark.lab), mark, "written answer")

    def _placed(self, kind: str, decisions: Sequence[Decision]) -> list[_Placed[Decision]]:
        found: dict[tuple[str, ...], _Placed[Decision]] = {}
        seen: Counter[str] = Counter()
        for decision in decisions:
            # The very same line may be written again for the next week's assignment.
            seen[text := f"{kind} {decision.model_dump_json()}"] += 1
            digest = hashlib.sha256(f"{seen[text]} {text}".encode()).hexdigest()[:16]
            if not (placed := self._place(kind, decision, digest)):
                continue
            key = placed.student, placed.assignment.title, placed.lab, getattr(decision, "journal", "")
            if found.setdefault(key, placed) is not placed:
                raise self._decisions.fault(f"there is a second {kind} for {placed.where}. Keep one of them.")
        return list(found.values())

    def _place(self, kind: str, decision: Decision, digest: str) -> _Placed[Decision] | None:
        """None if it is about another assignment, or if it is unclear what it is about."""
        titles, lab = self._assignments_for(decision, digest)
        if titles and self._due.keys().isdisjoint(titles):
            return None
        if not (student := self._people.with_id(decision.student)):
            self.notices.append(f"The {kind} for {decision.student} was not used: no student here has that id.")
            return None
        if len(titles) == 1:
            if isinstance(decision, OfLab):
                self._ledger.decisions[digest] = titles[0]
            return _Placed(decision, printable(student.id), self._due[titles[0]], self._names[titles[0]].get(lab, ""))
        doubt = f"The {kind} for {student.id} {self._why_unclear(decision, titles, lab)}"
        self.notices.append(doubt)
        held = [each for title, each in self._due.items() if title in titles or not titles]
        self._doubts += [(printable(student.id), assignment, printable(doubt)) for assignment in held]
        return None

    def _assignments_for(self, decision: OfLab | OfAssignment, digest: str) -> tuple[list[str], str]:
        """The titles of those that it may be about, and the lab as it is written."""
        if isinstance(decision, OfAssignment):
            return [title for title in self._names if title == decision.assignment], ""
        named, _, lab = decision.lab.rpartition("/")
        if named in self._names and named not in self._due:
            return [named], lab
        titles = [title for title, labs in self._names.items() if lab in labs and named in ("", title)]
        if named or len(titles) < 2:
            return titles, lab
        # Labs that were graded under no name of an assignment are taken to be the same work.
        titles = [title for title in titles if title in self._due or title != "+".join(self._names[title])] or titles
        if (first := self._ledger.decisions.get(digest)) in titles:
            return [first], lab
        return [title for title in titles if title in self._served] or titles, lab

    def _why_unclear(self, decision: OfLab | OfAssignment, titles: list[str], lab: str) -> str:
        if titles:
            return f"does not say which assignment it is for. Write {' or '.join(f'{each}/{lab}' for each in titles)}."
        if isinstance(decision, OfAssignment):
            return f"names no assignment. {suggestion(decision.assignment, self._names)}"
        known = [each.written_as(name) for each in self._due.values() for name in each.labs]
        return f"names no lab. {suggestion(decision.lab, known)}"

    def _require_at_most(self, points: float | None, placed: _Placed[Override] | _Placed[WrittenMark], of: str) -> None:
        if points is None:
            raise self._decisions.fault(f"a score is given to {placed.where}, where there is no {of}. Remove it.")
        if placed.decision.score > points:
            raise self._decisions.fault(
                f"{placed.where} is given {placed.decision.score:g} points, and the {of} has only {points:g}. "
                "A lab's score goes under overrides, and that of its written answer under marks."
            )

    def extensions(self) -> dict[tuple[str, str], datetime]:
        """By student, and the assignment's name."""
        return {(each.student, each.assignment.name): each.decision.until for each in self._extensions}

    def days_late(self) -> dict[tuple[str, str], int]:
        return {(each.student, each.assignment.name): each.decision.days for each in self._late}

    def apply(self, rows: list[Row], papers: Papers) -> None:
        """An override of a lab that has no row adds one."""
        by_student = defaultdict(list)
        for row in rows:
            by_student[row.student].append(row)
        for review in self._reviews:
            self._apply_review(review, by_student[review.student])
        for override in self._overrides:
            rows += self._apply_override(override, by_student[override.student])
        for mark in self._marks:
            paper = papers[mark.student, mark.assignment.name]
            paper.marks[mark.lab] = Mark(mark.decision.score, printable(mark.decision.reason))
            paper.to_mark.pop(mark.lab, None)
        for student, assignment, doubt in self._doubts:
            papers[student, assignment.name].doubts.append(doubt)

    def _apply_review(self, placed: _Placed[Review], rows: Sequence[Row]) -> None:
        review = placed.decision
        found = [row for row in _of_lab(placed, rows) if row.status == "needs-review" and not row.is_corrected]
        found = [row for row in found if review.journal in ("", row.journal)]
        if not found:
            self.notices.append(f"The review of {placed.where} was not used: no such journal needs review.")
        for row in found:
            if review.accept == "seen" and row.seen_score is None:
                self.notices.append(f"The journal of {placed.where} has no score that was seen. Use an override.")
                continue
            row.notes.append(row.message)
            if review.accept == "seen":
                # The score that was seen includes the goals that were not run here.
                row.checks = [check for check in row.checks if check["graded"]]
                row.score = min(row.seen_score or 0, row.max_score or 0)
            row.settle(row.score or 0, f"The instructor accepted the score that was {review.accept}.")

    def _apply_override(self, placed: _Placed[Override], rows: Sequence[Row]) -> list[Row]:
        """Returns the row that it adds, if any."""
        if not rows:
            self.notices.append(f"The override for {placed.where} was not used: that student is not in the class.")
            return []
        # A file that cannot be read does not say which lab it is for.
        found = _of_lab(placed, rows) or [row for row in rows if not row.lab]
        added = [] if found else [Row(placed.student, name=rows[0].name, message="Nothing was handed in.")]
        row = max(found or added, key=upload_order)
        row.assignment, row.lab = placed.assignment.name, placed.lab
        row.notes.append(f"Before the override: {row.message}")
        row.max_score, row.is_overridden = placed.assignment.labs[placed.lab], True
        row.penalty, row.unknown_penalty = 0, ""
        row.settle(placed.decision.score, f"Set by the instructor: {printable(placed.decision.reason)}")
        return added


def _of_lab(placed: _Placed[Decision], rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if (row.assignment, row.lab) == (placed.assignment.name, placed.lab)]
