"""Grades a journal on the revision of the lab that its student worked on."""

from dataclasses import dataclass, replace

from ..home import Home
from ..runner.grading import JournalGrade, grade_journal
from ..runner.journal import Journal
from ..scenario.archive import Archive
from ..scenario.loading import Scenario
from ..scenario.revision import Revision


@dataclass(frozen=True)
class RevisedLab:
    current: Scenario  # in the student's variant
    seed: int
    archive: Archive | None
    # Whether today's goals also apply to work on another staging, for which they may not have been written.
    has_latest_goals: bool = False

    def grade(
        self, home: Home, journal: Journal, *, run_learner_code: bool
    ) -> tuple[Scenario, JournalGrade, list[str]]:
        """Returns the scenario that it was graded by, its grade, and notes for the instructor."""
        tried = []
        for scenario, as_given in self._candidates(journal):
            graded = grade_journal(home, scenario, journal, run_learner_code=run_learner_code, as_given=as_given)
            tried.append((scenario, graded, self._notes(journal, scenario)))
            if graded.report.passed:
                return tried[-1]
        scenario, graded, notes = min(tried, key=lambda each: (len(each[1].skipped), -each[1].report.score))
        # Unless its steps fit only one of the stagings, nothing tells which of them the student had.
        scores = {other.report.score for _, other, _ in tried if len(other.skipped) == len(graded.skipped)}
        if len(scores) > 1:
            doubt = f"The journal names no revision of the lab, and scores from {min(scores)} to {max(scores)} on them."
            graded = replace(graded, doubt=doubt)
        return scenario, graded, notes

    def _candidates(self, journal: Journal) -> list[tuple[Scenario, Scenario | None]]:
        """A journal of format 1 does not name its revision, so each staging is tried, the newest first."""
        current, archive = self.current, self.archive
        if not archive:
            return [(current, None)]
        wanted = [Revision.parse(journal.revision)] if journal.revision else list(archive.revisions(current))
        found: dict[tuple[str, str], tuple[Scenario, Scenario | None]] = {}
        for revision in wanted:
            staged = archive.staged_as(current, revision, self.seed) or current
            latest = archive.with_goals_of(current, staged, current.revision.goals) if self.has_latest_goals else None
            found.setdefault(revision[:2], (latest or staged, archive.with_goals_of(current, staged, revision.goals)))
        return list(found.values())

    def _notes(self, journal: Journal, scenario: Scenario) -> list[str]:
        notes = [f"The student's drill is {scenario.member}."] if scenario.member else []
        if not scenario.revision.stages_like(self.current.revision):
            notes.append("Graded on an earlier revision of the lab, which is the one that the student worked on.")
        if journal.revision and Revision.parse(journal.revision).goals != scenario.revision.goals:
            notes.append("The goals have been changed since the student's work.")
        return notes
