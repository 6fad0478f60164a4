"""A lab's notebook in an nbgrader course."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from schedlab_clusters.errors import SchedlabError

from ...runner.journal import SUFFIX
from ...scenario.loading import Scenario
from ..folders import ASSIGNED_LABS
from ..lms.nbgrader import TEST_CELL
from .cells import CAUSE_CELL, FIX_CELL, FIX_HEADING, FIX_TAG

CAUSE_POINTS = 10
_ASKING = '# Type your student id between the quotes. It chooses your variant.\nstudent = ""'
_INTRODUCTION = """\
# {title}

Run the cells in order. `Lab.start` stages your own variant of this incident and shows your brief.

Fix the cluster in a terminal (**File ▸ New ▸ Terminal**), in cells, or both. All that you do to it is saved as you
go in `{journal}`, beside this notebook, and that file is what is graded. {hand_in}

Your work is still there after a restart, or after another lab. `lab.reset()` discards it, and
`lab.reset(undo=True)` brings it back."""
_HAND_IN = """\
Always hand in that file. nbgrader's
**Submit** sends it with the notebook. On Gradescope or your course's site, upload it yourself: the notebook alone
earns no points for the lab there."""
# Notebooks of earlier releases say this, which is true only under nbgrader.
_HAND_IN_ALONE = re.compile(
    r"Hand it in with the notebook\. If you hand in\sthe notebook alone, only your cells count\."
)
_QUESTION = """\
## What was the cause?

Quote the output from your own cluster that showed it. Name each object and field that was wrong, with its value. Then
say why your fix will last."""


def write_notebook(scenario: Scenario, source: Path, ask_id: bool) -> list[str]:
    """An existing notebook keeps all that the instructor has written. Returns what they should know."""
    path = source / f"{scenario.name}.ipynb"
    if not path.exists():
        source.mkdir(parents=True, exist_ok=True)
        nbformat.write(_notebook(scenario, ask_id), path)
        return [f"Wrote {path}"]
    notebook, changes = _read(path), []
    # nbgrader takes no new answer cell once it has submissions.
    is_collected = any(source.parents[1].glob(f"submitted/*/{source.name}"))
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        if role.get("grade_id") == TEST_CELL and role.get("points") != scenario.max_score:
            changes.append(
                f"Its test cell was worth {role.get('points')} points, and is now worth {scenario.max_score}."
            )
            role["points"] = scenario.max_score
        if FIX_TAG in cell.metadata.get("tags", []) and not role and not is_collected:
            cell.metadata.update(_fix_cell().metadata)
            changes.append("What you write under Your fix is now removed from the students' copy.")
        if _HAND_IN_ALONE.search(cell.source):
            cell.source = _HAND_IN_ALONE.sub(_HAND_IN, cell.source)
            changes.append("It now tells students that the notebook alone is not enough to hand in.")
    if changes:
        nbformat.write(notebook, path)
    lines = [f"Updated the lab {scenario.name}, and kept {path}{'.' if changes else ' as it is.'}", *changes]
    if ask_id and not asks_id(source, scenario.name):
        lines.append("Note: --ask-id has no effect on a notebook that exists. Remove it, or use a new assignment.")
    return lines


def asks_id(source: Path, lab: str) -> bool:
    """The notebook decides, since it may be older than this run of `assign`."""
    return any(cell.source == _ASKING for cell in _read(source / f"{lab}.ipynb").cells)


def _read(path: Path) -> Any:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise SchedlabError(f"{path} cannot be read as a notebook. Repair it, or remove it to get a new one.") from None


def _role(grade_id: str, *, points: int | None = None, is_answer: bool = False) -> dict[str, Any]:
    role = {"grade_id": grade_id, "schema_version": 3, "task": False, "locked": not is_answer, "solution": is_answer}
    return {"nbgrader": role | {"grade": points is not None} | ({} if points is None else {"points": points})}


def _fix_cell() -> Any:
    """nbgrader replaces an answer cell with a stub. If the course's stub raises, the second tag lets Run All go on."""
    return new_code_cell("", metadata=_role(FIX_CELL, is_answer=True) | {"tags": [FIX_TAG, "raises-exception"]})


def _notebook(scenario: Scenario, ask_id: bool) -> nbformat.NotebookNode:
    introduction = _INTRODUCTION.format(title=scenario.title, journal=f"{scenario.name}{SUFFIX}", hand_in=_HAND_IN)
    arguments = json.dumps(f"{ASSIGNED_LABS}/{scenario.name}") + (", student=student" if ask_id else "")
    cause = _role(CAUSE_CELL, points=CAUSE_POINTS, is_answer=True)
    cells = [
        new_markdown_cell(introduction, metadata=_role("introduction")),
        *([new_code_cell(_ASKING, metadata={"deletable": False})] if ask_id else []),
        new_code_cell(f"from schedlab import Lab\n\nlab = Lab.start({arguments})", metadata=_role("start")),
        new_code_cell("lab", metadata=_role("panel")),
        new_markdown_cell(f"## {FIX_HEADING}\n\nIn a cell, put `!` before a command. Add as many cells as you like."),
        _fix_cell(),
        new_code_cell("lab.score()", metadata=_role(TEST_CELL, points=scenario.max_score)),
        new_markdown_cell(_QUESTION),
        new_markdown_cell(scenario.debrief or "Marked by hand.", metadata=cause),
    ]
    kernel = {"name": "schedlab", "display_name": "schedlab", "language": "python"}
    notebook: nbformat.NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    return notebook
