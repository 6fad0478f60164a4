"""Deletes events about the last lab. Kubernetes' components write some of them minutes late."""

from collections.abc import Collection
from functools import partial

from ..client.asynchronous import AsyncApi
from ..client.informer import Informer
from ..client.tasks import Tasks
from ..kube.objects import Json, dig, name_of, namespace_of


class StaleEvents:
    def __init__(self, api: AsyncApi, informer: Informer, tasks: Tasks, retired_uids: Collection[str]) -> None:
        self._api, self._tasks, self._retired_uids = api, tasks, retired_uids
        self._names: set[str] = set()  # of the pods and Services that this lab has had
        self.is_staging = True
        informer.listen("Event", self._remove_if_stale)
        for kind in ("Pod", "Service"):
            informer.listen(kind, lambda obj, gone: self._names.add(name_of(obj)))

    def _is_stale(self, event: Json) -> bool:
        subject = event["involvedObject"]
        if subject.get("uid") or not (dig(event, "source", "component") or "").endswith("-controller"):
            return subject.get("uid") in self._retired_uids
        # The controllers of taints and of Endpoints give no UID. The next lab often has Services of the same names.
        if subject.get("kind") == "Endpoints" and self.is_staging:
            return True
        return subject.get("kind") in ("Endpoints", "Pod") and subject.get("name") not in self._names

    def _remove_if_stale(self, event: Json, gone: bool) -> None:
        if not gone and self._is_stale(event):
            path = f"/api/v1/namespaces/{namespace_of(event)}/events/{name_of(event)}"
            self._tasks.start(partial(self._api.request, "DELETE", path, tolerate=(404,)))
