"""One admitted pod: what its containers do next, and its status. It does no I/O and reads no clock."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from ...kube.notice import Notice
from ...kube.objects import Json, condition, controller_of, dig, format_time, is_deleting, items
from ...kube.pod_config import Unmet
from ...kube.templates import containers_of
from ..scheduling.requests import is_sidecar
from .container import Container
from .images import Registry
from .sandbox import Sandbox, Surroundings

_TRANSITION_SECONDS = 0.25  # to make a sandbox, or to stop: long enough for a watch to show the step
_MOUNT_RETRY_SECONDS = 2
_RESIZE_PENDING = "PodResizePending"
_RESIZE_IN_PROGRESS = "PodResizeInProgress"
_PREEMPTING = Notice("Preempting", "Preempted in order to admit critical pod", warning=True)


class PodRun:
    def __init__(
        self,
        pod: Json,
        host_address: str,
        address: str,
        now: float,
        registry: Registry,
        surroundings: Surroundings,
        *,
        skips_delays: bool,
    ) -> None:
        self.sandbox, self.registry, self._admitted = Sandbox(pod, host_address, address, surroundings), registry, now
        self.notices: list[Notice] = []
        inits = items(pod, "spec", "initContainers")
        reason = "PodInitializing" if inits else "ContainerCreating"
        self._inits, self._mains = (
            [self._container(spec, field, reason) for spec in items(pod, "spec", field)]
            for field in ("initContainers", "containers")
        )
        self._ephemeral: list[Container] = []
        self.has_sandbox = self._is_initialized = False
        # When somebody last changed its files. From then on, its spec no longer tells its future.
        self.disturbed_at: float | None = None
        self._sandbox_due = now if skips_delays else now + _TRANSITION_SECONDS
        self.stop_due, self._deadline_shift = math.inf, 0.0
        self._failure: Notice | None = None  # why the kubelet itself ended the pod
        self.final_phase = ""
        self.resize_pending: Notice | None = None
        self.resize_error = ""

    def _container(self, spec: Json, field: str, waiting: str) -> Container:
        return Container(spec, field, waiting, self.notices.append, self.registry, self.sandbox)

    @property
    def pod(self) -> Json:
        return self.sandbox.pod

    @property
    def address(self) -> str:
        return self.sandbox.address

    @property
    def all_containers(self) -> list[Container]:
        """With those that `kubectl debug` has added."""
        return self.containers + self._ephemeral

    @property
    def guesses(self) -> list[tuple[str, str]]:
        """The text and the cause of each on which its state rests."""
        return [(guess.text, guess.cause) for each in self.containers for guess in each.guesses if guess.cause]

    def container(self, name: str) -> Container | None:
        return next((each for each in self.all_containers if each.spec["name"] == name), None)

    def take(self, pod: Json, now: float) -> None:
        """A newer version of it. The downward API shows its labels and annotations."""
        has_changed = any(
            dig(pod, "metadata", each) != dig(self.pod, "metadata", each) for each in ("labels", "annotations")
        )
        if has_changed and any("downwardAPI" in volume for volume in items(pod, "spec", "volumes")):
            with self._changing_files(now):
                self.sandbox.pod = pod
        self.sandbox.pod = pod

    def supply(self, sources: dict[tuple[str, str], Json], now: float) -> None:
        """Its ConfigMaps and Secrets as they are now."""
        if sources != self.sandbox.surroundings.sources:
            with self._changing_files(now):
                self.sandbox.surroundings.sources = sources

    @contextmanager
    def _changing_files(self, now: float) -> Iterator[None]:
        """What a script would have read until now, it reads before the change."""
        self.sandbox.timeline.run_until(now)
        yield
        if self.sandbox.follow_configuration():
            self.disturbed_at = now
            self.sandbox.timeline.run_until(now)

    def close(self) -> None:
        """Nobody will look at it again."""
        self.sandbox.timeline.close()

    @property
    def containers(self) -> list[Container]:
        return self._inits + self._mains

    @property
    def servers(self) -> list[Container]:
        """The pod is ready while all of these are."""
        return [init for init in self._inits if is_sidecar(init.spec)] + self._mains

    @property
    def awaited_init(self) -> Container | None:
        """The init container that runs, and must end before the next can start."""
        return next((init for init in self._inits if init.is_running and not is_sidecar(init.spec)), None)

    @property
    def is_serving(self) -> bool:
        return all(server.is_ready for server in self.servers)

    @property
    def has_started(self) -> bool:
        return any(main.has_run for main in self._mains)

    @property
    def has_restarted(self) -> bool:
        return any(main.restarts for main in self._mains)

    @property
    def is_preempted(self) -> bool:
        return self._failure is _PREEMPTING

    @property
    def as_granted(self) -> Json:
        """The pod with the resources that it has, which during a resize are not those that it asks for."""
        specs = [container.spec | {"resources": container.resources} for container in self.containers]
        split = {"initContainers": specs[: len(self._inits)], "containers": specs[len(self._inits) :]}
        status = {"qosClass": dig(self.pod, "status", "qosClass")}
        return self.pod | {"spec": self.pod["spec"] | split, "status": status}

    @property
    def has_another_image(self) -> bool:
        """Whether a running container's image was changed in the pod."""
        latest = zip(self.containers, containers_of(self.pod["spec"]), strict=True)
        return any(each.is_running and each.spec["image"] != spec["image"] for each, spec in latest)

    def postpone(self, seconds: float) -> None:
        """For a pod whose clock stood still for this long."""
        self._sandbox_due += seconds
        self.stop_due += seconds
        self._deadline_shift += seconds
        self.sandbox.timeline.postpone(seconds)
        for container in self.all_containers:
            container.postpone(seconds)

    def advance(self, now: float, unmet: Unmet, node_images: set[str]) -> float:
        """Do what is due, and return when something next will be."""
        if self.final_phase:
            return math.inf
        if self.sandbox.timeline.due <= now:
            self.sandbox.timeline.run_until(now)
        deadline = self._admitted + self._deadline_shift + self.pod["spec"].get("activeDeadlineSeconds", math.inf)
        if now >= deadline and not self._failure and not is_deleting(self.pod):
            self._failure = Notice("DeadlineExceeded", "Pod was active on the node longer than the specified deadline")
            self.notices.append(self._failure)
        if is_deleting(self.pod) or self._failure:
            return self._terminate(now)
        due = self._start_and_run(now, unmet, node_images)
        return due if self.final_phase else min(due, deadline)

    def evict(self, message: str, now: float) -> None:
        """Under a hard threshold, the kubelet gives no grace period."""
        self._failure = Notice("Evicted", message, warning=True)
        self.notices.append(self._failure)
        self._end(now, cleanly=False)

    def preempt(self) -> None:
        """It gets its grace period."""
        self._failure = _PREEMPTING
        self.notices.append(_PREEMPTING)

    def reboot(self, now: float, address: str) -> None:
        """Its machine had a power cut. It gets a new sandbox, and begins again with its init containers."""
        if self.final_phase or not self.has_sandbox:
            return
        for container in self._ephemeral:
            container.kill(now, cleanly=False)
        for container in self.containers:
            container.lose_power(now)
        policy = self.pod["spec"]["restartPolicy"]
        if is_deleting(self.pod) or self._failure or (policy == "Never" and any(c.has_run for c in self.containers)):
            self._end(now, cleanly=False)
            return
        self.notices.append(Notice("SandboxChanged", "Pod sandbox changed, it will be killed and re-created."))
        self.sandbox.address, self._is_initialized = address, False
        for container in self.containers:
            if container in self._inits or container.exit_code is None:
                container.start_over(now)

    def _terminate(self, now: float) -> float:
        grace = self.pod["metadata"].get(
            "deletionGracePeriodSeconds", self.pod["spec"]["terminationGracePeriodSeconds"]
        )
        if self.stop_due == math.inf:
            # A server exits cleanly on SIGTERM. A Job's worker has not done its work, so it must not count as done.
            code = 137 if controller_of(self.pod).get("kind") == "Job" else 0
            self.stop_due = max(now + _TRANSITION_SECONDS, *(each.stop(now, grace, code) for each in self.containers))
        # A second deletion may shorten the grace period.
        self.stop_due = min(self.stop_due, now + max(grace, _TRANSITION_SECONDS))
        if now >= self.stop_due:
            self._end(now, cleanly=False)
        return math.inf if self.final_phase else self.stop_due

    def _start_and_run(self, now: float, unmet: Unmet, node_images: set[str]) -> float:
        if not self.has_sandbox:
            if now >= self._sandbox_due and (unmet.mounts or unmet.is_attached_elsewhere):
                self.notices += [Notice("FailedMount", message, warning=True) for message in unmet.mounts]
                self._sandbox_due = now + _MOUNT_RETRY_SECONDS
            if now < self._sandbox_due:
                return self._sandbox_due
            self.has_sandbox = True
        return self._advance_containers(now, unmet, node_images)

    def finish(self, now: float) -> bool:
        """Make the running containers of a Job's pod succeed. Return whether that will end the pod."""
        for container in self.containers:
            container.finish(now)
        return all(main.is_running or main.exit_code == 0 for main in self._mains)

    def _advance_containers(self, now: float, unmet: Unmet, node_images: set[str]) -> float:
        spec, reached = self.pod["spec"], []
        for container, latest in zip(self.containers, containers_of(spec), strict=True):
            container.take_spec(latest, now)
            policy, is_init = spec["restartPolicy"], container in self._inits
            if is_init:
                policy = _policy_of_init(latest, policy)
            else:
                self._is_initialized = True
            container.advance(policy, now, unmet.by_container.get(latest["name"]), node_images)
            reached.append(container)
            if is_init and not self._is_initialized and not _is_init_done(container):
                if container.exit_code:
                    self.final_phase = "Failed"
                break
        for added in items(spec, "ephemeralContainers")[len(self._ephemeral) :]:
            self._ephemeral.append(self._container(added, "ephemeralContainers", "ContainerCreating"))
        for container in self._ephemeral:
            container.advance("Never", now, unmet.by_container.get(container.spec["name"]), node_images)
        if all(container.exit_code is not None for container in self._mains):
            self._end(now, cleanly=True)
        if self.final_phase:
            return math.inf
        # A container that has just started may have changed what an earlier one waits for.
        for container in reached:
            container.review(now)
        return min(self.sandbox.timeline.due, *(container.due for container in reached + self._ephemeral))

    def _end(self, now: float, *, cleanly: bool) -> None:
        for container in self.all_containers:
            container.kill(now, cleanly=cleanly)
        # A preempted pod whose containers all exit with 0 is reported as if it had completed.
        has_failed = (self._failure and not self.is_preempted) or any(main.exit_code for main in self._mains)
        self.final_phase = "Failed" if has_failed else "Succeeded"

    def status(self, now: float) -> Json:
        status = {
            "phase": self.final_phase or ("Running" if all(main.has_run for main in self._mains) else "Pending"),
            "conditions": self._conditions(now),
            "hostIP": self.sandbox.host_address,
            "hostIPs": [{"ip": self.sandbox.host_address}],
            "startTime": format_time(self._admitted),
            "qosClass": dig(self.pod, "status", "qosClass"),
            "observedGeneration": self.pod["metadata"].get("generation"),
            "containerStatuses": [main.status(ready=main.is_ready) for main in sorted(self._mains, key=_name)],
        }
        if self._failure and self.final_phase == "Failed":
            status |= {"reason": self._failure.reason, "message": self._failure.message}
        if self._inits:
            status["initContainerStatuses"] = [init.status(ready=_is_init_done(init)) for init in self._inits]
        if self._ephemeral:
            status["ephemeralContainerStatuses"] = [each.status(ready=False) for each in self._ephemeral]
        if self.has_sandbox:
            status |= {"podIP": self.address, "podIPs": [{"ip": self.address}]}
        return status

    def _conditions(self, now: float) -> list[Json]:
        unready = " ".join(container.spec["name"] for container in self.servers if not container.is_ready)
        unfinished = " ".join(init.spec["name"] for init in self._inits if not _is_init_done(init))
        closed_gates = ", ".join(_closed_gates(self.pod))
        containers = ready = initialized = _state(True)
        if self.final_phase:
            containers = ready = _state(False, "PodCompleted" if self.final_phase == "Succeeded" else "PodFailed")
        elif unready:
            containers = ready = _state(False, "ContainersNotReady", f"containers with unready status: [{unready}]")
        elif closed_gates:
            ready = _state(False, "ReadinessGatesNotReady", closed_gates)
        if self.final_phase == "Succeeded":
            initialized = _state(True, "PodCompleted")
        elif unfinished and not self._is_initialized and not self.has_started:
            initialized = _state(
                False, "ContainersNotInitialized", f"containers with incomplete status: [{unfinished}]"
            )
        own = {
            "PodReadyToStartContainers": _state(self.has_sandbox and not self.final_phase),
            "Initialized": initialized,
            "Ready": ready,
            "ContainersReady": containers,
            "PodScheduled": _state(True),
        }
        if pending := self.resize_pending:
            own[_RESIZE_PENDING] = _state(True, pending.reason, pending.message)
        if self.resize_error:
            own[_RESIZE_IN_PROGRESS] = _state(True, "Error", self.resize_error)
        if self.is_preempted:
            why = "Pod was preempted by Kubelet to accommodate a critical pod."
            own["DisruptionTarget"] = _state(True, "TerminationByKubelet", why)
        elif self._failure and self._failure.reason == "Evicted":
            own["DisruptionTarget"] = _state(True, "TerminationByKubelet", self._failure.message)
        kubelets = (*own, _RESIZE_PENDING, _RESIZE_IN_PROGRESS)
        others = [c for c in items(self.pod, "status", "conditions") if c["type"] not in kubelets]
        return others + [self._stamped(kind, state, now) for kind, state in own.items()]

    def _stamped(self, kind: str, state: Json, now: float) -> Json:
        before = condition(self.pod, kind)
        since = before.get("lastTransitionTime") if before.get("status") == state["status"] else None
        return {
            "type": kind,
            "observedGeneration": self.pod["metadata"].get("generation"),
            "lastProbeTime": None,
            "lastTransitionTime": since or format_time(now),
            **state,
        }


def _name(container: Container) -> str:
    return str(container.spec["name"])


def _closed_gates(pod: Json) -> Iterator[str]:
    for name in (gate["conditionType"] for gate in items(pod, "spec", "readinessGates")):
        if not (found := condition(pod, name)):
            yield f'corresponding condition of pod readiness gate "{name}" does not exist.'
        elif found.get("status") != "True":
            yield f'the status of pod readiness gate "{name}" is not "True", but {found.get("status")}'


def _policy_of_init(init: Json, pod_policy: str) -> str:
    if is_sidecar(init):
        return "Always"
    return "Never" if pod_policy == "Never" else "OnFailure"


def _is_init_done(init: Container) -> bool:
    return init.has_started if is_sidecar(init.spec) else init.exit_code == 0


def _state(holds: bool, reason: str = "", message: str = "") -> Json:
    return {key: value for key, value in {"status": str(holds), "reason": reason, "message": message}.items() if value}
