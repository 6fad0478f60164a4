"""Takes a cluster from whatever it holds to a lab's starting state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from schedlab_clusters.cluster import Cluster, Scripting
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.steps import Placement, Step
from schedlab_clusters.parts.kubelet.commands import Joining
from schedlab_clusters.parts.machine.commands import Console, Power, Scripts
from schedlab_clusters.parts.settling import still_changing
from schedlab_clusters.parts.twin.commands import Importing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check, first_failure

from ..scenario.loading import Scenario
from ..scenario.schema import OnNode
from .draining import rounds_of_evictions, uncounted_eviction
from .inquiring import completed_for
from .placing import place_next_pod
from .waiting import wait_for

_STEP_SECONDS = 90
_TWIN_SECONDS = 20
_FEW_PODS = 6

Choices = list[list[Step]]  # for each staging step, and for each round of a drain's evictions


class Staged(NamedTuple):
    baseline: Snapshot
    choices: Choices
    is_as_earlier: bool  # whether every earlier choice could be repeated
    refusals: list[str]  # of objects that were to be loaded


def stage(cluster: Cluster, scenario: Scenario, earlier: Choices | None) -> Staged:
    """Create the lab's objects, and wait until its symptom shows. That state is the baseline.

    The choices of an earlier staging are repeated, so that a replay starts from the placements that the learner had.
    """

    namespaces = {*scenario.namespaces, "kube-system"}
    choices: Choices = []
    skipped: list[str] = []
    refusals: list[str] = []
    # A real cluster may never be at rest, and its twin is of use all the same.
    is_twin = scenario.layout.style == "imported" and not scenario.goals
    to_repeat = iter(earlier or [])

    def wait(checks: Sequence[Check], *, is_exact: bool = False) -> Snapshot:
        def obstacle(now: Snapshot) -> str | None:
            motion = still_changing(now, namespaces) or uncounted_eviction(now)
            return motion or first_failure(checks, now, completed_for(checks, cluster, now))

        snapshot, found = wait_for(cluster, obstacle, _TWIN_SECONDS if is_twin else _STEP_SECONDS, is_exact=is_exact)
        if found and not is_twin:
            raise SchedlabError(f"The lab could not be staged. After {_STEP_SECONDS} s: {found}")
        return snapshot

    @contextmanager
    def settling(checks: Sequence[Check] = (), *, pauses_scheduler: bool = False) -> Iterator[None]:
        """The block's changes, and the choices that follow from them, are recorded or repeated as one."""
        with _repeating(cluster, next(to_repeat, []), skipped, pauses_scheduler=pauses_scheduler):
            yield
        wait(checks)
        if earlier is None:
            made = cluster.call(Scripting.take_choices)
            choices.append(made if _depend_on_chance(cluster, made) else [])

    with cluster.stage(scenario.layout) as staging:
        # Otherwise the lab's pods would race the system's for room.
        wait([])
        cluster.call(Scripting.take_choices)
        for step in scenario.stage:
            with settling(step.wait, pauses_scheduler=bool(step.place)):
                if step.is_loaded:
                    refusals += cluster.call(Importing.load, step.objects)
                    if refusals and scenario.goals:
                        raise SchedlabError(f"The lab could not be staged. {refusals[0]}")
                elif step.objects:
                    staging.create(step.objects)
                for placement in step.place:
                    for node in placement.nodes:
                        place_next_pod(cluster, staging, placement.workload, node, namespaces, _STEP_SECONDS)
                if step.patches:
                    staging.patch(step.patches)
                if step.join:
                    cluster.call(Joining.join, step.join)
                if step.fail:
                    cluster.call(Power.fail_node, step.fail)
                if name := step.cordon or step.drain or step.uncordon:
                    subject = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}}
                    staging.patch([{**subject, "spec": {"unschedulable": not step.uncordon}}])
                if step.stops_scheduler:
                    cluster.call(Console.stop_scheduler)
                if step.ssh:
                    _run_as_root(cluster, step.ssh)
            if step.drain:
                for pods in rounds_of_evictions(step.drain, lambda: wait([], is_exact=True)):
                    with settling():
                        staging.evict(pods)
    baseline = wait(scenario.symptom, is_exact=True)
    # The journal starts at the baseline.
    cluster.call(Scripting.take_choices)
    return Staged(baseline, earlier or (choices if any(choices) else []), not skipped, refusals)


def _run_as_root(cluster: Cluster, step: OnNode) -> None:
    ran = cluster.call(Scripts.run_on, step.node, step.run, True)
    if ran.status or ran.errors:
        said = ran.errors.strip() or f"its last command ended with status {ran.status}"
        raise SchedlabError(f"The lab could not be staged. On {step.node}: {said}")


@contextmanager
def _repeating(
    cluster: Cluster, choices: Sequence[Step], skipped: list[str], *, pauses_scheduler: bool
) -> Iterator[None]:
    if not choices and not pauses_scheduler:
        yield
        return
    with cluster.replay(choices) as replay:
        yield
        skipped += replay.run_to(len(choices)).values()


def _depend_on_chance(cluster: Cluster, choices: Sequence[Step]) -> bool:
    """Where they do not, the real scheduler makes them again, and `explain` then has its scores to show."""
    placements = [step for step in choices if isinstance(step, Placement)]
    if len(choices) > _FEW_PODS or placements != list(choices):
        return True
    pods = ({"metadata": {"namespace": step.namespace, "name": step.name}} for step in placements)
    totals = (sorted(sum(plugins.values()) for plugins in cluster.scores(pod).values()) for pod in pods)
    # A pod that fits only one node is not scored. Of two that are, either may be taken first.
    contested = [each for each in totals if len(each) > 1]
    return len(contested) > 1 or any(each[-1] == each[-2] for each in contested)
