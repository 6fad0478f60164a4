"""What every kind of cluster offers to the layers above."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from .controlplane.programs import Progress
from .errors import SchedlabError
from .journal.steps import Step
from .kube.objects import Json
from .layout import Layout
from .state.snapshot import Snapshot

KINDS = ("sim", "kind")


@dataclass(frozen=True)
class Access:
    """How the learner's tools reach the cluster and its cloud."""

    kubeconfig: Json
    kubectl: Path
    cloud_url: str
    cloud_key: str
    process_group: int


@dataclass(frozen=True)
class Needs:
    """What a lab will ask of a cluster."""

    layout: Layout
    images: Collection[str] = ()
    say: Callable[[str], None] = print  # is told of each slow step


class Cluster(Protocol):
    def is_running(self) -> bool: ...

    def examine(self) -> Iterator[tuple[bool, str]]:
        """Whether each thing that this kind of cluster needs of the machine is in order, and what was found."""

    def require_usable(self, layout: Layout) -> None:
        """Raise, before anything is changed, if this layout cannot be had here."""

    def fetch(self, labs: Sequence[Needs]) -> None:
        """Get whatever these labs need of the network, other than the Kubernetes programs."""

    def start(self, progress: Progress, needs: Needs | None = None) -> None:
        """Bring the cluster up unless it is. It then lives until `stop`, whatever becomes of this process."""

    def stop(self) -> None: ...

    def ephemeral(self) -> AbstractContextManager[None]:
        """A cluster that is started inside this ends with it, even if this process is killed."""

    def access(self) -> Access: ...

    def rebuild(self, layout: Layout) -> None:
        """Discard everything in the cluster and give it this shape. Staging lasts until `hand_over`."""

    def create(self, objects: Sequence[Json]) -> None: ...

    def patch(self, patches: Sequence[Json]) -> None:
        """Each is a strategic merge patch, which names its object as a manifest would."""

    def stop_scheduler(self) -> None:
        """Take its static pod away. One in the control plane's manifest folder brings it back."""

    def follow_manifests(self, folders: Mapping[str, Path]) -> None:
        """Run the static pods in each node's folder. One that does not exist is made, with those that run now."""

    def join(self, node: str) -> None:
        """Add a node that the layout marks as joining later."""

    def finish_staging(self) -> None:
        """End staging: from here on, machines take their usual time and report their usual events."""

    def fail_node(self, node: str) -> None: ...

    def restore_node(self, node: str) -> None: ...

    def run_action(self, action: str, finish: Sequence[str]) -> None:
        """Note that a lab's action took place, and make the containers of the pods with these UIDs succeed."""

    def begin_replay(self, steps: Sequence[Step]) -> None:
        """From here until `end_replay`, pods are placed as the steps say, and not by the scheduler."""

    def replay_to(self, end: int) -> dict[int, str]:
        """Do the steps before this one, other than lab actions. Returns why each was skipped, by its number."""

    def end_replay(self) -> None: ...

    def begin_journal(self, steps: Sequence[Step]) -> None:
        """Record from here on, after these earlier steps."""

    def keep_journal(self, head: Json, journals: Sequence[Path], files: Mapping[str, Path]) -> None:
        """Keep each journal current, with the text of the learner's files in it, until the next rebuild."""

    def write_journal(self) -> None:
        """Return once the journals hold all that has happened."""

    def snapshot(self) -> Snapshot: ...

    def cached_snapshot(self) -> Snapshot:
        """A cheap snapshot that may be a moment old, but shows what `create` and `patch` did.

        It is good for waiting, and never for a verdict.
        """

    def usage(self) -> dict[str, dict[str, int]]:
        """For each node that reports it, the CPU and memory in use."""

    def scores(self, pod: Json) -> dict[str, dict[str, int]]:
        """Node -> plugin -> the score that the scheduler gave when it placed the pod. Empty if unknown."""

    def wait_for_change(self, seen: int, timeout: float) -> int:
        """Block until the cluster's change counter differs from `seen`, and return the counter."""


def every_cluster(folder: Path) -> list[Cluster]:
    """Those that a home can have, running or not."""
    return [open_cluster(kind, folder) for kind in KINDS]


def open_cluster(kind: str, folder: Path) -> Cluster:
    if kind == "sim":
        from .supervisor.client import Simulator

        return Simulator(folder / kind)
    if kind == "kind":
        from .kind.cluster import KindCluster

        return KindCluster(folder / kind)
    raise SchedlabError(f"There is no cluster called {kind!r}. Choose sim, the built-in simulator, or kind.")
