"""Takes a cluster from whatever it holds to a lab's starting state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.steps import Step
from schedlab_clusters.state.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check, first_failure

from ..scenario.loading import Scenario
from .waiting import wait_for

_STEP_SECONDS = 90
_FEW_PODS = 6

Choices = list[list[Step]]  # for each staging step


class Staged(NamedTuple):
    baseline: Snapshot
    choices: Choices
    is_as_earlier: bool  # whether every earlier choice could be repeated


def stage(cluster: Cluster, scenario: Scenario, earlier: Choices | None) -> Staged:
    """Create the lab's objects, and wait until its symptom shows. That state is the baseline.

    The choices of an earlier staging are repeated, so that a replay starts from the placements that the learner had.
    """

    def wait(checks: Sequence[Check], *, is_exact: bool = False) -> Snapshot:
        def obstacle(now: Snapshot) -> str | None:
            return still_changing(now, {*scenario.namespaces, "kube-system"}) or first_failure(checks, now, now)

        snapshot, found = wait_for(cluster, obstacle, _STEP_SECONDS, is_exact=is_exact)
        if found:
            raise SchedlabError(f"The lab could not be staged. After {_STEP_SECONDS} s: {found}")
        return snapshot

    choices: Choices = []
    skipped: list[str] = []
    with cluster.stage(scenario.layout) as staging:
        # Otherwise the lab's pods would race the system's for room.
        wait([])
        cluster.journal.take_choices()
        for number, step in enumerate(scenario.stage):
            with _repeating(cluster, earlier[number] if earlier and number < len(earlier) else [], skipped):
                if step.objects:
                    staging.create(step.objects)
                if step.patches:
                    staging.patch(step.patches)
                if step.join:
                    staging.join(step.join)
                if step.fail:
                    cluster.machines.fail_node(step.fail)
                if step.stops_scheduler:
                    staging.stop_scheduler()
            wait(step.wait)
            if earlier is None:
                made = cluster.journal.take_choices()
                choices.append(made if _depend_on_chance(cluster, made) else [])
    baseline = wait(scenario.symptom, is_exact=True)
    # The journal starts at the baseline.
    cluster.journal.take_choices()
    return Staged(baseline, earlier or (choices if any(choices) else []), not skipped)


@contextmanager
def _repeating(cluster: Cluster, choices: Sequence[Step], skipped: list[str]) -> Iterator[None]:
    if not choices:
        yield
        return
    with cluster.replay(choices) as replay:
        yield
        skipped += replay.run_to(len(choices)).values()


def _depend_on_chance(cluster: Cluster, choices: Sequence[Step]) -> bool:
    """Where they do not, the real scheduler makes them again, and `explain` then has its scores to show."""
    if len(choices) > _FEW_PODS or any(step.do != "placed" for step in choices):
        return True
    pods = ({"metadata": {"namespace": step.namespace, "name": step.name}} for step in choices)
    totals = (sorted(sum(plugins.values()) for plugins in cluster.scores(pod).values()) for pod in pods)
    # A pod that fits only one node is not scored. Of two that are, either may be taken first.
    contested = [each for each in totals if len(each) > 1]
    return len(contested) > 1 or any(each[-1] == each[-2] for each in contested)
