"""Proves a lab on the simulator: it starts at 0, every fix earns full marks, every non-fix is caught."""

import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from schedlab_grader import Report

from .home import Home
from .scenario import Attempt
from .session import Session
from .tools.environment import NOTEBOOK_LAB, lab_environment

_ATTEMPT_SECONDS = 180
# A Python attempt runs as a cell would, after the notebook's first.
_AS_A_CELL = "import sys; from schedlab import Lab; exec(sys.argv[2], {'lab': Lab.start(sys.argv[1])})"


@dataclass(frozen=True)
class Finding:
    subject: str
    fault: str | None


def verify_lab(home: Home, lab: str, seed: int) -> Iterator[Finding]:
    session = Session.of_lab(home, lab, seed, "sim")
    fixes, non_fixes = session.scenario.fixes(), session.scenario.non_fixes()
    session.start()
    session.reset()
    yield Finding("untouched", _fault_of_start(session.check()))
    if len(fixes) < 2 or len(non_fixes) < 4:
        yield Finding("attempts", f"a lab needs 2 fixes and 4 non-fixes, and has {len(fixes)} and {len(non_fixes)}")
    for number, attempt in enumerate([*fixes, *non_fixes]):
        if number:
            session.reset()
        judge = _fault_of_fix if attempt in fixes else _fault_of_non_fix
        fault = run_attempt(session, attempt) or judge(attempt, session.check())
        yield Finding(f"{attempt.path.parent.name}/{attempt.path.name}", fault)


def run_attempt(session: Session, attempt: Attempt) -> str | None:
    """Returns why it did not run to its end, if it did not."""
    if attempt.path.suffix == ".py":
        command = [sys.executable, "-P", "-c", _AS_A_CELL, session.plan.folder, attempt.text]
    else:
        command = ["bash", "-e", "-o", "pipefail", "-c", attempt.text]
    environment = lab_environment(session.home, os.environ) | {NOTEBOOK_LAB: session.plan.lab}
    try:
        done = subprocess.run(
            command,
            cwd=session.home.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_ATTEMPT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"it still ran after {_ATTEMPT_SECONDS} s"
    return f"it exited with {done.returncode}: {done.stderr.strip()[-600:]}" if done.returncode else None


def _failures(report: Report) -> str:
    failed = [f"{result.id}: {result.message}" for result in report.results if not result.passed]
    return "; ".join([*failed, *([f"not settled: {report.unsettled}"] if report.unsettled else [])]) or "none"


def _fault_of_start(report: Report) -> str | None:
    if report.score or report.passed:
        return f"it scores {report.score}, not 0"
    if report.unsettled or any(result.is_guard and not result.passed for result in report.results):
        return f"it starts unsettled or with a broken guard. Failing: {_failures(report)}"
    return None


def _fault_of_fix(attempt: Attempt, report: Report) -> str | None:
    return None if report.passed else f"it scores {report.score} of {report.max_score}. Failing: {_failures(report)}"


def _fault_of_non_fix(attempt: Attempt, report: Report) -> str | None:
    if not any(result.id == attempt.caught_by and not result.passed for result in report.results):
        return f"{attempt.caught_by} does not catch it. Failing: {_failures(report)}"
    if attempt.score not in (None, report.score):
        return f"it scores {report.score}, not {attempt.score}. Failing: {_failures(report)}"
    return None
