"""One container's lifecycle: pull, start, probe, exit, back off, restart."""

import hashlib
import math
import secrets
from collections.abc import Callable

from ...kube.image import Image, parse_image
from ...kube.notice import Notice
from ...kube.objects import Json, dig, format_time, name_of, namespace_of, uid_of
from ...kube.quantity import amount
from .behaviour import Behaviour, behaviour_of, behaviour_of_component, behaviour_of_imported, security_setting
from .commands import interpret
from .images import Registry, is_unreleased
from .probes import Answer, Forecast, Probes

_KILLED = 137
_RECHECK_SECONDS = 10
_ALLOCATION_SECONDS = 1  # until a program has taken the memory that it needs
GUESS = "Simulated"  # the reason of an event that says what was only assumed
_START_ERROR = (
    "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: "
    'unable to start container process: exec: "{}": executable file not found in $PATH: unknown'
)


def _back_off(failures: int) -> int:
    return min(10 << min(failures - 1, 5), 300)


def _title(pod: Json) -> str:
    return f"{name_of(pod)}_{namespace_of(pod)}({uid_of(pod)})"


class Container:
    def __init__(
        self, spec: Json, field: str, waiting_reason: str, notify: Callable[[Notice], None], registry: Registry
    ) -> None:
        self.spec, self._registry = spec, registry
        self.resources: Json = spec.get("resources") or {}  # as granted, which a resize may not be
        self.enforced = self.resources  # by the kernel, which is the last step of a resize
        self._path, self._notify = f"spec.{field}{{{spec['name']}}}", notify
        self.state: Json = {"waiting": {"reason": waiting_reason}}
        self._last_state: Json = {}
        self._image: Image | None = None
        self._id = ""
        self._starts = self._starts_before_boot = self._failed_pulls = 0
        self._behaviour = Behaviour()
        self._started = self._ended = 0.0
        self._probes = Probes({}, self._behaviour, "")
        self._forecast = Forecast(0, False)
        self._earlier_log: list[tuple[float, str]] = []
        self._guessed: set[str] = set()
        self._due = 0.0  # of the next step in its lifecycle, apart from probes
        self._ending = (0, "")  # the exit code and reason with which it ends then, if it runs
        self._is_stopping = False

    @property
    def due(self) -> float:
        """When it next changes by itself."""
        probing = self.is_running and not self._is_stopping
        return min(self._due, self._started + self._probes.due if probing else math.inf)

    def postpone(self, seconds: float) -> None:
        self._due += seconds
        self._started += seconds

    @property
    def is_ready(self) -> bool:
        return self.is_running and self._probes.is_ready

    @property
    def has_started(self) -> bool:
        return self.is_running and self._probes.has_started

    @property
    def ready_time(self) -> float:
        """When its probes first pass, if it runs."""
        return self._started + self._forecast.ready_at if self.is_running and not self._is_stopping else math.inf

    @property
    def will_fail(self) -> bool:
        """Whether it runs only until a probe or its memory limit stops it."""
        return self.is_running and (self._forecast.fails_later or self._ending[1] == "OOMKilled")

    @property
    def memory(self) -> int:
        """What it is known to use. Nothing is known of most programs."""
        return self._behaviour.memory if self.is_running and self._ending[1] != "OOMKilled" else 0

    @property
    def is_running(self) -> bool:
        return "running" in self.state

    @property
    def has_run(self) -> bool:
        return self._starts > 0

    @property
    def restarts(self) -> int:
        return max(self._starts - 1, 0)

    @property
    def exit_code(self) -> int | None:
        """None unless the container has ended and will not restart."""
        return self.state["terminated"]["exitCode"] if "terminated" in self.state and self.due == math.inf else None

    def log(self, now: float) -> list[tuple[float, str]]:
        end = now if self.is_running else self._ended
        return [(self._started + at, text) for at, text in self._behaviour.lines if self._started + at <= end]

    def previous_log(self) -> list[tuple[float, str]] | None:
        """Of the run that `lastState` describes."""
        if not self._last_state:
            return None
        return self.log(self._ended) if "waiting" in self.state else self._earlier_log

    def take_spec(self, spec: Json, now: float) -> None:
        if spec["image"] != self.spec["image"] and self.exit_code is None:
            if self.is_running:
                self._event("Killing", f"Container {spec['name']} definition changed, will be restarted")
                self._exit(0, now)
            self._due, self._failed_pulls = now, 0
        self.spec = spec

    @property
    def restarts_to_resize(self) -> bool:
        def has_changed(name: str) -> bool:
            parts = ("requests", "limits")
            return any(dig(self.enforced, part, name) != dig(self.resources, part, name) for part in parts)

        policies = self.spec.get("resizePolicy") or []
        return any(p["restartPolicy"] == "RestartContainer" for p in policies if has_changed(p["resourceName"]))

    def enforce_resources(self, now: float) -> None:
        if self.is_running and not self._is_stopping and self.restarts_to_resize:
            self._event("Killing", f"Container {self.spec['name']} resize requires restart")
            self._exit(_KILLED if self._behaviour.ignores_sigterm else 0, now)
            self._due = now
        self.enforced = self.resources

    def lose_power(self, now: float) -> None:
        """The runtime finds it dead when the machine starts again, and cannot know how it ended."""
        if self.is_running:
            self._exit(255, now, "Unknown")
            self._due = now

    def start_over(self, now: float) -> None:
        """A kubelet that has just started remembers no back-off."""
        self._due, self._starts_before_boot, self._failed_pulls = now, self._starts, 0

    @property
    def _restarts_since_boot(self) -> int:
        return max(self._starts - self._starts_before_boot - 1, 0)

    def advance(
        self, pod: Json, policy: str, now: float, unmet: str | None, node_images: set[str], address: str
    ) -> None:
        while now >= self.due:
            if self.is_running and self.due < self._due:
                self._probe(pod, policy, now)
            elif self.is_running:
                self._exit(self._ending[0], now, self._ending[1])
                again = policy == "Always" or (policy == "OnFailure" and (self._ending[0] or self._probes.fatal))
                self._due = now + 1 if again else math.inf
            elif (
                "terminated" in self.state
                and self._restarts_since_boot
                and self._image == parse_image(self.spec["image"])
            ):
                self._back_off_restart(pod, now)
            elif self.state.get("waiting", {}).get("reason") == "ErrImagePull" and self._failed_pulls:
                message = f'Back-off pulling image "{self.spec["image"]}"'
                self._event("BackOff", message)
                self._wait("ImagePullBackOff", message, now + _back_off(self._failed_pulls))
            elif image := self._obtain_image(now, node_images):
                if problem := unmet or self._root_refusal(pod, image):
                    self._wait("CreateContainerConfigError", problem, now + (2 if unmet else _RECHECK_SECONDS), problem)
                else:
                    self._start(pod, policy, image, now, address)

    def _probe(self, pod: Json, policy: str, now: float) -> None:
        def report(kind: str, answer: Answer) -> None:
            if answer.is_guess:
                self._guess(f"The {kind} probe is not really run. It is assumed to succeed.")
            elif answer.failure is not None:
                self._event("Unhealthy", f"{kind.capitalize()} probe failed: {answer.failure}", warning=True)

        self._probes.run_next(report)
        if kind := self._probes.fatal:
            restart = "" if policy == "Never" else ", will be restarted"
            self._event("Killing", f"Container {self.spec['name']} failed {kind} probe{restart}")
            own_grace = self.spec[f"{kind}Probe"].get("terminationGracePeriodSeconds")
            self._signal(now, own_grace or pod["spec"].get("terminationGracePeriodSeconds", 30), 0)

    def stop(self, now: float, grace: float, exit_code: int) -> float:
        """Ask it to end. Returns when it will have. `exit_code` is for a program that obeys."""
        if not self.is_running:
            return now
        self._event("Killing", f"Stopping container {self.spec['name']}")
        self._signal(now, grace, exit_code)
        return self._due

    def _signal(self, now: float, grace: float, exit_code: int) -> None:
        hook = dig(self.spec, "lifecycle", "preStop") or {}
        words = dig(hook, "exec", "command") or ["sleep", str(dig(hook, "sleep", "seconds") or 0)]
        pause = interpret(words, 0, "", lambda program: False).seconds
        is_killed = pause >= grace or (self._behaviour.ignores_sigterm and not self.spec.get("stdinOnce"))
        if (end := now + (grace if is_killed else pause)) < self._due:
            self._due, self._ending = end, (_KILLED if is_killed else exit_code, "")
        self._is_stopping = True

    def close_input(self, now: float, why: str) -> None:
        """No terminal can be attached, so a container that waits for one ends."""
        if self.is_running and self.spec.get("stdinOnce"):
            self._behaviour.lines = [
                *(line for line in self._behaviour.lines if line[0] <= now - self._started),
                (0, why),
            ]
            self._due, self._ending = now, (1, "")

    def _root_refusal(self, pod: Json, image: Image) -> str | None:
        if not security_setting(pod, self.spec, "runAsNonRoot"):
            return None
        where = f'(pod: "{_title(pod)}", container: {self.spec["name"]})'
        if (user := security_setting(pod, self.spec, "runAsUser")) is not None:
            return None if user else f"container's runAsUser breaks non-root policy {where}"
        if not (profile := self._registry.profile_of(image)):
            self._guess(f"The image {self.spec['image']} is assumed to name a user other than root.")
            return None
        if isinstance(profile.user, str):
            unverified = f"non-numeric user ({profile.user}), cannot verify user is non-root"
            return f"container has runAsNonRoot and image has {unverified} {where}"
        return None if profile.user else f"container has runAsNonRoot and image will run as root {where}"

    def finish(self, now: float) -> None:
        if self.is_running:
            self._due, self._ending = now, (0, "")

    def kill(self, now: float, *, cleanly: bool) -> None:
        if self.is_running and self._is_stopping and now >= self._due:
            self._exit(self._ending[0], self._due, self._ending[1])
        elif self.is_running:
            if not self._is_stopping:
                self._event("Killing", f"Stopping container {self.spec['name']}")
            self._exit(0 if cleanly else _KILLED, now)
        elif "waiting" in self.state:
            never_ran = {"exitCode": _KILLED, "reason": "ContainerStatusUnknown", "startedAt": None, "finishedAt": None}
            self.state = {"terminated": never_ran}
        self._due = math.inf

    def _obtain_image(self, now: float, node_images: set[str]) -> Image | None:
        name, policy = self.spec["image"], self.spec.get("imagePullPolicy")
        image = parse_image(name)
        if image is None:
            message = f'Failed to apply default image tag "{name}": couldn\'t parse image name "{name}": '
            self._event("InspectFailed", f"{message}invalid reference format", warning=True)
            self._wait("InvalidImageName", f"{message}invalid reference format", math.inf)
        elif image.full_name in node_images and policy != "Always":
            self._event("Pulled", f'Container image "{name}" already present on machine')
            return image
        elif policy == "Never":
            message = f'Container image "{name}" is not present with pull policy of Never'
            self._event("ErrImageNeverPull", message, warning=True)
            self._wait("ErrImageNeverPull", message, now + _RECHECK_SECONDS)
        else:
            self._event("Pulling", f'Pulling image "{name}"')
            if not (failure := self._registry.pull_failure(image)):
                self._event("Pulled", f'Successfully pulled image "{name}" in 1ms (1ms including waiting)')
                node_images.add(image.full_name)
                return image
            self._failed_pulls += 1
            if is_unreleased(image):
                self._guess(f"No registry was asked. The simulator knows of no such version as {image.tag}.")
            self._event("Failed", f'Failed to pull image "{name}": {failure}', warning=True)
            self._wait("ErrImagePull", failure, now + 2)
        return None

    def _start(self, pod: Json, policy: str, image: Image, now: float, address: str) -> None:
        self._image, self._id = image, f"containerd://{secrets.token_hex(32)}"
        self._earlier_log = self.log(now)
        if (program := self._registry.program_of(pod)) and self.spec["name"] == pod["spec"]["containers"][0]["name"]:
            behaviour = self._behaviour = behaviour_of_component(program, now)
        elif self._is_imported(image):
            behaviour = self._behaviour = behaviour_of_imported(pod, self.spec)
        else:
            behaviour = self._behaviour = behaviour_of(pod, self.spec, image, self._registry.profile_of(image))
        self._starts, self._started, self._is_stopping = self._starts + 1, now, False
        self._probes = Probes(self.spec, behaviour, address)
        self._forecast, self._ending = self._probes.forecast(), (behaviour.exit_code, "")
        self._enter({"running": {"startedAt": format_time(now)}}, now + behaviour.seconds)
        if behaviour.memory > amount("memory", dig(self.resources, "limits", "memory") or behaviour.memory):
            self._due, self._ending = min(self._due, now + _ALLOCATION_SECONDS), (_KILLED, "OOMKilled")
        self._event("Created", f"Created container: {self.spec['name']}")
        if behaviour.missing_program:
            message = _START_ERROR.format(behaviour.missing_program)
            self._event("Failed", f"Error: {message}", warning=True)
            self._exit(behaviour.exit_code, now, "StartError")
            self.state["terminated"]["message"] = message
            self._due = math.inf if policy == "Never" else now + 1
            return
        self._event("Started", f"Started container {self.spec['name']}")
        for guess in behaviour.guesses:
            self._guess(guess)

    def _is_imported(self, image: Image) -> bool:
        is_told_what_to_do = self.spec.get("command") or self.spec.get("args") or self._registry.profile_of(image)
        return self._registry.has_every_image and not is_told_what_to_do

    def _guess(self, what: str) -> None:
        if what not in self._guessed:
            self._guessed.add(what)
            self._event(GUESS, what)

    def _exit(self, code: int, now: float, reason: str = "") -> None:
        self._ended = now
        times = {"startedAt": format_time(self._started), "finishedAt": format_time(now)}
        reason = reason or ("Error" if code else "Completed")
        self.state = {"terminated": {"exitCode": code, "reason": reason, "containerID": self._id, **times}}

    def _back_off_restart(self, pod: Json, now: float) -> None:
        seconds, name = _back_off(self._restarts_since_boot), self.spec["name"]
        length = f"{seconds // 60}m{seconds % 60}s" if seconds >= 60 else f"{seconds}s"
        title = _title(pod)
        self._event("BackOff", f"Back-off restarting failed container {name} in pod {title}", warning=True)
        message = f"back-off {length} restarting failed container={name} pod={title}"
        self._enter({"waiting": {"reason": "CrashLoopBackOff", "message": message}}, now + seconds)

    def _wait(self, reason: str, message: str, until: float, said: str = "") -> None:
        self._event("Failed", f"Error: {said or reason}", warning=True)
        self._enter({"waiting": {"reason": reason, "message": message}}, until)

    def _enter(self, state: Json, due: float) -> None:
        if "terminated" in self.state:
            self._last_state = self.state
        self.state, self._due = state, due

    def _event(self, reason: str, message: str, *, warning: bool = False) -> None:
        self._notify(Notice(reason, message, warning, self._path))

    def status(self, *, ready: bool) -> Json:
        status = {
            "name": self.spec["name"],
            "image": self.spec["image"],
            "imageID": "",
            "state": self.state,
            "lastState": self._last_state,
            "ready": ready,
            "started": self.has_started,
            "restartCount": self.restarts,
        }
        if mounts := self.spec.get("volumeMounts"):
            read_only = {"readOnly": True, "recursiveReadOnly": "Disabled"}
            status["volumeMounts"] = [
                {"name": mount["name"], "mountPath": mount["mountPath"], **(read_only if mount.get("readOnly") else {})}
                for mount in mounts
            ]
        if self._image:
            digest = hashlib.sha256(self._image.full_name.encode()).hexdigest()
            status |= {"containerID": self._id, "image": self._image.full_name, "imageID": f"sha256:{digest}"}
            status["resources"] = self.enforced
            if requests := self.resources.get("requests"):
                status["allocatedResources"] = requests
        return status
