"""One container's lifecycle: pull, start, exit, back off, restart."""

import hashlib
import math
import secrets
from collections.abc import Callable

from ...client.events import Notice
from ...kube.objects import Json, format_time, name_of, namespace_of, uid_of
from .behaviour import Behaviour, behaviour_of
from .images import Image, parse_image

_KILLED = 137
_RECHECK_SECONDS = 10


def _back_off(failures: int) -> int:
    return min(10 << min(failures - 1, 5), 300)


class Container:
    def __init__(self, spec: Json, field: str, waiting_reason: str, notify: Callable[[Notice], None]) -> None:
        self.spec = spec
        self._path, self._notify = f"spec.{field}{{{spec['name']}}}", notify
        self.state: Json = {"waiting": {"reason": waiting_reason}}
        self._last_state: Json = {}
        self._image: Image | None = None
        self._id = ""
        self._starts = self._failed_pulls = 0
        self._behaviour = Behaviour()
        self._started = self._ended = 0.0
        self.due = 0.0  # when it next changes by itself

    @property
    def is_running(self) -> bool:
        return "running" in self.state

    @property
    def has_run(self) -> bool:
        return self._starts > 0

    @property
    def exit_code(self) -> int | None:
        """None unless the container has ended and will not restart."""
        return self.state["terminated"]["exitCode"] if "terminated" in self.state and self.due == math.inf else None

    def log(self, now: float) -> list[tuple[float, str]]:
        end = now if self.is_running else self._ended
        return [(self._started + at, text) for at, text in self._behaviour.lines if self._started + at <= end]

    def take_spec(self, spec: Json, now: float) -> None:
        if spec["image"] != self.spec["image"] and self.exit_code is None:
            if self.is_running:
                self._event("Killing", f"Container {spec['name']} definition changed, will be restarted")
                self._exit(0, now)
            self.due, self._failed_pulls = now, 0
        self.spec = spec

    def advance(self, pod: Json, policy: str, now: float, unmet: str | None, node_images: set[str]) -> None:
        while now >= self.due:
            if self.is_running:
                self._exit(self._behaviour.exit_code, now)
                again = policy == "Always" or (policy == "OnFailure" and self._behaviour.exit_code != 0)
                self.due = now + 1 if again else math.inf
            elif "terminated" in self.state and self._starts > 1 and self._image == parse_image(self.spec["image"]):
                self._back_off_restart(pod, now)
            elif self.state.get("waiting", {}).get("reason") == "ErrImagePull" and self._failed_pulls:
                message = f'Back-off pulling image "{self.spec["image"]}"'
                self._event("BackOff", message)
                self._wait("ImagePullBackOff", message, now + _back_off(self._failed_pulls))
            elif image := self._obtain_image(now, node_images):
                if unmet:
                    self._wait("CreateContainerConfigError", unmet, now + 2, said=unmet)
                else:
                    self._start(pod, image, now)

    def finish(self, now: float) -> None:
        if self.is_running:
            self._behaviour.exit_code, self.due = 0, now

    def kill(self, now: float, *, cleanly: bool) -> None:
        if self.is_running:
            self._event("Killing", f"Stopping container {self.spec['name']}")
            self._exit(0 if cleanly else _KILLED, now)
        elif "waiting" in self.state:
            never_ran = {"exitCode": _KILLED, "reason": "ContainerStatusUnknown", "startedAt": None, "finishedAt": None}
            self.state = {"terminated": never_ran}
        self.due = math.inf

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
            if not (failure := image.pull_failure()):
                self._event("Pulled", f'Successfully pulled image "{name}" in 1ms (1ms including waiting)')
                node_images.add(image.full_name)
                return image
            self._failed_pulls += 1
            self._event("Failed", f'Failed to pull image "{name}": {failure}', warning=True)
            self._wait("ErrImagePull", failure, now + 2)
        return None

    def _start(self, pod: Json, image: Image, now: float) -> None:
        self._image, self._id = image, f"containerd://{secrets.token_hex(32)}"
        self._behaviour, self._started = behaviour_of(pod, self.spec, image), now
        self._starts += 1
        self._enter({"running": {"startedAt": format_time(now)}}, now + self._behaviour.seconds)
        self._event("Created", f"Created container: {self.spec['name']}")
        self._event("Started", f"Started container {self.spec['name']}")

    def _exit(self, code: int, now: float) -> None:
        self._ended = now
        times = {"startedAt": format_time(self._started), "finishedAt": format_time(now)}
        reason = "Error" if code else "Completed"
        self.state = {"terminated": {"exitCode": code, "reason": reason, "containerID": self._id, **times}}

    def _back_off_restart(self, pod: Json, now: float) -> None:
        seconds, name = _back_off(self._starts - 1), self.spec["name"]
        length = f"{seconds // 60}m{seconds % 60}s" if seconds >= 60 else f"{seconds}s"
        title = f"{name_of(pod)}_{namespace_of(pod)}({uid_of(pod)})"
        self._event("BackOff", f"Back-off restarting failed container {name} in pod {title}", warning=True)
        message = f"back-off {length} restarting failed container={name} pod={title}"
        self._enter({"waiting": {"reason": "CrashLoopBackOff", "message": message}}, now + seconds)

    def _wait(self, reason: str, message: str, until: float, said: str = "") -> None:
        self._event("Failed", f"Error: {said or reason}", warning=True)
        self._enter({"waiting": {"reason": reason, "message": message}}, until)

    def _enter(self, state: Json, due: float) -> None:
        if "terminated" in self.state:
            self._last_state = self.state
        self.state, self.due = state, due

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
            "started": self.is_running,
            "restartCount": max(self._starts - 1, 0),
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
            status["resources"] = self.spec.get("resources") or {}
            if requests := status["resources"].get("requests"):
                status["allocatedResources"] = requests
        return status
