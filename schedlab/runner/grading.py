"""Grades a journal. `grade`, nbgrader, the pytest fixture and `verify --replay` all come through here."""

from dataclasses import dataclass

from schedlab_clusters.backends import DEFAULT
from schedlab_grader import Report

from ..home import Home
from ..scenario.loading import Scenario
from ..shell import files
from .journal import Journal
from .run import Run


@dataclass(frozen=True)
class JournalGrade:
    report: Report
    skipped: dict[int, str]  # why each step that could not be done was skipped, by its number


def grade_journal(home: Home, scenario: Scenario, journal: Journal, *, run_learner_code: bool) -> JournalGrade:
    """Stage the lab on the cluster of a scratch home, replay the journal, and grade the settled cluster.

    `run_learner_code` says whether the Python in the journal's files may be run, for the checks that test it.
    """
    run = Run(home, DEFAULT.open(home.folder), scenario)
    files.install(home)
    with run.stopped_on_failure():
        run.stage()
        skipped = run.replay(journal.steps)
        files.connect(home, run.cluster.access(), scenario.name)
    return JournalGrade(run.settle_and_grade(journal.files, run_learner_code=run_learner_code), skipped)
