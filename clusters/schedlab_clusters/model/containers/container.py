"""One container's lifecycle: pull, start, exit, back off, restart."""

import hashlib
import math
import secrets
from collections.abc import Callable

from ...kube.image import Image, parse_image
from ...kube.notice import Notice
from ...kube.objects import Json, dig, format_time, name_of, namespace_of, uid_of
from .execution import KILLED, Execution
from .guesses import GUESS, Guess
from .images import Registry, is_unreleased
from .launch import follow_process, launch, launch_component, launch_imported
from .life import Life, security_setting
from .sandbox import Sandbox

_RECHECK_SECONDS = 10
_FORGIVEN_SECONDS = 600  # after a run of this length, the back-off starts over
_START_ERROR = (
    "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create failed: "
    "unable to start container process: {}: unknown"
)


def _back_off(failures: int) -> int:
    return min(10 << min(failures - 1, 5), 300)


def _title(pod: Json) -> str:
    return f"{name_of(pod)}_{namespace_of(pod)}({uid_of(pod)})"


class Container:
    def __init__(
        self,
        spec: Json,
        field: str,
        waiting: str,
        notify: Callable[[Notice], None],
        registry: Registry,
        sandbox: Sandbox,
    ) -> None:
        self.spec, self._registry, self._sandbox = spec, registry, sandbox
        self.resources: Json = spec.get("resources") or {}  # as granted, which a resize may not be
        self.enforced = self.resources  # by the kernel, which is the last step of a resize
        self._path, self._notify = f"spec.{field}{{{spec['name']}}}", notify
        self.state: Json = {"waiting": {"reason": waiting}}
        self._last_state: Json = {}
        self._image: Image | None = None
        self._id = self._pull_failure = ""
        self._starts = self._forgiven_starts = self._failed_pulls = 0
        self.execution: Execution | None = None  # while it runs
        self.life: Life | None = None  # the present one, or the last
        self._earlier: tuple[Life, float] | None = None  # the life before that, and its end
        self._ended = 0.0
        self._guessed: dict[Guess, bool] = {}  # whether each still holds after a restart
        self._due = 0.0  # of the next step in its lifecycle, while it does not run

    @property
    def due(self) -> float:
        """When it next changes by itself."""
        return min(self.execution.ending[0], self.execution.probe_due) if self.execution else self._due

    def postpone(self, seconds: float) -> None:
        self._due += seconds
        if self.execution:
            self.execution.postpone(seconds)

    @property
    def is_ready(self) -> bool:
        return bool(self.execution and not self.execution.is_in_hook and self.execution.probes.is_ready)

    @property
    def has_started(self) -> bool:
        return bool(self.execution and not self.execution.is_in_hook and self.execution.probes.has_started)

    @property
    def memory(self) -> int:
        """What it is known to use. Nothing is known of most programs."""
        return self.execution.life.memory if self.execution and not self.execution.is_out_of_memory else 0

    @property
    def is_running(self) -> bool:
        return self.execution is not None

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

    @property
    def guesses(self) -> list[Guess]:
        """Those on which its present state rests."""
        return [*(guess for guess, lasts in self._guessed.items() if lasts), *(self.life.guesses if self.life else [])]

    def log(self, now: float) -> list[tuple[float, str]]:
        self._sandbox.timeline.run_until(now)
        if self.execution:
            follow_process(self.execution.life)
        return self.life.log.until(now if self.is_running else self._ended) if self.life else []

    def previous_log(self, now: float) -> list[tuple[float, str]] | None:
        """Of the run that `lastState` describes."""
        if not self._last_state:
            return None
        present = self.log(now)
        return present if "waiting" in self.state or not self._earlier else self._earlier[0].log.until(self._earlier[1])

    def take_spec(self, spec: Json, now: float) -> None:
        if spec["image"] != self.spec["image"] and self.exit_code is None:
            if self.is_running:
                self._event("Killing", f"Container {spec['name']} definition changed, will be restarted")
                self._exit(0, now)
            self._due, self._failed_pulls = now, 0
            self._guessed = dict.fromkeys(self._guessed, False)
        self.spec = spec

    @property
    def restarts_to_resize(self) -> bool:
        def has_changed(name: str) -> bool:
            parts = ("requests", "limits")
            return any(dig(self.enforced, part, name) != dig(self.resources, part, name) for part in parts)

        policies = self.spec.get("resizePolicy") or []
        return any(p["restartPolicy"] == "RestartContainer" for p in policies if has_changed(p["resourceName"]))

    def enforce_resources(self, now: float) -> None:
        if self.execution and not self.execution.is_stopping and self.restarts_to_resize:
            self._event("Killing", f"Container {self.spec['name']} resize requires restart")
            self._exit(0 if self.execution.life.obeys_signals else KILLED, now)
            self._due = now
        self.enforced = self.resources

    def lose_power(self, now: float) -> None:
        """The runtime finds it dead when the machine starts again, and cannot know how it ended."""
        if self.is_running:
            self._exit(255, now, "Unknown")
            self._due = now

    def start_over(self, now: float) -> None:
        """A kubelet that has just started remembers no back-off."""
        self._due, self._forgiven_starts, self._failed_pulls = now, self._starts, 0

    @property
    def _recent_restarts(self) -> int:
        return max(self._starts - self._forgiven_starts - 1, 0)

    def review(self, now: float) -> None:
        if self.execution:
            self.execution.review(now, self.enforced)

    def advance(self, policy: str, now: float, unmet: str | None, node_images: set[str]) -> None:
        self.review(now)
        while now >= self.due:
            if (execution := self.execution) and execution.probe_due < execution.ending[0]:
                execution.probe(now)
            elif execution:
                _, code, reason = execution.ending
                self._exit(code, now, reason)
                again = policy == "Always" or (policy == "OnFailure" and (code or execution.was_stopped_as_faulty))
                self._due = now + 1 if again else math.inf
            elif (
                "terminated" in self.state and self._recent_restarts and self._image == parse_image(self.spec["image"])
            ):
                self._back_off_restart(now)
            elif self.state.get("waiting", {}).get("reason") == "ErrImagePull" and self._failed_pulls:
                message = f'Back-off pulling image "{self.spec["image"]}"'
                self._event("BackOff", message)
                message += f": ErrImagePull: {self._pull_failure}"
                self._wait("ImagePullBackOff", message, now + _back_off(self._failed_pulls))
            elif image := self._obtain_image(now, node_images):
                if problem := unmet or self._root_refusal(image):
                    self._wait("CreateContainerConfigError", problem, now + (2 if unmet else _RECHECK_SECONDS), problem)
                else:
                    self._start(policy, image, now)
            self.review(now)

    def stop(self, now: float, grace: float, exit_code: int) -> float:
        """Ask it to end. Returns when it will have. `exit_code` is for a program that obeys."""
        if not self.execution:
            return now
        self._event("Killing", f"Stopping container {self.spec['name']}")
        self.execution.signal(now, grace, exit_code)
        return self.execution.ending[0]

    def _root_refusal(self, image: Image) -> str | None:
        pod = self._sandbox.pod
        if not security_setting(pod, self.spec, "runAsNonRoot"):
            return None
        where = f'(pod: "{_title(pod)}", container: {self.spec["name"]})'
        if (user := security_setting(pod, self.spec, "runAsUser")) is not None:
            return None if user else f"container's runAsUser breaks non-root policy {where}"
        if not (profile := self._registry.profile_of(image)):
            name = self.spec["image"]
            guess = Guess(f"The image {name} is assumed to name a user other than root.", name.partition(":")[0])
            self._say_guess(guess)
            self._guessed[guess] = True
            return None
        if isinstance(profile.user, str):
            unverified = f"non-numeric user ({profile.user}), cannot verify user is non-root"
            return f"container has runAsNonRoot and image has {unverified} {where}"
        return None if profile.user else f"container has runAsNonRoot and image will run as root {where}"

    def finish(self, now: float) -> None:
        if self.execution:
            self.execution.end_at(now, 0)

    def kill(self, now: float, *, cleanly: bool) -> None:
        if (execution := self.execution) and execution.is_stopping and now >= execution.ending[0]:
            time, code, reason = execution.ending
            self._exit(code, time, reason)
        elif execution:
            if not execution.is_stopping:
                self._event("Killing", f"Stopping container {self.spec['name']}")
            self._exit(0 if cleanly else KILLED, now)
        elif "waiting" in self.state:
            never_ran = {"exitCode": KILLED, "reason": "ContainerStatusUnknown", "startedAt": None, "finishedAt": None}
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
                took = "in 1ms (1ms including waiting). Image size: 0 bytes."
                self._event("Pulled", f'Successfully pulled image "{name}" {took}')
                node_images.add(image.full_name)
                return image
            self._failed_pulls, self._pull_failure = self._failed_pulls + 1, failure
            if is_unreleased(image):
                text = f"No registry was asked. The simulator knows of no such version as {image.tag}."
                self._say_guess(Guess(text, image.tag))
            self._event("Failed", f'Failed to pull image "{name}": {failure}', warning=True)
            self._wait("ErrImagePull", failure, now + 2)
        return None

    def _start(self, policy: str, image: Image, now: float) -> None:
        self._image, self._id = image, f"containerd://{secrets.token_hex(32)}"
        self._earlier = (self.life, self._ended) if self.life else None
        self._starts += 1
        self._enter({"running": {"startedAt": format_time(now)}}, math.inf)
        self._event("Created", f"Created container: {self.spec['name']}")
        life = self.life = Life(self._sandbox, self.spec, image, self._registry.profile_of(image), now)
        self._sandbox.lives[self.spec["name"]] = life
        self._launch(life)
        self.execution = Execution(life, policy != "Never", self._event)
        if why := life.planned.start_error:
            message = _START_ERROR.format(why)
            self._event("Failed", f"Error: {message}", warning=True)
            self._exit(life.planned.code, now, "StartError")
            self.state["terminated"]["message"] = message
            self._due = math.inf if policy == "Never" else now + 1
            return
        self._event("Started", f"Started container {self.spec['name']}")
        life.on_guess = self._say_guess
        for guess in life.guesses:
            self._say_guess(guess)

    def _launch(self, life: Life) -> None:
        pod = self._sandbox.pod
        is_told_what_to_do = self.spec.get("command") or self.spec.get("args") or life.profile
        if (program := self._registry.program_of(pod)) and self.spec["name"] == pod["spec"]["containers"][0]["name"]:
            launch_component(life, program)
        elif self._registry.has_every_image and not is_told_what_to_do:
            launch_imported(life)
        else:
            launch(life)

    def _say_guess(self, guess: Guess) -> None:
        if guess.is_said and guess not in self._guessed:
            self._guessed[guess] = False
            self._event(GUESS, guess.text)

    def _exit(self, code: int, now: float, reason: str = "") -> None:
        assert self.execution
        life, self._ended = self.execution.life, now
        self.execution.close(now)
        self.execution = None
        if now - life.started > _FORGIVEN_SECONDS:
            self._forgiven_starts = self._starts - 1
        times = {"startedAt": self.state["running"]["startedAt"], "finishedAt": format_time(now)}
        reason = reason or ("Error" if code else "Completed")
        self.state = {"terminated": {"exitCode": code, "reason": reason, "containerID": self._id, **times}}
        falls_back = code and self.spec.get("terminationMessagePolicy") == "FallbackToLogsOnError"
        last_lines = "".join(text for _, text in life.log.until(now)[-80:])[-2048:] if falls_back else ""
        if message := life.last_words() or last_lines:
            self.state["terminated"]["message"] = message

    def _back_off_restart(self, now: float) -> None:
        seconds, name = _back_off(self._recent_restarts), self.spec["name"]
        length = f"{seconds // 60}m{seconds % 60}s" if seconds >= 60 else f"{seconds}s"
        title = _title(self._sandbox.pod)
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
        is_in_hook = self.execution and self.execution.is_in_hook
        status = {
            "name": self.spec["name"],
            "image": self.spec["image"],
            "imageID": "",
            "state": {"waiting": {"reason": "ContainerCreating"}} if is_in_hook else self.state,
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
