"""All that the recorder and its test use of Session, verify and clusters."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from schedlab.authoring.verify import (
    objection_to_cheat,
    objection_to_fix,
    objection_to_non_fix,
    objection_to_start,
    run_attempt,
    tried_cheats,
)
from schedlab.home import Home
from schedlab.runner.scratch import on_scratch_clusters
from schedlab.scenario.attempts import Attempt
from schedlab.scenario.loading import Scenario
from schedlab.session.session import Session
from schedlab.session.spec import LabSpec
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Report


@dataclass(frozen=True)
class Reading:
    attempt: Attempt | None  # None for the untouched lab
    baseline: Snapshot
    snapshot: Snapshot  # as it was graded, with the learner's files and answers
    report: Report


def run_labs(scenarios: Sequence[Scenario], jobs: int) -> Iterator[list[Reading] | str]:
    """For each lab in turn: the readings of all its answers, or why one of them could not be run."""

    def run(home: Home, trial: tuple[Scenario, int, Attempt | None]) -> list[Reading] | str:
        scenario, number, answer = trial
        session, readings = Session(home, LabSpec(scenario.name, folder=str(scenario.folder))), []
        try:
            session.take_over()
            if number == 0:
                readings.append(_reading(session, None))
            if answer is None:
                readings += [_reading(session, cheat) for cheat, _ in tried_cheats(session)]
            elif failure := run_attempt(session, answer):
                return f"{answer.path.name}: {failure}"
            else:
                readings.append(_reading(session, answer))
        except SchedlabError as error:
            return f"{answer.path.name if answer else 'cheats'}: {error}"
        return readings

    # As in verify, None stands for all the cheats.
    labs = [[(lab, *each) for each in enumerate([*lab.fixes(), *lab.non_fixes(), None])] for lab in scenarios]
    with closing(on_scratch_clusters(run, [trial for trials in labs for trial in trials], jobs)) as done:
        for trials in labs:
            outcomes = [next(done) for _ in trials]
            objections = [outcome for outcome in outcomes if isinstance(outcome, str)]
            yield "\n".join(objections) or [reading for readings in outcomes for reading in readings]


def _reading(session: Session, attempt: Attempt | None) -> Reading:
    # This waits for late events too, and leaves a cluster that no longer changes.
    session.check()
    with session.running() as lab:
        snapshot, unsettled = lab.wait_until_settled()
        return Reading(attempt, lab.baseline, snapshot, session.grade_snapshot(snapshot, unsettled))


def objection_to(attempt: Attempt | None, report: Report) -> str | None:
    """What verify would object to in this verdict."""
    if attempt is None:
        return objection_to_start(report)
    if attempt.path.parent.name == "cheats":
        return objection_to_cheat(attempt, report)
    return (objection_to_non_fix if attempt.caught_by else objection_to_fix)(attempt, report)
