"""Whether something that Kubernetes refused before would succeed at its next try, which may be some seconds off."""

import re

from ..kube.objects import Json, condition, dig, namespace_of, parse_time, pod_state
from ..kube.pod_config import needs_of, unmet_needs
from ..kube.quantity import amount
from ..model.admission.quotas import resource_of, usage_of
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
    if not (quota := snapshot.named("ResourceQuota", namespace_of(replica_set), refusal[1])):
        return True
    # The quota's own count lags behind pods that have ended.
    usage = usage_of(quota, snapshot.of_kind("Pod"))
    for key, _, asked in (pair.partition("=") for pair in refusal[2].split(",")):
        resource, hard = resource_of(key), dig(quota, "spec", "hard", key)
        used = amount(resource, dig(quota, "status", "used", key) or 0) if key.startswith("limits.") else usage[key]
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
