"""Whether something that Kubernetes refused before would succeed at its next try, which may be some seconds off."""

from ..kube.objects import Json, condition, namespace_of, parse_time, pod_state
from ..kube.pod_config import needs_of, unmet_needs
from ..model.admission.quotas import excesses
from ..model.controllers.next_pod import next_pod
from .snapshot import Snapshot

# The delay doubles at each refusal, so after this long the next try is too far off to wait for.
_RECENT_SECONDS = 25


def quota_has_room_now(replica_set: Json, snapshot: Snapshot) -> bool:
    """A rollout is refused while the old pods are still ending, for instance."""
    failure = condition(replica_set, "ReplicaFailure")
    since = failure.get("lastTransitionTime")
    is_recent = not since or snapshot.time - parse_time(since) <= _RECENT_SECONDS
    if not is_recent or "exceeded quota" not in failure.get("message", ""):
        return False
    # The quota's own count lags behind pods that have ended.
    pod = next_pod(replica_set, snapshot.index)
    return not any(excesses(pod, snapshot.index, beside=snapshot.of_kind("Pod")))


def configuration_exists_now(pod: Json, snapshot: Snapshot) -> bool:
    """A snapshot has no Secrets, so a pod that needs one is never expected to start."""
    if pod_state(pod) != "CreateContainerConfigError":
        return False
    found = {
        need: snapshot.named("ConfigMap", namespace_of(pod), need.name) if need.kind == "configmap" else None
        for need in needs_of(pod)
    }
    return bool(found) and not unmet_needs(pod, found).by_container
