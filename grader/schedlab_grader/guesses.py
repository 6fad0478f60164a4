"""Finds the pods that run only because the simulator guessed, about something that the learner brought in."""

import json
import re
from collections.abc import Sequence
from functools import cache

from schedlab_clusters.kube.objects import Json, dig, is_active, namespace_of, uid_of
from schedlab_clusters.parts.kubelet.share import Forecast
from schedlab_clusters.state.snapshot import Snapshot

from .checks import Check

_SYSTEM = "kube-system"


def doubted_pods(checks: Sequence[Check], baseline: Snapshot, snapshot: Snapshot) -> list[tuple[Json, str]]:
    """Each with what was guessed. A guess is the lab's own if the lab has the word that caused it."""
    guesses, at_the_start = snapshot.share(Forecast).guesses, baseline.share(Forecast).guesses

    @cache
    def words_of_the_lab(is_system: bool) -> str:
        staged = (obj for obj in baseline.objects if (obj["metadata"].get("namespace") == _SYSTEM) == is_system)
        texts = [dig(obj, "spec") or dig(obj, "data") for obj in staged if obj["kind"] != "Event"]
        return json.dumps([texts, [check.model_dump(mode="json") for check in checks]])

    def is_the_labs(cause: str, namespace: str) -> bool:
        as_a_word = rf"(?<![\w.-]){re.escape(json.dumps(cause)[1:-1])}(?![\w-])"
        return bool(re.search(as_a_word, words_of_the_lab(namespace == _SYSTEM)))

    found = []
    for workload in snapshot.workloads:
        # One of the lab's actions may have made it.
        if snapshot.played and not baseline.workload(workload.kind, workload.namespace, workload.name):
            continue
        for pod in (pod for pod in workload.pods if is_active(pod) or workload.kind == "Job"):
            new = (guess for guess in guesses.get(uid_of(pod), ()) if guess not in at_the_start.get(uid_of(pod), ()))
            if text := next((text for text, cause in new if not is_the_labs(cause, namespace_of(pod))), None):
                found.append((pod, text))
    return found


def without(pods: Sequence[Json], snapshot: Snapshot) -> Snapshot:
    """The same cluster, if those pods did not work."""
    uids = set(map(uid_of, pods))
    owners = {owner["uid"] for pod in pods for owner in dig(pod, "metadata", "ownerReferences") or []}

    def changed(obj: Json) -> Json:
        if obj["kind"] == "Job" and uid_of(obj) in owners:
            return obj | {"status": {}}
        return obj | {"status": obj["status"] | {"phase": "Running", "conditions": []}} if uid_of(obj) in uids else obj

    names = [*Snapshot.model_fields, *(snapshot.model_extra or {})]
    fields: Json = {name: getattr(snapshot, name) for name in names}
    fields["objects"] = list(map(changed, snapshot.objects))
    return Snapshot.model_construct(**fields)
