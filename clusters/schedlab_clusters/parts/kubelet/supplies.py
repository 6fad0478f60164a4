"""Fetches the ConfigMaps, Secrets and claims that pods use, and wakes a pod's worker when one changes."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial

from ...kube.objects import Json, items, name_of, namespace_of, node_of, uid_of
from ...kube.pod_config import ROOT_CA, Unmet, needs_of, unmet_needs, uses_of
from ...model.containers.pod_run import PodRun
from ...model.containers.sandbox import Surroundings
from ..base import Runtime
from .disks import Disks
from .worker import Worker

_SECRETS = "/api/v1/secrets"


class Supplies:
    def __init__(self, runtime: Runtime, disks: Disks, workers: Callable[[], Iterator[Worker]]) -> None:
        self._api, self._informer, self._tasks = runtime.api, runtime.informer, runtime.tasks
        self._recorder, self._disks, self._workers = runtime.events, disks, workers
        self._shared = Surroundings()
        self._watches_secrets = False
        self._informer.listen("ConfigMap", lambda obj, gone: self._on_change("configmap", obj))

    def surroundings_of(self, pod: Json) -> Surroundings:
        return Surroundings(
            services=partial(self._informer.of_kind, "Service"),
            node=lambda: self._informer.nodes.get(node_of(pod), {}),
            disk_of=partial(self._disks.disk_of, pod),
            runaways=self._shared.runaways,
            rehearsals=self._shared.rehearsals,
        )

    def _on_change(self, kind: str, source: Json) -> None:
        near = (worker for worker in self._workers() if namespace_of(worker.pod) == namespace_of(source))
        for worker in near:
            if any((use.kind, use.name) == (kind, name_of(source)) for use in uses_of(worker.pod)):
                worker.is_stale = True
                worker.signal.set()

    async def supply(self, worker: Worker, run: PodRun) -> Unmet:
        """A container that starts gets the configuration of that moment."""
        run.take(worker.pod, worker.now)
        is_settled = all(each.is_running or each.exit_code is not None for each in run.all_containers)
        has_new_container = len(items(run.pod, "spec", "ephemeralContainers")) > len(run.all_containers) - len(
            run.containers
        )
        if run.final_phase or (is_settled and not has_new_container and not worker.is_stale):
            return Unmet()
        worker.is_stale = False
        unmet, claims = await self.fetch(run, lambda: worker.now)
        if any(
            "serviceaccount" in word
            for each in run.containers
            for word in items(each.spec, "command") + items(each.spec, "args")
        ):
            await self.add_credentials(run)
        await self._disks.prepare(run, claims)
        error = self._disks.multi_attach_error(run)
        if error and error != worker.attach_error:
            self._recorder.record(run.pod, error, "attachdetach-controller")
        worker.attach_error, unmet.is_attached_elsewhere = error, bool(error)
        return unmet

    async def fetch(self, run: PodRun, clock: Callable[[], float]) -> tuple[Unmet, dict[str, Json]]:
        """Give the pod its configuration as it is now. Returns what it lacks, and its claims by name."""
        root = f"/api/v1/namespaces/{namespace_of(run.pod)}"
        uses = [use for use in uses_of(run.pod) if use.name != ROOT_CA]
        if not self._watches_secrets and any(use.kind == "secret" for use in uses):
            self._watches_secrets = True
            self._tasks.start(self._watch_secrets)
        found: dict[tuple[str, str], Json | None] = {}
        for kind, name in dict.fromkeys((use.kind, use.name) for use in uses):
            found[kind, name] = await self._api.request("GET", f"{root}/{kind}s/{name}", tolerate=(404,))
        # A kubelet leaves the files of a source that was deleted, unless it is optional.
        required = {(need.kind, need.name) for need in needs_of(run.pod)}
        kept = {
            key: each for key, each in run.sandbox.surroundings.sources.items() if key in required or key not in found
        }
        claims = {name: each for (kind, name), each in found.items() if each and kind == "persistentvolumeclaim"}
        run.supply(
            kept | {key: each for key, each in found.items() if each and key[0] != "persistentvolumeclaim"}, clock()
        )
        return unmet_needs(run.pod, {need: found[need.kind, need.name] for need in needs_of(run.pod)}), claims

    async def add_credentials(self, run: PodRun) -> None:
        """A token costs two requests, and few pods ever read theirs."""
        pod, surroundings = run.pod, run.sandbox.surroundings
        if surroundings.token or not (account := pod["spec"].get("serviceAccountName")):
            return
        root = f"/api/v1/namespaces/{namespace_of(pod)}"
        bound = {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": name_of(pod), "uid": uid_of(pod)}}
        request = {"spec": bound | {"expirationSeconds": 86400}}
        token, authority = await asyncio.gather(
            self._api.request("POST", f"{root}/serviceaccounts/{account}/token", request, tolerate=(403, 404, 409)),
            self._api.request("GET", f"{root}/configmaps/{ROOT_CA}", tolerate=(404,)),
        )
        surroundings.token = token["status"]["token"] if token else ""
        surroundings.sources |= {("configmap", ROOT_CA): authority} if authority else {}
        run.sandbox.follow_configuration()

    async def _watch_secrets(self) -> None:
        while True:
            listing = await self._api.request("GET", _SECRETS)
            for secret in listing["items"]:
                self._on_change("secret", secret)
            async for _, secret in self._api.watch(_SECRETS, listing["metadata"]["resourceVersion"]):
                self._on_change("secret", secret)
            await asyncio.sleep(0.05)
