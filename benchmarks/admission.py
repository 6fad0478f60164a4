"""Compares the models of admission and of a workload's next pod with the real API server and controllers.

python -m benchmarks.admission --pods 3000 --workloads 130
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from schedlab_clusters.client.blocking import Api
from schedlab_clusters.errors import ApiError
from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_clusters.kube.objects import Json, dig, name_of
from schedlab_clusters.kube.quantity import amount
from schedlab_clusters.model.admission import admitted, refusals
from schedlab_clusters.model.admission.quotas import resource_of, usage_of

from .bare import bare_control_plane
from .random_policies import CLASSES, RandomNamespace, priority_class
from .real_controllers import HISTORIES, add_node, essentials, next_pods

_PODS_PER_NAMESPACE = 15
# Admission reads from caches, and a quota's controller counts in its own time.
_LAG_SECONDS = 5
_KINDS = kinds_for(Use.CHECKS)
# The API server's message does not name the plugin.
_WORDS = {
    "Validation": "is invalid",
    "Priority": "no PriorityClass|PreemptionPolicy",
    "RuntimeClass": "RuntimeClass|runtimeClass",
    "LimitRanger": "usage per|ratio per",
    "PodSecurity": "violates PodSecurity",
    "ResourceQuota": "(exceeded|failed) quota",
}


@dataclass
class Tally:
    pods: Counter[str] = field(default_factory=Counter)  # by the plugin that refused them, or "admitted"
    quotas: int = 0
    workloads: Counter[str] = field(default_factory=Counter)
    disagreements: list[Json] = field(default_factory=list)

    def report(self) -> Iterator[str]:
        yield f"{self.pods.total()} pods: {dict(self.pods.most_common())}"
        yield f"{self.quotas} quotas' usage"
        yield f"{self.workloads.total()} workloads: {dict(self.workloads)}"
        yield f"{len(self.disagreements)} disagreements"


def _lasting(disagreement: Callable[[], Json | None]) -> list[Json]:
    deadline = time.monotonic() + _LAG_SECONDS
    while found := disagreement():
        if time.monotonic() > deadline:
            return [found]
        time.sleep(0.05)
    return []


def _on_the_pod(api: Api, pod: Json, index: Index) -> Json | None:
    """The API server stops at its first refusal, which must be among the model's."""
    ours = admitted(pod, index)
    refused = list(refusals(ours, index))
    try:
        real = essentials(api.request("POST", _KINDS["Pod"].path(pod["metadata"]["namespace"]) + "?dryRun=All", pod))
    except ApiError as error:
        if any(re.search(_WORDS[found.plugin], str(error)) for found in refused):
            return None
        return {"pod": pod, "real": str(error), "model": refused}
    if refused or real != essentials(ours):
        return {"pod": pod, "real": real, "model": refused or essentials(ours)}
    return None


def _on_the_usage(api: Api, quota: Json, pods: list[Json]) -> Json | None:
    stored = api.request("GET", f"{_KINDS['ResourceQuota'].path(quota['metadata']['namespace'])}/{name_of(quota)}")
    if not (used := dig(stored, "status", "used")):
        return {"quota": quota, "real": "not counted"}
    real = Counter({key: amount(resource_of(key), quantity) for key, quantity in used.items()})
    ours = Counter({key: usage_of(quota, pods)[key] for key in quota["spec"]["hard"]})
    return None if real == ours else {"quota": quota, "real": real, "model": ours}


def _compare_pods(api: Api, namespace: RandomNamespace, classes: list[Json], tally: Tally) -> None:
    """The model sees the policies as they were written, so it must count a quota's usage from the pods."""
    quotas, residents = [obj for obj in namespace.objects if obj["kind"] == "ResourceQuota"], list[Json]()
    for number in range(_PODS_PER_NAMESPACE):
        index = Index([*classes, *namespace.objects, *residents])
        pod = namespace.named("v1", "Pod", f"pod-{number}", namespace.pod_spec())
        found = _lasting(partial(_on_the_pod, api, pod, index))
        tally.disagreements += [each | {"policies": namespace.objects} for each in found]
        refusal = next(refusals(admitted(pod, index), index), None)
        tally.pods[refusal.plugin if refusal else "admitted"] += 1
        if quotas and not refusal and not found and number % 2:
            residents += api.create_all([pod])
    for quota in quotas:
        tally.quotas += 1
        tally.disagreements += _lasting(partial(_on_the_usage, api, quota, residents))


def compare(folder: Path, pods: int, workloads: int, seed: int) -> Tally:
    tally, classes = Tally(), list(CLASSES)
    namespaces = [RandomNamespace(seed, f"pods-{number}") for number in range(pods // _PODS_PER_NAMESPACE)]
    with bare_control_plane(folder, controllers=True) as api:
        api.create_all([*classes, *(obj for namespace in namespaces for obj in namespace.objects)])
        for number, namespace in enumerate(namespaces):
            if number == len(namespaces) // 2:
                classes += api.create_all([priority_class("usual", 1000, globalDefault=True)])
            _compare_pods(api, namespace, classes, tally)
        add_node(api)
        for start in range(0, workloads, len(HISTORIES)):
            for history, real, ours in next_pods(api, classes, seed, start):
                tally.workloads[history] += 1
                if real != ours:
                    tally.disagreements.append({"workload": history, "real": real, "model": ours})
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pods", type=int, default=3000)
    parser.add_argument("--workloads", type=int, default=130)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="schedlab-admission-") as scratch:
        tally = compare(Path(scratch), arguments.pods, arguments.workloads, arguments.seed)
    print(*map(json.dumps, tally.disagreements), *tally.report(), sep="\n")
    sys.exit(bool(tally.disagreements))


if __name__ == "__main__":
    main()
