"""Takes the place of nbgrader's Execute, under `autograde` and Validate. It decides which cells of a lab are run."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.preprocessors import Execute

from schedlab_clusters.errors import SchedlabError

from ...folders import is_instructors
from ...lms.nbgrader import TEST_CELL
from ..cells import CAUSE_CELL, Cell, LabCells, for_further_tests, id_of, is_test, typed_id
from ..run import LabNotGraded, NbgraderRun, is_autograde
from . import outputs
from .gradebook import lab_in_gradebook
from .lab_client import KERNEL, LabClient

# Among the resources of a conversion: the ids of the test cells that a person must mark.
TO_MARK = "schedlab_to_mark"
MARKERS_TAG = "for-the-marker"
_FOR_THE_MARKER = "**For the marker: the cause in this student's variant.** It is left out of their feedback."
_PREPARING = "import schedlab.classroom.nbgrader.kernel; schedlab.classroom.nbgrader.kernel.prepare_further_tests()"


class LabExecute(Execute):
    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> tuple[Any, Any]:
        # Under autograde the notebook is the student's word, so the course says whether it is a lab's.
        lab = lab_in_gradebook(resources["nbgrader"]) if is_autograde() else LabCells.of(nb.cells)
        if lab:
            self._grade(nb, lab, resources)
        else:
            nb, resources = super().preprocess(nb, resources, km)
        if is_autograde():
            resources[TO_MARK] = self._to_mark(nb.cells, lab)
            _show_cause(nb)
        return nb, resources

    def setup_kernel(self, **options: Any) -> Any:
        """A notebook that is no lab's may use schedlab's kernel too, which must know that the plug-in is in force."""
        if is_autograde() and self.nb.metadata.get("kernelspec", {}).get("name") == KERNEL:
            run = NbgraderRun(self.resources["nbgrader"]["student"], self._course())
            options["env"] = {**options.get("env", os.environ), **run.as_environment()}
        return super().setup_kernel(**options)

    def _course(self) -> str:
        """The parent is an exporter, whose parent is nbgrader's converter."""
        return str(Path(self.parent.parent.coursedir.root).resolve())

    def _grade(self, nb: Any, lab: LabCells, resources: Any) -> None:
        intact = {id_of(cell): cell for cell in nb.cells if lab.is_intact(cell)}
        try:
            if missing := [name for name in (lab.start, TEST_CELL) if name not in intact]:
                raise SchedlabError(f"Could not grade: the notebook has lost its cell `{missing[0]}`.")
            run = self._run_of(lab, resources)
        except SchedlabError as error:
            self.log.warning("%s", error)
            for cell in filter(is_test, nb.cells):
                cell.outputs = [outputs.not_graded(str(error), will_be_marked=is_autograde())]
            return
        start, test, cells = intact[lab.start], intact[TEST_CELL], list(nb.cells)
        if run.by_journal:
            # The lab is graded first, so that no answer to a further question can touch its score.
            cells = [new_code_cell(f"student = {typed_id(nb.cells)!r}"), start, test]
            if further := for_further_tests(nb.cells, lab, self._instructors_code(nb, resources)):
                cells += [new_code_cell(_PREPARING), *further]
        LabClient(parent=self.parent).run_cells(nb, cells, start, test, run, resources)

    def _run_of(self, lab: LabCells, resources: Any) -> NbgraderRun:
        # Every Jupyter server imports this module, and should not wait for the scenario's models.
        from ....runner.journal import SUFFIX
        from ..filing import filing_id

        folder = Path(resources["metadata"]["path"]) if is_autograde() else Path.cwd()
        by_journal = (folder / f"{lab.lab}{SUFFIX}").is_file()
        if is_autograde():
            return NbgraderRun(resources["nbgrader"]["student"], self._course(), by_journal)
        if is_instructors(folder):
            return NbgraderRun()
        # `nbgrader submit` uses an id from the configuration, if there is one.
        configured = str(self.config.CourseDirectory.get("student_id", "")).strip("*")
        return NbgraderRun(configured or filing_id(folder) or "", by_journal=by_journal)

    def _instructors_code(self, nb: Any, resources: Any) -> set[str]:
        """On a student's own computer there is nothing to compare with, and nothing to protect."""
        if is_autograde():
            names = resources["nbgrader"]
            nb = nbformat.read(Path(self._course(), "source", names["assignment"], f"{names['notebook']}.ipynb"), 4)
        return {cell.source for cell in nb.cells if cell.cell_type == "code" and not id_of(cell)}

    def _to_mark(self, cells: Sequence[Cell], lab: LabCells | None) -> list[str]:
        """Where the lab has no score, another test that failed may have failed for that reason."""
        errors = [error for cell in cells if (error := outputs.error_of(cell))]
        reasons = [error.evalue for error in errors if error.ename == LabNotGraded.__name__]
        failed = [id_of(cell) for cell in cells if reasons and is_test(cell) and outputs.has_failed(cell)]
        if lab and not any(id_of(cell) == TEST_CELL and is_test(cell) for cell in cells):
            failed.append(TEST_CELL)
        if failed:
            self.log.warning("To mark by hand: %s. %s", ", ".join(failed), next(iter(reasons), ""))
        return failed


def _show_cause(nb: Any) -> None:
    """Move the debrief from the test cell's output to a cell under the written answer."""
    if causes := [cause for cell in nb.cells for cause in outputs.take_causes(cell)]:
        note = new_markdown_cell(f"{_FOR_THE_MARKER}\n\n{causes[-1]}", metadata={"tags": [MARKERS_TAG]})
        if nb.nbformat_minor < 5:  # Cells have had ids only since then.
            del note["id"]
        answer = next((place for place, cell in enumerate(nb.cells) if id_of(cell) == CAUSE_CELL), len(nb.cells))
        nb.cells.insert(answer + 1, note)
