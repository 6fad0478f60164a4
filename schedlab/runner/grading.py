"""Grades a journal. `grade`, `submit`, nbgrader, the pytest fixture and `verify --replay` all come through here.

A replay is a second run of the work, and a second run can go differently. So its result is compared with what the
learner saw. If the two differ, or if there is nothing to compare and a step could not be done, the journal is
replayed again with longer waits. If the doubt remains, a person must look at it.
"""

import logging
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from schedlab_clusters.backends import DEFAULT
from schedlab_clusters.errors import ApiError, ClusterUnavailable, SchedlabError
from schedlab_clusters.journal.safety import is_a_rule
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.parts.machine.commands import Inspection
from schedlab_clusters.parts.machine.steps import NodeFiles
from schedlab_grader import Report

from ..home import Home
from ..lab_shell import files
from ..scenario.loading import Scenario
from .journal import Journal, Seen
from .run import Run

_PATIENT = 3


@dataclass(frozen=True)
class JournalGrade:
    report: Report
    skipped: dict[int, str]  # why each step that could not be done was skipped, by its number
    doubt: str = ""  # why it needs review, if it does
    # What the steps began from: the objects, and by node and path the files of the nodes that they write to.
    staged: list[Json] = field(default_factory=list)
    node_files: dict[tuple[str, str], str] = field(default_factory=dict)


def grade_journal(
    home: Home, scenario: Scenario, journal: Journal, *, run_learner_code: bool, as_given: Scenario | None = None
) -> JournalGrade:
    """Stage the lab on the cluster of a scratch home, replay the journal, and grade the settled cluster.

    `run_learner_code` says whether the Python in the journal's files may be run, for the checks that test it.
    `as_given` has the goals that the learner was given, if those have been corrected since.
    It raises if the cluster fails, since that is never the learner's score.
    """

    def attempt(patience: int) -> JournalGrade:
        return _replay_and_grade(home, scenario, as_given or scenario, journal, run_learner_code, patience)

    try:
        if not (first := attempt(1)).doubt:
            return first
    except SchedlabError as error:
        # The supervisor refuses a journal that is past a limit, and would do so again.
        if isinstance(error, ApiError) and error.status == HTTPStatus.BAD_REQUEST:
            raise
        logging.getLogger(__name__).warning("Grading failed, and is tried once more on a new cluster: %s", error)
        DEFAULT.open(home.folder).stop()
    return attempt(_PATIENT)


def _replay_and_grade(
    home: Home, scenario: Scenario, as_given: Scenario, journal: Journal, run_learner_code: bool, patience: int
) -> JournalGrade:
    run = Run(home, DEFAULT.open(home.folder), scenario)
    files.install(home)
    with run.stopped_on_failure():
        is_as_earlier = run.stage(journal.staging).is_as_earlier
        node_files = _node_files(run, journal)
        skipped = run.replay(journal.steps, patience=patience)
        files.connect(home, run.cluster.access(), files.RunningLab(scenario.name))
    report, snapshot = run.settle_and_grade(journal.files, run_learner_code=run_learner_code)
    if report.unsettled and (not journal.seen or journal.seen.is_settled):
        raise ClusterUnavailable(f"the replayed cluster did not settle in time: {report.unsettled}.")
    if not journal.seen:
        is_whole = not skipped and is_as_earlier and journal.is_of(scenario)
        # What a journal may not write can break a guard, or reach a goal.
        # An older journal keeps the grade that it had: the labs of its release graded no such write.
        lacks_a_write = journal.format >= 3 and any(step.do == "not-replayed" for step in journal.steps)
        has_withheld = lacks_a_write or any(map(is_a_rule, skipped.values()))
        is_explained = (report.passed or is_whole) and not has_withheld
        problem = "" if is_explained else f"The replay gives {report.score}, and the journal has no result to compare."
    else:
        given = Run(home, run.cluster, _without_hidden_checks(as_given) if journal.assignment else as_given)
        given.baseline = run.baseline
        shown = given.grade_snapshot(snapshot, report.unsettled, journal.files, run_learner_code=run_learner_code)
        problem = difference(journal.seen, shown)
    doubt = problem and f"{problem} {_cause(journal, scenario, skipped, is_as_earlier)}"
    return JournalGrade(report, skipped, doubt, run.baseline.objects, node_files)


def _node_files(run: Run, journal: Journal) -> dict[tuple[str, str], str]:
    written_to = {step.node for step in journal.steps if isinstance(step, NodeFiles)}
    found: dict[tuple[str, str], str] = {}
    for node in written_to & run.baseline.machines.keys():
        try:
            found |= {(node, path): text for path, text in run.cluster.call(Inspection.machine, node)["files"].items()}
        except SchedlabError as refusal:
            logging.getLogger(__name__).warning("The timeline shows whole files for %s: %s", node, refusal)
    return found


def _without_hidden_checks(scenario: Scenario) -> Scenario:
    shown: dict[str, list[object]] = {"hidden_checks": []}
    goals = [goal.model_copy(update=shown) for goal in scenario.goals]
    guards = [guard.model_copy(update=shown) for guard in scenario.guards]
    return replace(scenario, goals=goals, guards=guards)


def difference(seen: Seen, report: Report) -> str:
    """How a replay's score differs from what the learner saw. It is empty if they agree."""
    # What was not graded here is taken as the learner saw it, for this comparison only.
    passed = {r.id: r.passed if r.graded else seen.checks.get(r.id, False) for r in report.results}
    counts = not report.unsettled and all(passed[result.id] for result in report.results if result.is_guard)
    score = sum(result.points for result in report.results if passed[result.id]) if counts else 0
    if score == seen.score:
        return ""
    changed = [result.title for result in report.results if passed[result.id] != seen.checks.get(result.id)]
    detail = f" They differ on: {'; '.join(changed[:3])}." if changed else ""
    return f"The last check showed {seen.score}, and the replay gives {score}.{detail}"


def _cause(journal: Journal, scenario: Scenario, skipped: dict[int, str], is_as_earlier: bool) -> str:
    cause = "Every step was replayed."
    if unrecorded := [step.subject for step in journal.steps if step.do == "not-replayed"]:
        cause = f"A journal that is handed in does not hold the write to {unrecorded[0]}."
    if skipped:
        first = min(skipped)
        title, why = journal.steps[first].title, skipped[first][:300].rstrip(".")
        cause = f"The first step that went differently is step {first + 1} ({title}): {why}."
    if not is_as_earlier:
        cause += " The staged pods could not all be placed as they were for the student."
    if not journal.is_of(scenario):
        cause += f" The work was done on revision {journal.revision} of the lab, which is not available here."
    return cause
