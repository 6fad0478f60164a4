"""The `grade_lab` fixture. pytest loads this in every project of the environment, so it imports late."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ..views.result import CheckResult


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
        if student or work.student or scenario.assignment:
            spec = spec_for(scenario, DEFAULT.name, None, student or work.student)
        else:
            spec = LabSpec(scenario.name, folder=str(scenario.folder), seed=work.seed)
        if reason := not_theirs(work, spec):
            pytest.fail(f"Flagged: {reason}", pytrace=False)
        variant = load_scenario(scenario.folder, spec.seed)
        # pytest runs in the student's own repository, where their code runs anyway.
        graded = grade_journal(home, variant, work, run_learner_code=True)
        if graded.doubt:
            warnings.warn(f"{journal} needs review. {graded.doubt}", stacklevel=2)
        return CheckResult(variant, graded.report)

    with scratch_home() as home:
        yield grade
