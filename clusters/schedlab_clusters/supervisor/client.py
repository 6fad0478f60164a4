"""A cluster that a supervisor runs. Each back end adds how it is started."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from inspect import signature
from pathlib import Path
from typing import cast

from ..client.blocking import Api, JsonClient
from ..client.events import new_event
from ..cluster import Access, Needs, Replay, Staging
from ..commands import Answer, Arguments, Command, from_json
from ..controlplane import programs
from ..controlplane.credentials import kubeconfig_of
from ..controlplane.run_state import AUTHORITY, LEARNER, SIMULATOR, RunState
from ..errors import ApiError, ClusterUnavailable, SchedlabError
from ..files import MEGABYTES_AFTER_RUNNING_OUT, require_room
from ..journal.private_keys import without_private_keys
from ..journal.steps import Step
from ..kube.binding import binding_of, scheduled_notice
from ..kube.objects import DEFAULT_SCHEDULER, Json, eviction_of, name_of, namespace_of, node_of, pod_path, uid_of
from ..kube.version import Minor
from ..layout import Layout
from ..state.inquiry import Question
from ..state.snapshot import HandWrite, Snapshot
from .commands import Replays, Supervising, Watching
from .process import SupervisorProcess

_NOT_RUNNING = "No cluster is running. Start one with: schedlab start LAB"
_OUTDATED = "The running cluster is from another schedlab release. Run `schedlab stop`, and start the lab again."
_COMMAND_SECONDS = 240


class _Staging:
    """Objects go straight to the API server, which has better messages for an author's mistakes."""

    def __init__(self, cluster: "SupervisedCluster", api: Api) -> None:
        self._cluster, self._api = cluster, api

    def create(self, objects: Sequence[Json]) -> None:
        self._cluster.call(Watching.until_cached, self._api.create_all(objects))

    def patch(self, patches: Sequence[Json]) -> None:
        self._cluster.call(Watching.until_cached, list(map(self._api.patch, patches)))

    def place(self, pod: Json, node: str) -> None:
        path = pod_path(pod)
        self._api.request("POST", f"{path}/binding", binding_of(pod, node, {}))
        # Not through the kubelets' recorder, which holds its events back until the baseline has been taken.
        event = new_event(pod, scheduled_notice(pod, node), {"component": DEFAULT_SCHEDULER, "host": ""}, time.time())
        self._api.request("POST", f"/api/v1/namespaces/{namespace_of(pod)}/events", event)
        self._cluster.call(Watching.until_cached, [self._api.request("GET", path)])

    def evict(self, pods: Sequence[Json]) -> None:
        for pod in pods:
            try:
                self._api.request("POST", f"{pod_path(pod)}/eviction", eviction_of(name_of(pod)))
            except ApiError as error:
                problem = f"Pod {name_of(pod)} was not evicted from {node_of(pod)}: {error}"
                raise ApiError(error.status, problem) from error


class _Replay:
    def __init__(self, cluster: "SupervisedCluster") -> None:
        self._cluster = cluster

    def run_to(self, end: int) -> dict[int, str]:
        while (skipped := self._cluster.call(Replays.replay_towards, end)) is None:
            pass
        return skipped


