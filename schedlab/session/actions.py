"""Plays one of a lab's own actions for the learner."""

import os
import subprocess

from schedlab_clusters.errors import SchedlabError

from ..runner import staging
from ..shell.environment import lab_environment
from .session import Session


def act(session: Session, name: str) -> str:
    scenario = session.scenario
    if name not in scenario.actions:
        known = ", ".join(scenario.actions) or "none"
        raise SchedlabError(f"{session.spec.shown_name} has no action {name!r}. It has: {known}")
    action = scenario.actions[name]
    # A pass is noted first, since the action may end what was graded.
    session.verdict() if session.spec.task else session.check()
    snapshot = session.look()
    if obstacle := staging.obstacle_to(name, scenario, session.baseline(), snapshot):
        return f"Not yet. {obstacle}"
    if action.apply:
        _apply(session, action.apply)
    staging.run_action(session.cluster, scenario, name, snapshot)
    session.settle()
    return f"Done: {action.title}"


def _apply(session: Session, file: str) -> None:
    """With the learner's own kubectl, so that the journal holds what it did."""
    command = [str(session.home.tools / "bin/kubectl"), "apply", "-f", str(session.work_dir.files_folder / file)]
    environment = lab_environment(session.home, os.environ)
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SchedlabError(f"{file} could not be applied. {done.stderr.strip()}")
