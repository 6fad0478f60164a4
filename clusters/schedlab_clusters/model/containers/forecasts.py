"""When a pod's containers will be ready, and whether their probes will fail later."""

import json
import math
from dataclasses import replace

from ...kube.objects import Json, version_of
from ...kube.pod_config import Unmet
from ...shell.files import Tree
from .container import Container
from .pod_run import PodRun
from .probes import Forecast

_HORIZON_SECONDS = 300
_MOST_JUMPS = 1000
_NOTICING_SECONDS = 15


def will_fail(run: PodRun) -> bool:
    """Whether a container runs only until a probe or its memory limit stops it."""
    running = ((each, each.execution) for each in run.containers if each.execution)
    return any(execution.is_out_of_memory or _forecast(run, each).fails_later for each, execution in running)


def next_milestone(run: PodRun) -> float | None:
    """When it will have ended, if it is being deleted, have done its init container, or be ready after its probes."""
    if run.stop_due < math.inf:
        return None if run.final_phase else run.stop_due
    if init := run.awaited_init:
        return _end_time(run, init)
    if run.is_serving or not all(server.is_running for server in run.servers):
        return None
    return math.inf if will_fail(run) else max(_ready_time(run, server) for server in run.servers)


def _end_time(run: PodRun, init: Container) -> float:
    execution = init.execution
    assert execution
    if not (process := execution.life.process) or process.is_lazy:
        return execution.ending[0]
    if run.disturbed_at is not None:
        # The learner may have made the file for which it waits.
        return process.due if process.due < run.disturbed_at + _NOTICING_SECONDS else math.inf
    return execution.life.started + _rehearsed(run).get(init.spec["name"], Forecast(math.inf, False)).ready_at


def _ready_time(run: PodRun, container: Container) -> float:
    execution = container.execution
    assert execution
    return math.inf if execution.is_stopping else execution.life.started + _forecast(run, container).ready_at


def _forecast(run: PodRun, container: Container) -> Forecast:
    execution = container.execution
    assert execution
    if run.disturbed_at is None and (execution.depends_on_scripts or execution.is_in_hook):
        return _rehearsed(run).get(container.spec["name"], Forecast(math.inf, False))
    return execution.forecast()


def _rehearsed(run: PodRun) -> dict[str, Forecast]:
    """Replicas share one rehearsal, unless each has a disk of its own."""
    surroundings, spec = run.sandbox.surroundings, run.pod["spec"]
    versions = sorted(
        version_of(each) for each in surroundings.sources.values() if "resourceVersion" in each["metadata"]
    )
    containers = [{**each.spec, "volumeMounts": _without_token(each.spec)} for each in run.containers]
    key = json.dumps([containers, spec.get("securityContext"), versions, run.sandbox.has_disks and id(run)])
    if key not in surroundings.rehearsals:
        surroundings.rehearsals[key] = _rehearse(run)
    return dict(surroundings.rehearsals[key])


def _without_token(container: Json) -> list[Json]:
    return [each for each in container.get("volumeMounts") or [] if not each["name"].startswith("kube-api-access-")]


def _rehearse(run: PodRun) -> dict[str, Forecast]:
    """Run a copy of the pod ahead of the clock, on copies of its disks."""
    surroundings, copies = run.sandbox.surroundings, {}

    def copy_of(volume: Json) -> tuple[Tree, bool] | None:
        if volume.get("name") not in copies and (disk := surroundings.disk_of(volume)):
            copies[volume["name"]] = Tree(disk[0].files.content().copy), disk[1]
        return copies.get(volume.get("name"))

    pod = run.pod | {"metadata": {key: value for key, value in run.pod["metadata"].items() if "deletion" not in key}}
    trial = PodRun(pod, "", run.address, 0, run.registry, replace(surroundings, disk_of=copy_of), skips_delays=True)
    ready_at: dict[str, float] = {}
    fails: dict[str, bool] = {}
    now = 0.0
    for _ in range(_MOST_JUMPS):
        due = trial.advance(now, Unmet(), set())
        for container in (each for each in trial.containers if not each.restarts):
            name = container.spec["name"]
            if container.life and not container.is_running and container not in trial.servers:
                # An init container is as good as ready when it ends.
                ready_at.setdefault(name, now - container.life.started)
                fails.setdefault(name, False)
            elif (execution := container.execution) and container is not trial.awaited_init:
                if container.is_ready:
                    ready_at.setdefault(name, now - execution.life.started)
                fails[name] = execution.was_stopped_as_faulty or (name in ready_at and not container.is_ready)
        if (now := due) > _HORIZON_SECONDS:
            break
    # A program that obeys at once is gone within the same step.
    killed = {
        notice.field_path for notice in trial.notices if notice.reason == "Killing" and "Stop" not in notice.message
    }
    trial.close()
    return {
        name: Forecast(ready_at.get(name, math.inf), failed or any(f"{{{name}}}" in path for path in killed))
        for name, failed in fails.items()
    }
