"""What becomes of a pod in its first minutes on a node, found by running its lifecycle ahead of the clock."""

import json
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from ...kube.objects import Json, name_of
from ...kube.pod_config import Unmet
from ...layout import ImageProfile
from .images import Registry
from .pod_run import PodRun
from .sandbox import Surroundings

# Enough for a liveness probe with the default timing to fail, and for the default grace period after that.
_HORIZON_SECONDS = 90
# The rest of a spec is about placement. Without it, all pods of a template share one answer.
_READ_BY_CONTAINERS = ("initContainers", "containers", "securityContext", "volumes", "terminationGracePeriodSeconds")


class Fate(Enum):
    NEVER_STARTS = auto()
    RESTARTS = auto()
    NEVER_READY = auto()
    READY = auto()


def fate_of(spec: Json, declared: Sequence[ImageProfile] = (), sources: Sequence[Json] = ()) -> Fate:
    """For a pod that always restarts its containers. `sources` are the ConfigMaps and Secrets that it uses."""
    relevant = {field: spec[field] for field in _READ_BY_CONTAINERS if field in spec}
    data = [[each["kind"].lower(), name_of(each), {"data": each.get("data")}] for each in sources]
    return _fate_of(json.dumps([relevant, data]), tuple(image.model_dump_json() for image in declared))


@lru_cache(maxsize=1024)
def _fate_of(description: str, declared: tuple[str, ...]) -> Fate:
    spec, sources = json.loads(description)
    pod = {"metadata": {}, "spec": spec | {"restartPolicy": "Always"}}
    registry = Registry([ImageProfile.model_validate_json(image) for image in declared])
    surroundings = Surroundings({(kind, name): data for kind, name, data in sources})
    run, now = PodRun(pod, "", "", 0, registry, surroundings, skips_delays=True), 0.0
    while now <= _HORIZON_SECONDS and not run.has_restarted:
        now = run.advance(now, Unmet(), set())
    run.close()
    if run.has_restarted:
        return Fate.RESTARTS
    if run.is_serving:
        return Fate.READY
    return Fate.NEVER_READY if run.has_started else Fate.NEVER_STARTS
