"""The exporters of nbgrader's converters. A course keeps its own lists of preprocessors, since these wrap them."""

import copy
from typing import Any

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.preprocessors import Execute

from ...lms.nbgrader import TEST_CELL
from ..cells import FIX_HEADING, FIX_TAG, LabCells, under_your_fix
from ..run import forget_execution
from .execute import MARKERS_TAG, TO_MARK, LabExecute
from .gradebook import ask_for_marks, lab_in_gradebook


class ReleaseExporter(NotebookExporter):
    """Takes the instructor's fix out of the students' copy. nbgrader itself clears the answer cells and all outputs."""

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        if LabCells.of(nb.cells) or any(FIX_TAG in cell.metadata.get("tags", []) for cell in nb.cells):
            nb = copy.deepcopy(nb)
            # A saved panel shows the cluster after the fix.
            nb.metadata.pop("widgets", None)
            for place in sorted(under_your_fix(nb.cells), reverse=True):
                if source := nb.cells[place].source.strip():
                    self.log.warning('Not released, as it is under "%s": %.60s', FIX_HEADING, source.splitlines()[0])
                if nb.cells[place].cell_type == "code":
                    nb.cells[place].update(source="", outputs=[], execution_count=None)
                else:
                    del nb.cells[place]
        return super().from_notebook_node(nb, resources, **options)


class AutogradeExporter(NotebookExporter):
    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        return super().register_preprocessor(LabExecute if preprocessor is Execute else preprocessor, enabled)

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        """A lab is work to mark until a run has given it a score, so no failure leaves a 0 or an earlier score."""
        names = resources["nbgrader"]
        to_mark = [TEST_CELL] if lab_in_gradebook(names) else []
        try:
            output, resources = super().from_filename(filename, resources, **options)
            to_mark = resources.get(TO_MARK, to_mark)
        except Exception:
            forget_execution()
            raise
        finally:
            ask_for_marks(names, to_mark)
        return output, resources


class FeedbackExporter(HTMLExporter):
    """Leaves the cause out, since a student may hand in again, and a classmate may have the same lab."""

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        nb = copy.copy(nb)
        nb.cells = [cell for cell in nb.cells if MARKERS_TAG not in cell.metadata.get("tags", [])]
        return super().from_notebook_node(nb, resources, **options)