class SupervisedCluster(SupervisorProcess):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._clients: tuple[RunState, JsonClient, Api] | None = None
        self._cached: tuple[int, dict[str, Json]] = 0, {}

    def examine(self) -> Iterator[tuple[bool, str]]:
        return iter(())

    def version(self) -> Minor:
        if self.is_running() and not self.is_outdated():
            # A run that is just starting or stopping has no state.
            with suppress(FileNotFoundError):
                return programs.version_of(Path(RunState.read(self._run).programs))
        return programs.wanted_version()

    def require_usable(self, layout: Layout) -> None:
        if programs.chosen() and (running := self.version()) != (wanted := programs.wanted_version()):
            raise SchedlabError(
                f"The running cluster is Kubernetes {running}, and {programs.SETTING} asks for {wanted}. "
                "Run `schedlab stop`, and start again. Your work is kept."
            )

    def fetch(self, labs: Sequence[Needs]) -> None:
        pass

    def access(self) -> Access:
        state = self._connect()[0]
        config = kubeconfig_of(LEARNER, self._run, state)
        return Access(
            config, Path(state.programs) / "kubectl", state.control_url, state.cloud_key, self._group(), self._run
        )

    @contextmanager
    def stage(self, layout: Layout) -> Iterator[Staging]:
        self._rebuild(layout)
        with self._reporting_full_disk():
            yield _Staging(self, self._connect()[2])
        self.call(Supervising.finish_staging)

    def _rebuild(self, layout: Layout) -> None:
        self.call(Supervising.rebuild, layout)

    @contextmanager
    def replay(self, steps: Sequence[Step], *, is_trusted: bool = False, patience: int = 1) -> Iterator[Replay]:
        self.call(Replays.begin_replay, steps, is_trusted, patience)
        yield _Replay(self)
        self.call(Replays.end_replay)

    def snapshot(self) -> Snapshot:
        with self._reporting_full_disk():
            return self._snapshot_of(self._connect()[2].read_all())

    def cached_snapshot(self) -> Snapshot:
        seen, known = self._cached
        seen, entries = self.call(Watching.objects_since, seen)
        objects = [known[entry] if isinstance(entry, str) else entry for entry in entries]
        self._cached = seen, {uid_of(obj): obj for obj in objects}
        return self._snapshot_of(objects)

    def read(self, kinds: Sequence[str]) -> list[Json]:
        with self._reporting_full_disk():
            return self._connect()[2].read_kinds(kinds)

    def secret_values(self, namespace: str, name: str) -> Json:
        try:
            secret = self._connect()[2].request("GET", f"/api/v1/namespaces/{namespace}/secrets/{name}")
        except ApiError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            return {}
        return dict(without_private_keys(secret.get("data", {})))

    def review(self, questions: Sequence[Question]) -> dict[str, bool]:
        with self._reporting_full_disk():
            api = self._connect()[2]
            return {question.key: api.allows(question.subject, question.right) for question in questions}

    def _snapshot_of(self, objects: list[Json]) -> Snapshot:
        rest = self.call(Watching.state_outside_the_api)
        rest["hand_writes"] = [HandWrite(**write) for write in rest["hand_writes"]]
        # Without validation, which would copy every object.
        return Snapshot.model_construct(time=time.time(), objects=objects, **rest)

    def wait_for_change(self, seen: int, timeout: float) -> int:
        return self.call(Watching.wait_for_change, seen, timeout)

    def call(
        self, command: Command[Arguments, Answer], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Answer:
        by_name = dict(zip(list(signature(command).parameters)[1:], arguments, strict=False)) | keywords
        with self._reporting_full_disk():
            answer = self._connect()[1].request("POST", f"/control/{command.__qualname__}", by_name, _COMMAND_SECONDS)
        return cast(Answer, from_json(command, "return", answer))

    @contextmanager
    def _reporting_full_disk(self) -> Iterator[None]:
        """Report a full disk as the cause: it makes a cluster stop itself, perhaps during a request."""
        try:
            yield
        except ClusterUnavailable:
            if self._run.exists():
                require_room(self._folder, MEGABYTES_AFTER_RUNNING_OUT)
            raise

    def _connect(self) -> tuple[RunState, JsonClient, Api]:
        # A dead run's ports may be anyone's by now, so its secrets are never sent.
        if not self.is_running():
            raise ClusterUnavailable(_NOT_RUNNING)
        if self.is_outdated():
            raise ClusterUnavailable(_OUTDATED)
        try:
            state = RunState.read(self._run)
            if self._clients is None or self._clients[0] != state:
                api = Api(state.api_url, state.tokens[SIMULATOR], (self._run / AUTHORITY).read_text())
                self._clients = state, JsonClient(state.control_url, state.control_token), api
        except (OSError, ValueError) as error:
            raise ClusterUnavailable("The cluster is starting or stopping. Try again in a moment.") from error
        return self._clients
