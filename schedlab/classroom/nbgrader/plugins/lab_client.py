"""Runs chosen cells of a lab's notebook. Whatever goes wrong, the test cell ends with a score or a plain sentence."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_notebook
from nbgrader.preprocessors import Execute
from traitlets import Integer

from ....home import Home
from ..cells import Cell, is_test
from ..run import LabNotGraded, NbgraderRun, is_autograde
from . import outputs

KERNEL = "schedlab"


class LabClient(Execute):
    # A student has no configuration of the course, and Validate should wait as long as autograde does.
    timeout = Integer(180, allow_none=True, help="The seconds that a student's cell may take.").tag(config=True)
    # The first run downloads Kubernetes, and a replay that is in doubt is repeated with longer waits.
    lab_timeout = Integer(900, help="The seconds that staging a lab may take, and grading it.").tag(config=True)

    def run_cells(self, nb: Any, cells: list[Cell], start: Cell, test: Cell, run: NbgraderRun, resources: Any) -> None:
        """The cells may be the notebook's own, and then get their outputs in place."""
        self._start, self._test, self._run = start, test, run
        self._finished: list[Cell] = []
        self._running = start
        self.timeout_func = self._seconds_for
        chosen, fault = new_notebook(), ""
        chosen.cells = cells
        try:
            self.preprocess(chosen, resources)
            nb.metadata.language_info = chosen.metadata.language_info
        except (CellTimeoutError, DeadKernelError, RuntimeError) as error:
            logging.getLogger(__name__).exception("The notebook's kernel failed")
            is_late = isinstance(error, CellTimeoutError)
            fault = self._too_long(self._running) if is_late else f"Could not grade: the kernel stopped ({error})."
        self._conclude(nb.cells, fault)

    def setup_kernel(self, **options: Any) -> Any:
        # Any other kernel would import modules from the student's folder.
        self.kernel_name = KERNEL
        environment = os.environ | _absolute_search_paths() | self._run.as_environment()
        return super().setup_kernel(**options | {"env": environment})

    def preprocess_cell(self, cell: Cell, resources: Any, index: int) -> tuple[Cell, Any]:
        # Without their lab, the cells that follow could only fail.
        if not outputs.error_of(self._start):
            if cell is self._start or is_test(cell):
                # nbgrader gives full marks to a test cell that a tag has made it skip.
                cell.metadata.pop("tags", None)
            self._running = cell
            super().preprocess_cell(cell, resources, index)
            self._finished.append(cell)
        return cell, resources

    def _seconds_for(self, cell: Cell) -> int | None:
        return self.lab_timeout if cell is self._start or cell is self._test else self.timeout

    def _too_long(self, cell: Cell) -> str:
        return f"Could not grade: a cell took longer than {self._seconds_for(cell)} s, and was stopped."

    def _conclude(self, cells: Sequence[Cell], fault: str) -> None:
        if reason := self._why_it_failed(self._start):
            fault = reason
            self._start.outputs = [outputs.not_graded(reason, will_be_marked=False)]
        for cell in filter(is_test, cells):
            # nbgrader gives full marks to a test cell without outputs.
            if not any(cell is finished for finished in self._finished):
                cell.outputs = [outputs.not_graded(fault)]
            elif cell is self._test:
                self._conclude_test(cell)

    def _conclude_test(self, cell: Cell) -> None:
        reason, points = self._why_it_failed(cell), outputs.points_of(cell)
        said = [output for output in cell.outputs if output.output_type in ("stream", "display_data")]
        if reason or points is None:
            cell.outputs = [*said, outputs.not_graded(reason or "Could not grade: the test cell showed no score.")]
        else:
            cell.outputs = [*said, outputs.score(points)]
        # nbgrader gives 0 for any text on standard error, and Validate shows no other text.
        is_shown = not is_autograde() and (bool(reason) or points != cell.metadata.nbgrader.get("points"))
        outputs.send_text_to(cell, "stderr" if is_shown else "stdout")

    def _why_it_failed(self, cell: Cell) -> str:
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if not errors:
            return ""
        if any(error.ename == CellTimeoutError.__name__ for error in errors):
            return self._too_long(cell)
        if (error := errors[0]).ename == LabNotGraded.__name__:
            return str(error.evalue)
        logging.getLogger(__name__).error("A cell failed under nbgrader:\n%s", "\n".join(error.traceback))
        return (
            f"Could not grade: the cell that {'starts' if cell is self._start else 'grades'} the lab failed with "
            f"{error.ename}: {error.evalue[:300]}. The details are in {Home.default().log}."
        )


def _absolute_search_paths() -> dict[str, str]:
    """In the kernel, an entry such as `.` would mean the student's folder."""
    paths = {name: os.environ[name].split(os.pathsep) for name in ("PATH", "PYTHONPATH") if os.environ.get(name)}
    return {name: os.pathsep.join(str(Path(entry).absolute()) for entry in path) for name, path in paths.items()}
