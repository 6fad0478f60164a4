"""Opens a lab as the right kind of session, with the workshop's hooks. `Lab` and the commands all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from schedlab_clusters.errors import ClusterUnavailable

from .home import Home
from .scenario.catalog import find_lab
from .scenario.loading import load_scenario
from .scenario.playground import playground
from .session.session import Session
from .session.spec import LabSpec, chosen_cluster, spec_for
from .session.state import SessionState
from .workshop.hooks import WorkshopHooks

if TYPE_CHECKING:
    from .drills.recipe import Recipe

HOOKS = WorkshopHooks()


def _open(home: Home, spec: LabSpec) -> Session:
    if spec.task:
        from .exam.session import TaskSession

        return TaskSession(home, spec, HOOKS)
    if spec.is_twin:
        from .twin.session import TwinSession

        return TwinSession(home, spec, HOOKS)
    if spec.assignment:
        from .classroom.nbgrader.session import AssignmentSession

        return AssignmentSession(home, spec, HOOKS)
    return Session(home, spec, HOOKS)


def lab_session(
    home: Home, lab: str, seed: int | None, cluster: str | None, student: str = "", *, for_notebook: bool = False
) -> Session:
    """Without a seed or a student, use the variant that was started last if this lab was, or else the usual one.

    A lab's notebook is written for the usual variant. An assignment's notebook names nothing that varies.
    """
    plain, state = load_scenario(find_lab(lab)), SessionState.of(home)
    was_last = state and state.spec.folder == str(plain.folder) and not state.spec.task
    keeps_variant = seed is None and not student.strip() and (plain.assignment or not for_notebook)
    if state and was_last and keeps_variant:
        spec = replace(state.spec, cluster=chosen_cluster(cluster, state.spec.cluster))
    else:
        in_use = state.spec.cluster if state and was_last and for_notebook else ""
        spec = spec_for(plain, chosen_cluster(cluster, in_use), seed, student)
    session = _open(home, spec)
    session.scenario = load_scenario(plain.folder, spec.seed) if spec.seed else plain
    return session


def drill_session(home: Home, recipe: "Recipe", cluster: str | None) -> Session:
    from .drills.store import drill_folder

    return lab_session(home, str(drill_folder(home, recipe)), None, cluster)


def playground_session(home: Home, nodes: int, zones: int, cluster: str | None) -> Session:
    return _open(home, LabSpec(playground(nodes, zones).name, chosen_cluster(cluster), nodes=nodes, zones=zones))


def twin_session(
    home: Home, files: Sequence[str], context: str | None, namespaces: Sequence[str], cluster: str | None
) -> Session:
    from .twin.session import make_twin

    # Only the simulator can run it, so a general preference for kind does not apply.
    return _open(home, LabSpec(make_twin(home, files, context, namespaces), chosen_cluster(cluster or LabSpec.cluster)))


def latest_session(home: Home) -> Session:
    """The lab that was started last, whether or not its cluster is still up."""
    if (state := SessionState.of(home)) is None:
        raise ClusterUnavailable("No lab is running. See them with `schedlab list`, then: schedlab start LAB")
    return _open(home, state.spec)
