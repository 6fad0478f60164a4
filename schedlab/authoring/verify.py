"""Proves labs: each starts at 0, every fix earns full marks, and no non-fix or generic cheat passes."""

import os
import signal
import subprocess
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from schedlab_clusters.backends import backend_named
from schedlab_clusters.controlplane import programs
from schedlab_clusters.errors import SchedlabError
from schedlab_grader import Report

from ..home import Home
from ..lab_shell.environment import lab_environment
from ..lab_shell.notebook_binding import binding
from ..runner.grading import grade_journal
from ..runner.journal import read_journal
from ..runner.scratch import on_scratch_clusters
from ..scenario.attempts import Attempt
from ..scenario.loading import Scenario, load_scenario
from ..session.session import Session
from ..session.spec import LabSpec, chosen_cluster
from .cheats import generic_cheats
from .notebooks import objection_to_notebooks
from .standing import Standing, is_own_verdict

_ATTEMPT_SECONDS = 180
_LEARNERS_SETTINGS = ("SCHEDLAB_BOARD", "SCHEDLAB_IDLE_MINUTES")
# A Python attempt runs as a cell would, after the notebook's first.
_AS_A_CELL = "import sys; from schedlab import Lab; exec(sys.argv[2], {'lab': Lab.start(sys.argv[1])})"


@dataclass(frozen=True)
class Finding:
    subject: str
    objection: str | None
    is_left_out: bool = False


@dataclass(frozen=True)
class _Trial:
    """What is done after one staging: an answer, or else the generic cheats."""

    spec: LabSpec
    attempt: Attempt | None
    looks_at_the_start: bool = False


def verify_labs(
    folders: Sequence[Path],
    seeds: Sequence[int],
    *,
    replay: bool,
    jobs: int,
    cluster: str | None = None,
    quick: bool = False,
) -> Generator[Finding, None, None]:
    trials: list[_Trial] = []
    backend = backend_named(chosen_cluster(cluster))
    for folder in folders:
        for seed in seeds:
            scenario = load_scenario(folder, seed)
            if scenario.simulator_only and not backend.simulates_machines:
                yield Finding(f"{scenario.name}: left out, as it runs only on the simulator", None, is_left_out=True)
                break
            if obstacle := scenario.kubernetes.obstacle_on(programs.wanted_version()):
                yield Finding(f"{scenario.name}: left out, as it {obstacle}", None, is_left_out=True)
                break
            objection = _objection_to_parts(scenario)
            if not objection and seed == seeds[0]:
                objection = objection_to_notebooks(load_scenario(folder))
            if objection:
                yield Finding(scenario.name, objection)
            spec = LabSpec(scenario.name, backend.name, folder=str(scenario.folder), seed=seed)
            fixes = scenario.fixes()
            chosen = [fixes[seed % len(fixes)]] if quick and fixes else [*fixes, *scenario.non_fixes(), None]
            trials += [_Trial(spec, attempt, number == 0) for number, attempt in enumerate(chosen)]
    jobs = jobs if backend.runs_in_parallel else 1
    with closing(on_scratch_clusters(partial(_try, replay=replay), trials, jobs)) as tried:
        for findings in tried:
            yield from findings


def _try(home: Home, trial: _Trial, *, replay: bool) -> list[Finding]:
    spec, session, findings = trial.spec, Session(home, trial.spec), []
    lab = f"{spec.lab}{f' (seed {spec.seed})' if spec.seed else ''}"
    subject = _title(trial.attempt) if trial.attempt else "cheats"
    try:
        session.take_over()
        if trial.looks_at_the_start:
            findings.append(Finding(f"{lab}: untouched", objection_to_start(session.check())))
        if trial.attempt:
            findings.append(Finding(f"{lab}: {subject}", objection_to_answer(session, trial.attempt, replay=replay)))
        else:
            for cheat, report in tried_cheats(session):
                findings.append(Finding(f"{lab}: {_title(cheat)}", objection_to_cheat(cheat, report)))
    except SchedlabError as error:
        findings.append(Finding(f"{lab}: {subject}", str(error)))
    return findings


def cheats_for(session: Session) -> list[Attempt]:
    with session.running() as run:
        return list(generic_cheats(run.scenario, run.baseline))


def tried_cheats(session: Session) -> Iterator[tuple[Attempt, Report]]:
    """Try the cheats on a lab that was just staged. While one is yielded, the cluster is as that cheat left it."""
    start, cheats = _standing(session), cheats_for(session)
    before: Standing | None = None
    for cheat in cheats:
        if before and before.needs_new_staging:
            cheat, after = _on_a_new_staging(session, cheat)
        else:
            after = _standing_after(session, cheat)
            if before and not is_own_verdict(start, before, after):
                cheat, after = _on_a_new_staging(session, cheat)
        yield cheat, after.report
        before = after


def _on_a_new_staging(session: Session, cheat: Attempt) -> tuple[Attempt, Standing]:
    session.take_over()
    # It is written again, since pods may now have other names and nodes.
    cheat = next((each for each in cheats_for(session) if each.path == cheat.path), cheat)
    return cheat, _standing_after(session, cheat)


