"""Opens a lab as the right kind of session, with the workshop's hooks. `Lab` and the commands all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from schedlab_clusters.errors import ClusterUnavailable

from .home import Home
from .practice.drill_session import DrillSession
from .practice.running_exam import ReminderHooks
from .scenario.catalog import find_lab
from .scenario.loading import load_scenario
from .scenario.playground import playground
from .session.session import Session
from .session.spec import (
    AssignmentSpec,
    LabSpec,
    PlaygroundSpec,
    Spec,
    TaskSpec,
    TwinSpec,
    chosen_cluster,
    spec_for,
    started_from,
)
from .session.state import SessionState

if TYPE_CHECKING:
    from .drills.recipe import Recipe

HOOKS = ReminderHooks()


def _open(home: Home, spec: Spec) -> Session:
    if isinstance(spec, TaskSpec):
        from .exam.session import TaskSession

        return TaskSession(home, spec, HOOKS)
    if isinstance(spec, TwinSpec):
        from .twin.session import TwinSession

        return TwinSession(home, spec, HOOKS)
    if isinstance(spec, AssignmentSpec):
        from .classroom.nbgrader.session import AssignmentSession

        return AssignmentSession(home, spec, HOOKS)
    if isinstance(spec, LabSpec) and Path(spec.folder).parent == home.drills.resolve():
        return DrillSession(home, spec, HOOKS)
    return Session(home, spec, HOOKS)


def lab_session(
    home: Home, lab: str, seed: int | None, cluster: str | None, student: str = "", *, for_notebook: bool = False
) -> Session:
    """Without a seed or a student, use the variant that was started last if this lab was, or else the usual one.

    A lab's notebook is written for the usual variant. An assignment's notebook names nothing that varies.
    """
    folder, state = find_lab(lab).resolve(), SessionState.of(home)
    last = started_from(str(folder), state.spec if state else None)
    names_no_variant = seed is None and not student.strip()
    if last and names_no_variant and (isinstance(last, AssignmentSpec) or not for_notebook):
        return _open(home, replace(last, cluster=chosen_cluster(cluster, last.cluster)))
    scenario, in_use = load_scenario(folder, seed or 0), last.cluster if last and for_notebook else ""
    spec = spec_for(scenario, chosen_cluster(cluster, in_use), seed, student)
    session = _open(home, spec)
    # A student's seed is known only once the lab has been read.
    if spec.seed == (seed or 0):
        session.just_loaded = scenario
    return session


def drill_session(home: Home, recipe: "Recipe", cluster: str | None) -> Session:
    from .drills.store import drill_folder

    return lab_session(home, str(drill_folder(home, recipe)), None, cluster)


def playground_session(home: Home, nodes: int, zones: int, cluster: str | None) -> Session:
    return _open(home, PlaygroundSpec(playground(nodes, zones).name, chosen_cluster(cluster), nodes=nodes, zones=zones))


def twin_session(
    home: Home, files: Sequence[str], context: str | None, namespaces: Sequence[str], cluster: str | None
) -> Session:
    from .twin.session import make_twin

    # Only the simulator can run it, so a general preference for kind does not apply.
    return _open(home, TwinSpec(make_twin(home, files, context, namespaces), chosen_cluster(cluster or Spec.cluster)))


def latest_session(home: Home) -> Session:
    """The lab that was started last, whether or not its cluster is still up."""
    if (state := SessionState.of(home)) is None:
        raise ClusterUnavailable("No lab is running. See them with `schedlab list`, then: schedlab start LAB")
    return _open(home, state.spec)
