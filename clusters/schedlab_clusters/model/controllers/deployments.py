"""How a Deployment's controller scales its ReplicaSets during a rollout."""

from typing import NamedTuple

from ...kube.objects import dig
from ...kube.workload import Workload


class Sizes(NamedTuple):
    new: int  # of the ReplicaSet that has the Deployment's template
    old: int  # of all the others together


def rollout_step(deployment: Workload, sizes: Sizes, new_ready: int) -> Sizes:
    """As far as the rollout goes before another new pod is ready. Old pods that are not ready are the first to go.

    A paused rollout stays where it is. It is not modelled how a change of `replicas` is then shared out.
    """
    if deployment.is_paused:
        return sizes
    wanted = deployment.size
    if is_recreated(deployment):
        return Sizes(wanted, 0)
    surge, unavailable = deployment.rollout_limits
    old_needed = max(wanted - unavailable - new_ready, 0)
    old = min(sizes.old, old_needed)
    room = max(wanted + surge - old - sizes.new, 0)
    return Sizes(min(sizes.new + room, wanted), old)


def is_recreated(deployment: Workload) -> bool:
    """Whether its new pods wait until every old one has ended."""
    return not dig(deployment.obj, "spec", "strategy", "rollingUpdate")
