"""Takes workloads through edits before the real controllers, and gets the next pod of each from them and the model.

No scheduler takes these pods, so none becomes ready, and a deleted one is gone at once.
"""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from schedlab_clusters.client.blocking import Api, tidy
from schedlab_clusters.kube.index import Index
from schedlab_clusters.kube.kinds import Use, kinds_for
from schedlab_clusters.kube.objects import (
    NOT_READY,
    REVISION_LABEL,
    UNREACHABLE,
    Json,
    dig,
    format_time,
    items,
    labels_of,
    name_of,
    uid_of,
)
from schedlab_clusters.kube.quantity import amounts
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.kube.workload import pod_from_template
from schedlab_clusters.model.admission import admitted, refusals
from schedlab_clusters.model.controllers.next_pod import next_pod
from schedlab_clusters.model.scheduling.claims import claim_names

from .random_policies import NODE_LABELS, RandomNamespace

T = TypeVar("T")

_PATIENCE_SECONDS = 60
_KINDS = kinds_for(Use.JOURNAL)
_LABELS = {"app": "web"}
# The model leaves out the labels that nobody can know ahead, or that no object in a snapshot gives.
_UIDS = {"controller-uid", "batch.kubernetes.io/controller-uid"}
_UNKNOWN_LABELS = {
    "Job": _UIDS,
    "CronJob": _UIDS | {"job-name", "batch.kubernetes.io/job-name"},
    "DaemonSet": {REVISION_LABEL, "pod-template-generation"},
}


class History(NamedTuple):
    kind: str
    # "edit" gives it a new template, "undo" its first one again, and the others change its spec as below.
    steps: tuple[str, ...] = ()


_CHANGES: dict[str, Json] = {
    "pause": {"paused": True},
    "partition": {"updateStrategy": {"type": "RollingUpdate", "rollingUpdate": {"partition": 2}}},
    "on-delete": {"updateStrategy": {"type": "OnDelete", "rollingUpdate": None}},
}
HISTORIES = [
    *(History(kind) for kind in ("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob")),
    History("Deployment", ("edit",)),
    History("Deployment", ("pause", "edit")),
    History("Deployment", ("edit", "undo")),
    History("Deployment", ("edit", "pause", "undo")),
    History("ReplicaSet", ("edit",)),
    History("StatefulSet", ("partition", "edit")),
    History("StatefulSet", ("on-delete", "edit")),
    History("DaemonSet", ("on-delete", "edit")),
]


def essentials(pod: Json) -> Json:
    """What admission decides about a pod, in one spelling."""
    spec = pod["spec"]
    parts = {"the pod": spec} | {container["name"]: container for container in containers_of(spec)}
    return {
        **{
            f"{section} of {name}": dict(amounts(dig(part, "resources", section)))
            for name, part in parts.items()
            for section in ("requests", "limits")
        },
        "priority": spec.get("priority") or 0,
        "priorityClassName": spec.get("priorityClassName") or "",
        "may preempt": spec.get("preemptionPolicy") != "Never",
        "overhead": dict(amounts(spec.get("overhead"))),
        "nodeSelector": spec.get("nodeSelector") or {},
        "tolerations": items(spec, "tolerations"),
    }


def add_node(api: Api) -> None:
    api.create_all([{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "only", "labels": NODE_LABELS}}])


def next_pods(api: Api, classes: list[Json], seed: int, first: int) -> Iterator[tuple[str, Json, Json]]:
    """Yield each history's name, with the real next pod and the model's. All go in step, to share their waits."""
    trials = [
        _Trial(api, classes, RandomNamespace(seed, f"workload-{number}", quotas=False), history, number)
        for number, history in enumerate(HISTORIES, start=first)
    ]
    for step in range(max(len(history.steps) for history in HISTORIES)):
        for trial in trials:
            trial.take(step)
    for trial, ours in [(trial, trial.predict()) for trial in trials]:
        yield " ".join([trial.history.kind, *trial.history.steps]), trial.summary(trial.new_pod()), trial.summary(ours)


def _until(attempt: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := attempt()):
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.05)
    return result


