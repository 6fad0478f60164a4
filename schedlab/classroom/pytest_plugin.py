"""The `grade_lab` fixture. pytest loads this in every project of the environment, so it imports late."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..views.result import CheckResult

# In this order. The last two name whoever started the job, on GitHub Actions and on GitLab CI.
_STUDENT_SETTINGS = ("SCHEDLAB_STUDENT", "GITHUB_ACTOR", "GITLAB_USER_LOGIN")


def _student_of_this_job(journal: str | Path) -> tuple[str, str]:
    """Returns the id, and the setting that gave it. The journal's own word is not enough, since it may be a copy."""
    for setting in _STUDENT_SETTINGS:
        if student := os.environ.get(setting, "").strip():
            return student, setting
    pytest.fail(
        f"{journal} is one student's work, and nothing says whose work is being graded. "
        "Set SCHEDLAB_STUDENT to that student's id, or pass student= to grade_lab.",
        pytrace=False,
    )


@pytest.fixture(scope="session")
def grade_lab() -> Iterator[Callable[..., "CheckResult"]]:
    """grade_lab(lab, journal, student=None) replays a journal on a private cluster, and returns its check."""
    from schedlab_clusters.backends import DEFAULT

    from ..runner.grading import grade_journal
    from ..runner.journal import read_journal
    from ..runner.scratch import scratch_home
    from ..scenario.catalog import find_lab
    from ..scenario.loading import load_scenario
    from ..session.spec import LabSpec, spec_for
    from ..views.result import CheckResult
    from .marking import not_theirs

    def grade(lab: str | Path, journal: str | Path, *, student: str | None = None) -> CheckResult:
        if not Path(journal).is_file():
            pytest.fail(f"{journal} is missing. Write it with: schedlab submit -o {journal}", pytrace=False)
        scenario, work = load_scenario(find_lab(str(lab))), read_journal(Path(journal))
        student, origin = (student or "").strip(), ""
        if not student and (work.student or scenario.assignment):
            student, setting = _student_of_this_job(journal)
            origin = f" That id is from {setting}. To give another, set SCHEDLAB_STUDENT or pass student=."
        if student:
            spec = spec_for(scenario, DEFAULT.name, None, student)
        else:
            spec = LabSpec(scenario.name, folder=str(scenario.folder), seed=work.seed)
        if reason := not_theirs(work, spec):
            pytest.fail(f"Flagged: {reason}{origin}", pytrace=False)
        variant = load_scenario(scenario.folder, spec.seed)
        # pytest runs in the student's own repository, where their code runs anyway.
        graded = grade_journal(home, variant, work, run_learner_code=True)
        if graded.doubt:
            pytest.fail(f"{journal} needs review, so it has no score. {graded.doubt}", pytrace=False)
        return CheckResult(variant, graded.report)

    with scratch_home() as home:
        yield grade
