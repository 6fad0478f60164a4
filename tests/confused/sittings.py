"""The types of session: how each is begun, scored, taken up again and finally graded."""

import shutil
from typing import NamedTuple

from clusters.tests.model.scheduling.puzzles import FOLDER, VERDICTS
from schedlab.drills.recipe import Recipe
from schedlab.exam.paper import Form
from schedlab.exam.runner import ExamRunner
from schedlab.runner.grading import grade_journal
from schedlab.runner.journal import read_journal
from schedlab.scenario.catalog import list_labs
from schedlab.session_factory import HOOKS, drill_session, lab_session, playground_session, twin_session

_LABS_TO_VISIT = ("missing-toleration", "selector-mismatch")


class Grade(NamedTuple):
    score: int
    flag: str  # why it needs review, if it does


class Sitting:
    is_graded = True

    def __init__(self, home, chance):
        self.home, self.chance = home, chance
        self.notebook_folder = home.folder / "notebook"
        self.session = self.open()

    def open(self):
        raise NotImplementedError

    def begin(self):
        self.session.take_over()
        # Only now, when the last session's writer has ended.
        shutil.rmtree(self.notebook_folder, ignore_errors=True)
        self.notebook_folder.mkdir()
        self.session.start(self.notebook_folder)

    def score(self):
        if self.is_graded:
            return self.session.check().score
        self.session.wait_until_settled()
        return None

    def visit_another(self, learner):
        other = next(lab for lab in _LABS_TO_VISIT if lab != self.session.spec.lab)
        lab_session(self.home, other, 0, "sim").start()

    def resume(self):
        """Returns what the learner is told."""
        return self.session.start(self.notebook_folder)

    def handed_in(self):
        """The copy of the journal that leaves the learner's computer, if one does."""
        return self.notebook_folder / self.session.work_dir.journal.name if self.is_graded else None

    def grade(self, journal):
        graded = grade_journal(self.home, self.session.scenario, read_journal(journal), run_learner_code=True)
        return Grade(graded.report.score, graded.doubt)


class Lab(Sitting):
    def open(self):
        return lab_session(self.home, self.chance.choice(list_labs()).name, self.chance.randrange(3), "sim")


class Drill(Sitting):
    def open(self):
        return drill_session(self.home, Recipe.of_seed(self.chance.randrange(10**6)), "sim")


class Playground(Sitting):
    is_graded = False

    def open(self):
        return playground_session(self.home, self.chance.choice([2, 3]), self.chance.choice([0, 2]), "sim")


class Twin(Sitting):
    is_graded = False

    def open(self):
        dump = FOLDER / self.chance.choice(sorted(VERDICTS))
        return twin_session(self.home, [str(dump)], None, [], "sim")


class Exam(Sitting):
    """The work is on its first task. A visit is to the second, and the grade is the one in the exam's result."""

    def open(self):
        self.runner = ExamRunner(self.home, HOOKS)
        self.exam = self.runner.begin(Form(minutes=120, tasks=2), self.chance.randrange(10**6), "sim", [])
        return self.runner.session_of(self.exam, 1)

    def begin(self):
        """An exam begins as it is opened."""

    def score(self):
        return self.session.grade_and_record().score

    def visit_another(self, learner):
        self.runner.go_to(self.exam, 2)
        learner.work(self.runner.session_of(self.exam, 2), moves=1)

    def resume(self):
        return self.runner.go_to(self.exam, 1)

    def handed_in(self):
        return None

    def grade(self, journal):
        self.runner.finish(self.exam)
        task = self.exam.tasks[0]
        outcome = task.outcome
        return Grade(task.score, "" if outcome == "graded" else f"{outcome}: {task.note}")
