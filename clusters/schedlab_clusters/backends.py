"""The back ends that can run a lab, and what each can do. Callers test these fields, and never compare names."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .cluster import Cluster
from .errors import SchedlabError


@dataclass(frozen=True)
class Backend:
    name: str  # as it is typed after --cluster, and stored
    title: str
    client: Callable[[Path], Cluster]
    # Labs that are marked simulator-only need this.
    simulates_machines: bool
    # Whether several clusters are light enough to run at once.
    runs_in_parallel: bool
    # Whether labs need container images, which `prepare` then downloads.
    pulls_images: bool

    def open(self, home: Path) -> Cluster:
        """Return the home's cluster on this back end, whether or not it is running."""
        return self.client(home / self.name)


# Imported late, so that a command pays only for the back end that it uses.
def _sim(folder: Path) -> Cluster:
    from .sim.cluster import SimCluster

    return SimCluster(folder)


def _kind(folder: Path) -> Cluster:
    from .kind.cluster import KindCluster

    return KindCluster(folder)


BACKENDS = (
    Backend("sim", "the simulator", _sim, simulates_machines=True, runs_in_parallel=True, pulls_images=False),
    Backend("kind", "kind", _kind, simulates_machines=False, runs_in_parallel=False, pulls_images=True),
)
# It runs every lab on any machine, so journals are graded on it too.
DEFAULT = BACKENDS[0]


def backend_named(name: str) -> Backend:
    for backend in BACKENDS:
        if backend.name == name:
            return backend
    choices = " or ".join(b.name if b.name == b.title else f"{b.name} ({b.title})" for b in BACKENDS)
    raise SchedlabError(f"There is no cluster called {name!r}. Choose {choices}.")


def open_cluster(name: str, home: Path) -> Cluster:
    return backend_named(name).open(home)


def every_cluster(home: Path) -> list[Cluster]:
    return [backend.open(home) for backend in BACKENDS]
