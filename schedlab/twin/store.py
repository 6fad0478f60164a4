"""Twins, kept in the home so that they can be reset and started again without their dumps."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json, items, node_of
from schedlab_clusters.layout import Layout
from schedlab_clusters.model.scheduling import ClusterView, judge
from schedlab_clusters.model.scheduling.preemption import may_preempt, preemption

from ..explain.printable import printable
from ..home import Home, damaged, read_record, write_record
from ..scenario.loading import Scenario, StagingStep
from ..scenario.revision import digest_of
from ..session.spec import TWIN
from .importing import Imported, title_of
from .nodes import machine_of

FORMAT = 1
GATE = "schedlab.test/would-be-placed-here"
_STORY = (
    "A copy of your cluster. Nothing that you do here reaches the real one, and nothing is graded.\n\n"
    "No container is run, and every image is assumed to exist. A pod that was not ready stays so until you delete it "
    "or change its image. Commands, variables, probes, Secrets, ConfigMaps, rights, webhooks and autoscalers are not "
    "copied."
)


@dataclass(frozen=True)
class Twin:
    machines: list[Json]
    objects: list[Json]
    verdicts: dict[str, str]
    left_out: dict[str, int]
    notes: list[str]

    @classmethod
    def of(cls, imported: Imported) -> "Twin":
        _hold_pods_that_would_move(imported)
        machines = [machine_of(obj) for obj in imported.objects if obj["kind"] == "Node"]
        objects = [obj for obj in imported.objects if obj["kind"] != "Node"]
        twin = cls(machines, objects, imported.verdicts, dict(imported.left_out), imported.notes)
        try:
            _ = twin.layout
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"The dump's nodes cannot be built: {first['msg']} ({first['loc']})"
            raise SchedlabError(printable(problem)) from None
        return twin

    @property
    def layout(self) -> Layout:
        return Layout.model_validate({"style": "imported", "nodes": self.machines})

    def scenario(self, name: str) -> Scenario:
        step = StagingStep(self.objects, is_loaded=True)
        namespaces = {obj["metadata"]["name"] for obj in self.objects if obj["kind"] == "Namespace"}
        reason = "its machines are copies of real ones."
        return Scenario(name, Path(), "Twin", [], 0, _STORY, self.layout, namespaces, [step], simulator_only=reason)


def _hold_pods_that_would_move(imported: Imported) -> None:
    """A pod that was refused for a reason that the twin lacks would be placed here, or would evict others."""
    view, would_move = ClusterView.of(imported.objects), {}
    for pod in imported.objects:
        if pod["kind"] == "Pod" and not node_of(pod) and imported.verdicts.get(title_of(pod)):
            alike = Key.of_owner(pod) if Key.of_owner(pod).kind == "ReplicaSet" else title_of(pod)
            if alike not in would_move:
                verdict = judge(pod, view)
                may_evict = may_preempt(pod) and "status" not in pod
                would_move[alike] = bool(verdict.feasible or (may_evict and preemption(pod, view, verdict).victims))
            if would_move[alike]:
                pod["spec"]["schedulingGates"] = [*items(pod, "spec", "schedulingGates"), {"name": GATE}]
                pod.pop("status", None)


def _path(home: Home, name: str) -> Path:
    return home.folder / "twins" / f"{name}.json"


def is_stored(home: Home, name: str) -> bool:
    return bool(re.fullmatch(f"{TWIN}[0-9a-f]{{8}}", name)) and _path(home, name).is_file()


def store(home: Home, twin: Twin) -> str:
    """Returns its name, which is the same for the same dump."""
    name = TWIN + digest_of(vars(twin))
    home.create()
    write_record(_path(home, name), FORMAT, vars(twin))
    return name


def names(home: Home) -> list[str]:
    return [path.stem for path in (home.folder / "twins").glob("*.json")]


def forget(home: Home, name: str) -> None:
    _path(home, name).unlink(missing_ok=True)


def stored(home: Home, name: str) -> Twin:
    if (content := read_record(_path(home, name), FORMAT)) is None:
        raise SchedlabError(f"{name} is no longer kept. Make it again from its dump: schedlab playground --from FILE")
    try:
        return Twin(**content)
    except TypeError:
        raise damaged(_path(home, name), "it does not describe a twin") from None
