"""Whether something that Kubernetes refused before would succeed at its next try, which may be some seconds off."""

import re

from ..kube.objects import Json, condition, dig, is_finished, namespace_of, parse_time, pod_state
from ..kube.pod_config import needs_of, unmet_needs
from ..kube.quantity import amount
from ..model.scheduling.requests import pod_requests
from .snapshot import Snapshot

_QUOTA_REFUSAL = re.compile(r"exceeded quota: ([^,]+), requested: (\S+), used:")
# The delay doubles at each refusal, so after this long the next try is too far off to wait for.
_RECENT_SECONDS = 25


def quota_has_room_now(replica_set: Json, snapshot: Snapshot) -> bool:
    """A rollout is refused while the old pods are still ending, for instance."""
    failure = condition(replica_set, "ReplicaFailure")
    refusal = _QUOTA_REFUSAL.search(failure.get("message", ""))
    since = failure.get("lastTransitionTime")
    if not refusal or (since and snapshot.time - parse_time(since) > _RECENT_SECONDS):
        return False
    namespace = namespace_of(replica_set)
    quota = snapshot.named("ResourceQuota", namespace, refusal[1]) or {}
    pods = [pod for pod in snapshot.of_kind("Pod") if namespace_of(pod) == namespace and not is_finished(pod)]
    for name, _, asked in (pair.partition("=") for pair in refusal[2].split(",")):
        resource, hard = name.rpartition(".")[2], dig(quota, "spec", "hard", name)
        # The quota's own count lags behind pods that have ended.
        if resource in ("cpu", "memory") and not name.startswith("limits."):
            used = sum(pod_requests(pod)[resource] for pod in pods)
        else:
            used = amount(resource, dig(quota, "status", "used", name) or 0)
        if hard is not None and used + amount(resource, asked) > amount(resource, hard):
            return False
    return True


def configuration_exists_now(pod: Json, snapshot: Snapshot) -> bool:
    """A snapshot has no Secrets, so a pod that needs one is never expected to start."""
    if pod_state(pod) != "CreateContainerConfigError":
        return False
    found = {
        need: snapshot.named("ConfigMap", namespace_of(pod), need.name) if need.kind == "configmap" else None
        for need in needs_of(pod)
    }
    return bool(found) and not unmet_needs(pod, found).by_container
