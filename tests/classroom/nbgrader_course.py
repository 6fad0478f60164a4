"""Assignments as an instructor edits them and as students hand them in, for tests that run the real nbgrader."""

import json
import shutil
from contextlib import chdir, contextmanager

import nbformat
from nbgrader.api import Gradebook
from nbgrader.apps import NbGrader, NbGraderAPI

from schedlab.scenario.catalog import find_lab
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import seed_for

from .handing_in import LAB, LABEL_STEP, SELECTOR_STEP

TASK = "task-1"
NOTEBOOK, JOURNAL = f"{TASK}.ipynb", f"{TASK}.journal.json"
WHOLE_FIX = (LABEL_STEP, SELECTOR_STEP)


def journal(student, *steps, assignment="ps1", **head):
    seed = seed_for(student, assignment, TASK)
    varied = load_scenario(find_lab(LAB), seed).variant.data(list(steps))
    whose = {"format": 2, "lab": TASK, "seed": seed, "student": student, "assignment": assignment}
    return json.dumps(whose | head | {"steps": varied})


@contextmanager
def editing(path):
    notebook = nbformat.read(path, 4)
    yield notebook.cells
    nbformat.write(notebook, path)


def place_of(cells, grade_id):
    return [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in cells].index(grade_id)


def cell_of(cells, grade_id):
    return cells[place_of(cells, grade_id)]


def with_role(cell, grade_id, *, points=None, is_answer=False):
    role = {"grade_id": grade_id, "schema_version": 3, "task": False, "locked": not is_answer, "solution": is_answer}
    cell.metadata.nbgrader = role | {"grade": points is not None} | ({} if points is None else {"points": points})
    return cell


def settings_of(course):
    """As nbgrader's pages in JupyterLab load them. Its commands would each take seconds to start."""
    app = NbGrader()
    with chdir(course):
        app.load_config_file()
    app.config.CourseDirectory.update(root=str(course), course_id=course.name)
    app.config.Exchange.update(root=str(course.parent / "exchange"), cache=str(course.parent / "cache"))
    return app.config


def generate(course):
    """Returns the log."""
    outcome = NbGraderAPI(config=settings_of(course)).generate_assignment("ps1")
    assert outcome["success"], outcome
    return outcome["log"]


def copy_of_release(course, folder, work=None):
    """`work` is the text of the journal."""
    shutil.copytree(course / "release" / folder.name, folder)
    if work is not None:
        (folder / JOURNAL).write_text(work)
    return folder


def type_id(folder, student):
    with editing(folder / NOTEBOOK) as cells:
        next(cell for cell in cells if "student = " in cell.source).source = f'student = "{student}"'


def gradebook_of(course):
    return Gradebook(f"sqlite:///{course}/gradebook.db", course.name)


def grades(course, grade_id="cluster", assignment="ps1"):
    """Each student's automatic score for that cell, and whether it needs a mark by hand."""
    with gradebook_of(course) as gradebook:
        students = [submission.student.id for submission in gradebook.assignment_submissions(assignment)]
        found = {student: gradebook.find_grade(grade_id, TASK, assignment, student) for student in students}
        return {student: (grade.auto_score, grade.needs_manual_grade) for student, grade in found.items()}