class _Trial:
    """One workload, alone in its namespace."""

    def __init__(
        self, api: Api, classes: list[Json], namespace: RandomNamespace, history: History, number: int
    ) -> None:
        self.history, self._api, self._namespace, self._number = history, api, namespace, number
        self._policies = [*classes, *api.create_all(namespace.objects)]
        self._kind, self._first, self._seen = _KINDS[history.kind], self._template(), set[str]()
        self._path = f"{self._kind.path(namespace.name)}/web"
        api.create_all([namespace.named(self._kind.api_version, history.kind, "web", self._spec())])
        if history.kind == "CronJob":
            # It then has a run to catch up on.
            missed = {"status": {"lastScheduleTime": format_time(time.time() - 120)}}
            api.request("PATCH", f"{self._path}/status", missed)

    def _template(self) -> Json:
        """Draw one that the model would admit. The controller must then be able to create its pods."""
        index = Index(self._policies)
        while True:
            spec = self._namespace.pod_spec()
            spec.pop("activeDeadlineSeconds", None)
            if self.history.kind == "DaemonSet":
                # The node has no kubelet.
                spec["tolerations"] += [{"key": key, "effect": "NoSchedule"} for key in (NOT_READY, UNREACHABLE)]
                spec.pop("nodeSelector", None)
            spec["restartPolicy"] = "Never" if self.history.kind.endswith("Job") else "Always"
            template = {"metadata": {"labels": _LABELS}, "spec": spec}
            if not any(refusals(admitted(pod_from_template(template, self._namespace.name, "web"), index), index)):
                return template

    def _spec(self) -> Json:
        selecting = {"selector": {"matchLabels": _LABELS}, "template": self._first}
        claim = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        stateful = {
            "replicas": 3,
            "podManagementPolicy": "Parallel",
            "ordinals": {"start": self._number % 2 * 5},
            "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": claim}],
        }
        specs: dict[str, Json] = {
            "Deployment": selecting | {"strategy": {"type": "Recreate"}},
            "StatefulSet": selecting | stateful,
            "Job": {"template": self._first},
            "CronJob": {"schedule": "* * * * *", "jobTemplate": {"spec": {"template": self._first}}},
        }
        return specs.get(self.history.kind, selecting)

    def take(self, step: int) -> None:
        if step >= len(self.history.steps):
            return
        self._wait_for_the_controller()
        match name := self.history.steps[step]:
            case "edit":
                change = {"template": self._template() | {"$patch": "replace"}}
            case "undo":
                change = {"template": self._first | {"$patch": "replace"}}
            case _:
                change = _CHANGES[name]
        self._api.request("PATCH", self._path, {"spec": change})

    def predict(self) -> Json:
        """Delete a pod, and return the model's replacement for it. A Job would wait, so its first pod is used."""
        if self.history.kind.endswith("Job"):
            return next_pod(self._workload(), Index(self._policies))
        self._wait_for_the_controller()
        pods = self._list("Pod")
        self._seen, victim = set(map(uid_of, pods)), pods.pop(self._number % len(pods))
        ours = next_pod(self._workload(), Index([*self._policies, *self._list("ReplicaSet"), *pods]))
        self._api.request("DELETE", f"{_KINDS['Pod'].path(self._namespace.name)}/{name_of(victim)}")
        return ours

    def new_pod(self) -> Json:
        def find() -> Json | None:
            return next((pod for pod in self._list("Pod") if uid_of(pod) not in self._seen), None)

        return _until(find, f"{self._path} made no pod.")

    def summary(self, pod: Json) -> Json:
        unknown = _UNKNOWN_LABELS.get(self.history.kind, set())
        return essentials(pod) | {
            "name": name_of(pod) if self.history.kind == "StatefulSet" else "",
            "labels": {key: value for key, value in labels_of(pod).items() if key not in unknown},
            "claims": list(claim_names(pod)),
        }

    def _wait_for_the_controller(self) -> None:
        def is_at_rest() -> bool:
            obj, kind = self._workload(), self.history.kind
            status, size = obj["status"], obj["spec"].get("replicas", 1)
            if status.get("observedGeneration") != obj["metadata"]["generation"]:
                return False
            is_done = True
            if kind == "Deployment" and not obj["spec"].get("paused"):
                is_done = status.get("updatedReplicas") == status.get("replicas") == size
            elif kind == "StatefulSet" and dig(obj, "spec", "updateStrategy", "type") == "RollingUpdate":
                is_done = any(labels_of(pod)[REVISION_LABEL] == status["updateRevision"] for pod in self._list("Pod"))
            return is_done and len(self._list("Pod")) == size

        _until(is_at_rest, f"{self._path} did not come to rest.")

    def _workload(self) -> Any:
        return self._api.request("GET", self._path)

    def _list(self, kind: str) -> list[Json]:
        return [tidy(obj, kind) for obj in self._api.request("GET", _KINDS[kind].path(self._namespace.name))["items"]]
