"""Puts a staged workload's pods on the nodes that the lab names, while the scheduler is paused."""

from collections.abc import Collection

from schedlab_clusters.cluster import Cluster, Staging
from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json, is_active, is_the_schedulers, name_of, node_of
from schedlab_clusters.model.scheduling import judge
from schedlab_clusters.model.scheduling.claims import claims_of, is_bound
from schedlab_clusters.parts.settling import still_changing
from schedlab_clusters.state.snapshot import Snapshot
from schedlab_grader import WorkloadRef

from .waiting import wait_for


def place_next_pod(
    cluster: Cluster, staging: Staging, workload: WorkloadRef, node: str, namespaces: Collection[str], seconds: float
) -> None:
    """Only where the scheduler's filters allow it, so that a lab never starts from a state that could not arise."""

    def obstacle(now: Snapshot) -> str | None:
        # The scheduler is paused, so there is no use in waiting for it.
        now.scheduler_runs = False
        return _objection(workload, node, now) and still_changing(now, namespaces)

    snapshot, unsettled = wait_for(cluster, obstacle, seconds, is_exact=False)
    if _objection(workload, node, snapshot) and not unsettled:
        # The cache may be behind.
        snapshot, unsettled = wait_for(cluster, obstacle, seconds)
    if objection := _objection(workload, node, snapshot):
        late = f" After {seconds} s: {unsettled}." if unsettled else ""
        raise SchedlabError(f"The lab could not be staged. No pod of {workload} can go to {node}: {objection}.{late}")
    staging.place(_waiting_pods(workload, snapshot)[0], node)


def _waiting_pods(workload: WorkloadRef, snapshot: Snapshot) -> list[Json]:
    """A StatefulSet's come in the order of their numbers."""
    found = workload.find(snapshot)
    waiting = (pod for pod in (found.pods if found else []) if is_active(pod) and not node_of(pod))
    return sorted(filter(is_the_schedulers, waiting), key=lambda pod: (len(name_of(pod)), name_of(pod)))


def _objection(workload: WorkloadRef, node: str, snapshot: Snapshot) -> str | None:
    if not (waiting := _waiting_pods(workload, snapshot)):
        return "none of its pods waits for the scheduler. Name one node for each pod, or fewer"
    if node not in snapshot.nodes:
        return "there is no such node"
    if rejections := judge(waiting[0], snapshot.view).rejections[node]:
        return "; ".join(f"{each.reason} ({each.detail})" if each.detail else each.reason for each in rejections)
    if unbound := [name_of(claim) for claim in claims_of(waiting[0], snapshot.view) if not is_bound(claim)]:
        return f"only the scheduler can have its claim {unbound[0]} bound. Give the claim a volumeName"
    return None
