"""What the plug-ins read from nbgrader's database, and write to it."""

from collections.abc import Iterable, Mapping
from typing import Any

from nbgrader.api import Gradebook

from ..cells import LabCells


def lab_of(notebook: Any) -> LabCells | None:
    """From a notebook's record, which holds its cells as they were released."""
    cells = (cell for cell in notebook.source_cells if cell.locked and cell.cell_type == "code")
    return LabCells.among({cell.name: cell.source for cell in cells})


def lab_in_gradebook(names: Mapping[str, str]) -> LabCells | None:
    """`names` is how nbgrader describes the notebook that it is converting."""
    with Gradebook(names["db_url"]) as gradebook:
        return lab_of(gradebook.find_notebook(names["notebook"], names["assignment"]))


def ask_for_marks(names: Mapping[str, str], cells: Iterable[str]) -> None:
    with Gradebook(names["db_url"]) as gradebook:
        for cell in cells:
            grade = gradebook.find_grade(cell, names["notebook"], names["assignment"], names["student"])
            grade.auto_score, grade.needs_manual_grade = None, True
        gradebook.db.commit()
