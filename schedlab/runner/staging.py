"""Takes a cluster from whatever it holds to a lab's starting state."""

from collections.abc import Sequence

from schedlab_clusters.cluster import Cluster
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.state.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import Check, first_failure

from ..scenario.loading import Scenario
from .waiting import wait_for

_STEP_SECONDS = 90


def stage(cluster: Cluster, scenario: Scenario) -> Snapshot:
    """Create the lab's objects, and wait until its symptom shows. Returns that state, which is the baseline."""

    def wait(checks: Sequence[Check], *, is_exact: bool = False) -> Snapshot:
        def obstacle(now: Snapshot) -> str | None:
            return still_changing(now, {*scenario.namespaces, "kube-system"}) or first_failure(checks, now, now)

        snapshot, found = wait_for(cluster, obstacle, _STEP_SECONDS, is_exact=is_exact)
        if found:
            raise SchedlabError(f"The lab could not be staged. After {_STEP_SECONDS} s: {found}")
        return snapshot

    with cluster.stage(scenario.layout) as staging:
        # Otherwise the lab's pods would race the system's for room.
        wait([])
        for step in scenario.stage:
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
    return wait(scenario.symptom, is_exact=True)
