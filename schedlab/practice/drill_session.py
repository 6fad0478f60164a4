"""A drill while it runs. Its journal tells what the learner did only until a reset, so their progress keeps that."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from schedlab_grader import Report

from ..session.progress import LabProgress, read_progress
from ..session.session import Session
from .drill_journal import add_work_in_journal


class DrillSession(Session):
    @contextmanager
    def _updating_progress(self) -> Iterator[LabProgress]:
        """A reset updates the progress before it discards the journal."""
        with super()._updating_progress() as entry:
            add_work_in_journal(self.home, self.spec.lab, entry)
            yield entry

    def note_result(self, report: Report, as_of: float, texts: Mapping[str, str]) -> None:
        known = read_progress(self.home).get(self.spec.lab, LabProgress())
        met = {result.id for result in report.results if result.passed}
        if report.score and not met.issubset(known.goals_met):
            with self._updating_progress() as entry:
                entry.goals_met = sorted(met.union(entry.goals_met))
        super().note_result(report, as_of, texts)
