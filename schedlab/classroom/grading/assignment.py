"""What a grade is for. Every total belongs to one assignment, so a stray journal adds no lab to it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ...scenario.loading import Scenario, load_scenario
from ..folders import ANSWERS, labs_of
from ..lms import nbgrader
from ..names import hidden_names
from ..nbgrader.notebook import asks_id


@dataclass(frozen=True)
class Assignment:
    name: str  # empty for labs that are in no course
    labs: Mapping[str, int]  # each one's points
    # The points of all other questions, by their notebook. A lab's notebook has the lab's name.
    written: Mapping[str, float] = field(default_factory=dict)
    given_title: str = ""

    @property
    def title(self) -> str:
        return self.name or self.given_title or "+".join(self.labs)

    def written_as(self, lab: str) -> str:
        """In the instructor's decisions."""
        return f"{self.title}/{lab}" if self.name or self.given_title else lab

    @property
    def lab_points(self) -> int:
        return sum(self.labs.values())

    @property
    def all_points(self) -> float:
        return self.lab_points + sum(self.written.values())


@dataclass(frozen=True)
class Course:
    folder: Path

    def names(self) -> list[str]:
        return list(dict.fromkeys(lab.parent.name for lab in labs_of(self.folder, None)))

    def lab_names(self, assignment: str) -> dict[str, str]:
        """From each name that the instructor may write for a lab or a notebook, to the one that students see."""
        shown = [lab.name for lab in labs_of(self.folder, assignment)]
        shown += [notebook.stem for notebook in (self.folder / "source" / assignment).glob("*.ipynb")]
        return hidden_names(self.folder / ANSWERS / assignment) | {name: name for name in shown}

    def labs_without_id(self, assignment: str) -> list[str]:
        """Those whose students are not asked for an id, so that a journal has the name of their computer's account."""
        labs = (lab.name for lab in labs_of(self.folder, assignment))
        return [lab for lab in labs if not asks_id(self.folder / "source" / assignment, lab)]

    def scenarios(self, assignment: str) -> dict[str, Scenario]:
        return {lab.name: load_scenario(lab) for lab in labs_of(self.folder, assignment)}

    def assignment(self, name: str, scenarios: Mapping[str, Scenario]) -> Assignment:
        written: dict[str, float] = defaultdict(float)
        for (notebook, cell), points in nbgrader.points_of_cells(self.folder, name).items():
            if not (cell == nbgrader.TEST_CELL and notebook in scenarios):
                written[notebook] += points
        return Assignment(name, {lab: scenario.max_score for lab, scenario in scenarios.items()}, dict(written))


def _students_by(handed_in: Iterable[tuple[str, str]]) -> tuple[Counter[str], float]:
    """How many students handed in each thing, and half of all who handed in anything."""
    pairs = set(handed_in)
    return Counter(thing for _, thing in pairs), len({student for student, _ in pairs}) / 2


def assignment_of_most(handed_in: Iterable[tuple[str, str]]) -> str | None:
    """A download belongs to one assignment, but does not say which. `handed_in` has students and their assignments."""
    counts, half = _students_by(handed_in)
    of_most = [name for name, count in counts.items() if count > half]
    if counts and len(of_most) != 1:
        found = ", ".join(f"{count} for {name or 'labs of no course'}" for name, count in counts.most_common())
        raise SchedlabError(f"Students handed in journals of several assignments: {found}. Name one with --assignment.")
    return next(iter(of_most), None)


def labs_of_most(handed_in: Iterable[tuple[str, str]], named: Collection[str]) -> list[str]:
    """Without a course: the labs that were named, and those that most students handed in. Empty if it is unclear."""
    counts, half = _students_by(handed_in)
    due = {*named, *(lab for lab, count in counts.items() if count > half)}
    # One journal of another lab is a slip. Several may as well be of a lab that most students skipped.
    is_unclear = not named and any(count > 1 for lab, count in counts.items() if lab not in due)
    return [] if is_unclear else sorted(due)
