"""`nbgrader export`, without the scores that are not final."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from ....runner.journal import SUFFIX
from .gradebook import lab_of

_SCORES = ("raw_score", "late_submission_penalty", "score")


class FinalGradesExport(CsvExportPlugin):
    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        if not (waiting := dict(self._waiting(gradebook))):
            return
        path = Path(self.to or "grades.csv")
        # nbgrader quotes nothing, so a name with a comma makes its row longer. The scores are counted from the end.
        heading, *rows = (line.split(",") for line in path.read_text().splitlines())
        for row in rows:
            assignment, student = row[heading.index("assignment")], row[heading.index("student_id")]
            if reason := waiting.get((assignment, student)):
                self.log.warning("The score of %s in %s is left empty: %s.", student, assignment, reason)
                for column in _SCORES:
                    row[heading.index(column) - len(heading)] = ""
        path.write_text("".join(",".join(row) + "\n" for row in (heading, *rows)))

    def _waiting(self, gradebook: Any) -> Iterator[tuple[tuple[str, str], str]]:
        """Each assignment and student without a final score, and why."""
        course = self.parent.coursedir
        for assignment in gradebook.assignments:
            if not (labs := {notebook.name: lab.lab for notebook in assignment.notebooks if (lab := lab_of(notebook))}):
                continue
            submissions = {submission.student.id: submission for submission in assignment.submissions}
            for student in gradebook.students:
                folder = Path(course.format_path(course.submitted_directory, student.id, assignment.name))
                if reason := _why_not_final(submissions.get(student.id), Path(course.root, folder), labs):
                    yield (assignment.name, student.id), reason


def _why_not_final(submission: Any, folder: Path, labs: dict[str, str]) -> str:
    for notebook, lab in labs.items():
        if (folder / f"{lab}{SUFFIX}").exists() and not (folder / f"{notebook}.ipynb").exists():
            return f"its journal came without {notebook}.ipynb. Copy the released one to {folder}, and autograde again"
    if not submission:
        return "it has not been autograded" if any(folder.glob("*.ipynb")) else ""
    return "it has work to mark in Formgrader" if submission.needs_manual_grade else ""
