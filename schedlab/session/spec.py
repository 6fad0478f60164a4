"""Which lab, in which variant and for whom."""

import getpass
import os
from dataclasses import dataclass
from pathlib import Path

from schedlab_clusters.errors import SchedlabError

from ..runner.journal import Journal, plain_id, seed_for
from ..scenario.loading import Scenario

PLAYGROUND = "playground"
# An assignment keeps its labs in a folder of this name, beside its notebooks.
ASSIGNED_LABS = "labs"


@dataclass(frozen=True)
class LabSpec:
    """All that it takes to stage the same thing again."""

    lab: str
    cluster: str = "sim"
    folder: str = ""  # empty for a playground
    seed: int = 0
    student: str = ""
    assignment: str = ""
    nodes: int = 0
    zones: int = 0
    task: str = ""  # in an exam: SITTING/task-N

    @property
    def shown_name(self) -> str:
        """A lab's name gives its cause away, so an exam does not show it."""
        return self.task.rpartition("/")[2] or self.lab

    def owns(self, journal: Journal) -> bool:
        theirs = (journal.lab, journal.seed, plain_id(journal.student), journal.assignment)
        return theirs == (self.lab, self.seed, plain_id(self.student), self.assignment)

    @property
    def assignment_folder(self) -> Path | None:
        folder = Path(self.folder)
        if not self.assignment:
            return None
        return folder.parent.parent if folder.parent.name == ASSIGNED_LABS else folder


def chosen_cluster(asked: str | None, in_use: str = "") -> str:
    return (asked or os.environ.get("SCHEDLAB_CLUSTER", "").strip() or in_use or LabSpec.cluster).strip().lower()


def spec_for(scenario: Scenario, cluster: str, seed: int | None, student: str) -> LabSpec:
    if not (student := student.strip()) and seed is None:
        student = os.environ.get("SCHEDLAB_STUDENT", "").strip()
    if seed is not None and (student or scenario.assignment):
        raise SchedlabError("A student's variant follows from their id. Leave out the seed.")
    if scenario.assignment and not student:
        student = os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    if len(student) > 200 or not student.isprintable():
        raise SchedlabError("A student id is one line of at most 200 characters.")
    if student:
        seed = seed_for(student, scenario.assignment, scenario.name)
    if not 0 <= (seed or 0) < 2**63:
        raise SchedlabError("A seed is a whole number from 0 to 2**63 - 1.")
    return LabSpec(scenario.name, cluster, str(scenario.folder), seed or 0, student, scenario.assignment)
