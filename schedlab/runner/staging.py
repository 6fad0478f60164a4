"""Takes a cluster from whatever it holds to a lab's starting state."""

import time
from collections.abc import Callable, Collection, Sequence

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.journal.steps import Step
from schedlab_clusters.kube.objects import uid_of
from schedlab_clusters.layout import MAX_NODES, Layout, Machine
from schedlab_clusters.state.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check, first_failure

from ..scenario.loading import Scenario

_STEP_SECONDS = 90
_MOST_ZONES = 26


def watch(
    cluster: Cluster, obstacle: Callable[[Snapshot], str | None], seconds: float, *, is_final: bool = True
) -> tuple[Snapshot, str | None]:
    """Read the cluster until nothing is in the way or the time is up. Returns the last reading, and its obstacle."""
    deadline, seen = time.monotonic() + seconds, cluster.wait_for_change(0, 0)
    while True:
        began = time.monotonic()
        # A reading takes a moment, and can mix before and after. Two clear ones in a row cannot.
        if obstacle(cluster.cached_snapshot()) is None or began > deadline:
            snapshot = cluster.snapshot() if is_final else cluster.cached_snapshot()
            found = obstacle(snapshot)
            if found is None or began > deadline:
                return snapshot, found
        # Reading without a pause would take the processor from the controllers that are being waited for.
        time.sleep(min(max(2 * (time.monotonic() - began), 0.02), 0.5))
        seen = cluster.wait_for_change(seen, 0.25)


def require_usable(cluster: Cluster, kind: str, scenario: Scenario | None, layout: Layout) -> None:
    """Raises before anything is changed, so that a start that cannot work costs nothing."""
    if scenario and scenario.simulator_only and kind != "sim":
        raise SchedlabError(f"{scenario.name} runs only on the simulator: {scenario.simulator_only} Use --cluster sim")
    cluster.require_usable(layout)


def stage(cluster: Cluster, scenario: Scenario) -> Snapshot:
    """Returns the baseline, once the symptom shows."""
    namespaces = {*scenario.namespaces, "kube-system"}
    cluster.rebuild(scenario.layout)
    # Or the lab's pods would race the system's for room.
    _wait(cluster, {"kube-system"}, is_final=False)
    for step in scenario.stage:
        if step.objects:
            cluster.create(step.objects)
        if step.patches:
            cluster.patch(step.patches)
        if step.join:
            cluster.join(step.join)
        if step.fail:
            cluster.fail_node(step.fail)
        if step.stops_scheduler:
            cluster.stop_scheduler()
        _wait(cluster, namespaces, step.wait or (), is_final=False)
    cluster.finish_staging()
    return _wait(cluster, namespaces, scenario.symptom)


def obstacle_to(name: str, scenario: Scenario, baseline: Snapshot, snapshot: Snapshot) -> str | None:
    """What must hold before one of the lab's actions can be played, and does not."""
    action = scenario.actions[name]
    for goal in scenario.goals:
        if goal.id in action.requires and first_failure(goal.checks, baseline, snapshot):
            return f"This must hold first: {goal.title}"
    return first_failure(action.when, baseline, snapshot)


def run_action(cluster: Cluster, scenario: Scenario, name: str, snapshot: Snapshot) -> None:
    finish = scenario.actions[name].finish
    job = finish.find(snapshot) if finish else None
    cluster.run_action(name, [uid_of(pod) for pod in job.pods] if job else [])


def replay(cluster: Cluster, scenario: Scenario, baseline: Snapshot, steps: Sequence[Step]) -> dict[int, str]:
    """Do a journal's steps on the staged lab. Returns why each skipped one was skipped, by its number."""
    if not steps:
        return {}
    refused = {}
    cluster.begin_replay(steps)
    for number, step in enumerate(steps):
        if step.do == "act":
            cluster.replay_to(number)
            snapshot = cluster.snapshot()
            if step.name not in scenario.actions:
                refused[number] = "the lab has no such action"
            elif obstacle := obstacle_to(step.name, scenario, baseline, snapshot):
                refused[number] = obstacle
            else:
                run_action(cluster, scenario, step.name, snapshot)
    skipped = cluster.replay_to(len(steps)) | refused
    cluster.end_replay()
    return skipped


def playground_layout(nodes: int, zones: int) -> Layout:
    if not 1 <= nodes < MAX_NODES:
        raise SchedlabError(f"A playground has from 1 to {MAX_NODES - 1} worker nodes, not {nodes}.")
    if not 0 <= zones <= min(nodes, _MOST_ZONES):
        raise SchedlabError(f"{nodes} nodes can be in from 0 to {min(nodes, _MOST_ZONES)} zones, not {zones}.")
    workers = [
        Machine(name=f"node-{number + 1:02}", zone=f"zone-{chr(ord('a') + number % zones)}" if zones else None)
        for number in range(nodes)
    ]
    return Layout(nodes=[Machine(name="control-plane", control_plane=True), *workers])


def stage_playground(cluster: Cluster, layout: Layout) -> Snapshot:
    cluster.rebuild(layout)
    snapshot = _wait(cluster, {"kube-system"})
    cluster.finish_staging()
    return snapshot


def _wait(
    cluster: Cluster, namespaces: Collection[str], checks: Sequence[Check] = (), *, is_final: bool = True
) -> Snapshot:
    snapshot, obstacle = watch(
        cluster,
        lambda now: still_changing(now, namespaces) or first_failure(checks, now, now),
        _STEP_SECONDS,
        is_final=is_final,
    )
    if obstacle:
        raise SchedlabError(f"The lab could not be staged. After {_STEP_SECONDS} s: {obstacle}")
    return snapshot