def _standing_after(session: Session, cheat: Attempt) -> Standing:
    if failure := run_attempt(session, cheat):
        raise SchedlabError(f"{cheat.path.name} could not be tried, nor the cheats after it: {failure}")
    return _standing(session)


def _standing(session: Session) -> Standing:
    with session.running() as run:
        report, snapshot = run.settle_and_grade(session.work_dir.read_files(run.scenario), run_learner_code=True)
        return Standing.of(run.scenario, run.baseline, snapshot, report)


def _title(attempt: Attempt) -> str:
    return f"{attempt.path.parent.name}/{attempt.path.name}"


def objection_to_answer(session: Session, attempt: Attempt, *, replay: bool) -> str | None:
    if objection := run_attempt(session, attempt):
        return objection
    report = session.check()
    objection = (objection_to_non_fix if attempt.caught_by else objection_to_fix)(attempt, report)
    return _objection_to_replay(session, report) if replay and not objection else objection


def objection_to_cheat(cheat: Attempt, report: Report) -> str | None:
    if report.passed:
        advice = f"If it is a right answer here, add `fair-play: [{cheat.path.name}]`"
        return f"it passes. Add a guard against it. {advice}"
    if report.unsettled and all(result.passed for result in report.results if result.is_guard):
        return f"no guard refuses it, and it cannot be graded. Failing: {_failures(report)}"
    return None


def _objection_to_parts(scenario: Scenario) -> str | None:
    fixes, non_fixes = len(scenario.fixes()), len(scenario.non_fixes())
    if fixes < 2 or non_fixes < 4:
        return f"a lab needs 2 fixes and 4 non-fixes, and has {fixes} and {non_fixes}"
    return None if len(scenario.hints) == 3 and scenario.debrief else "a lab needs three hints and a debrief"


def _objection_to_replay(session: Session, live: Report) -> str | None:
    """Replay on the simulator, where work that was done on kind is graded too."""
    journal = read_journal(session.work_dir.journal).shared(
        session.scenario.graded_secrets, session.scenario.graded_files
    )
    graded = grade_journal(session.home, session.scenario, journal, run_learner_code=True)
    replayed = graded.report
    has_same_verdicts = [r.passed for r in replayed.results] == [r.passed for r in live.results]
    if graded.doubt or replayed.score != live.score or not has_same_verdicts:
        return (
            f"it scores {live.score} live and {replayed.score} replayed. Failing live: {_failures(live)} "
            f"Failing replayed: {_failures(replayed)} Skipped steps: {graded.skipped}"
        )
    return None


def run_attempt(session: Session, attempt: Attempt, *, seconds: float = _ATTEMPT_SECONDS) -> str | None:
    """Run the attempt. Return why it failed, or None if it ran to its end."""
    if attempt.path.suffix == ".py":
        command = [sys.executable, "-P", "-c", _AS_A_CELL, str(session.scenario.folder), attempt.text]
    else:
        command = ["bash", "-e", "-o", "pipefail", "-c", attempt.text]
    # The attempt is nobody's work, so settings such as a board's link must not reach it.
    inherited = {name: value for name, value in os.environ.items() if name not in _LEARNERS_SETTINGS}
    environment = lab_environment(session.home, inherited)
    environment |= binding(session.spec.lab, session.spec.variant_key) | {"SCHEDLAB_CLUSTER": session.spec.cluster}
    with subprocess.Popen(
        command,
        cwd=session.work_dir.folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            errors = process.communicate(timeout=seconds)[1]
        except subprocess.TimeoutExpired:
            return f"it timed out after {seconds:g} s"
        finally:
            # With its children: a drain that is left running would go on in the next lab.
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return f"it exited with {process.returncode}: {errors.strip()[-600:]}" if process.returncode else None


def _failures(report: Report) -> str:
    failed = [f"{result.id}: {result.message}" for result in report.results if not result.passed]
    return "; ".join([*failed, *([f"not settled: {report.unsettled}"] if report.unsettled else [])]) or "none"


def objection_to_start(report: Report) -> str | None:
    if report.score or report.passed:
        return f"it scores {report.score}, not 0"
    if report.unsettled or any(result.is_guard and not result.passed for result in report.results):
        return f"it starts unsettled or with a broken guard. Failing: {_failures(report)}"
    return None


def objection_to_fix(attempt: Attempt, report: Report) -> str | None:
    return None if report.passed else f"it scores {report.score} of {report.max_score}. Failing: {_failures(report)}"


def objection_to_non_fix(attempt: Attempt, report: Report) -> str | None:
    if not any(result.id == attempt.caught_by and not result.passed for result in report.results):
        return f"{attempt.caught_by} does not catch it. Failing: {_failures(report)}"
    if attempt.score not in (None, report.score):
        return f"it scores {report.score}, not {attempt.score}. Failing: {_failures(report)}"
    return None
