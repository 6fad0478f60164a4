"""All that the recorder and its test use of Session, verify and clusters."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from schedlab.authoring.verify import (
    _objection_to_fix,
    _objection_to_non_fix,
    cheats_for,
    objection_to_start,
    run_attempt,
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
            attempts = [answer] if answer else cheats_for(session)
            for attempt in [None, *attempts] if number == 0 else attempts:
                if attempt and (objection := run_attempt(session, attempt)):
                    return f"{attempt.path.name}: {objection}"
                # This waits for late events too, and leaves a cluster that no longer changes.
                session.check()
                with session.running() as lab:
                    snapshot, unsettled = lab.wait_until_settled()
                    readings.append(
                        Reading(attempt, lab.baseline, snapshot, session.grade_snapshot(snapshot, unsettled))
                    )
        except SchedlabError as error:
            return f"{answer.path.name if answer else 'cheats'}: {error}"
        return readings

    # As in verify, the cheats follow one another after one staging, for which None stands.
    labs = [[(lab, *each) for each in enumerate([*lab.fixes(), *lab.non_fixes(), None])] for lab in scenarios]
    with closing(on_scratch_clusters(run, [trial for trials in labs for trial in trials], jobs)) as done:
        for trials in labs:
            outcomes = [next(done) for _ in trials]
            objections = [outcome for outcome in outcomes if isinstance(outcome, str)]
            yield "\n".join(objections) or [reading for readings in outcomes for reading in readings]


def objection_to(attempt: Attempt | None, report: Report) -> str | None:
    """What verify would object to in this verdict."""
    if attempt is None:
        return objection_to_start(report)
    if attempt.path.parent.name == "cheats":
        return "it passes" if report.passed else None
    return (_objection_to_non_fix if attempt.caught_by else _objection_to_fix)(attempt, report)
