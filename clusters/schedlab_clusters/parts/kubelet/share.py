"""What the kubelets add to a snapshot."""

from pydantic import Field

from ...kube.objects import Json, is_ready, node_of, uid_of
from ...state.snapshot import Share, Snapshot
from ...strict import Strict


class ReadinessChange(Strict):
    """A pod began or ceased to serve, or its labels changed while it served."""

    uid: str
    namespace: str
    name: str
    labels: dict[str, str]
    images: list[str]
    is_ready: bool
    # False if its machine failed, it failed as the lab staged it, or the cluster autoscaler removed its node.
    by_learner: bool
    time: float


class History(Share):
    readiness: list[ReadinessChange] = Field(default_factory=list)  # since the lab was staged, oldest first


class Forecast(Share):
    """What only a simulated kubelet knows ahead, by pod UID."""

    # When a pod that waits for probes or for its grace period will be ready or gone.
    due: dict[str, float] = Field(default_factory=dict)
    failing: list[str] = Field(default_factory=list)  # these run only until a probe or a memory limit stops them
    held: list[str] = Field(default_factory=list)  # a replay has stopped their time
    # What was only assumed about a pod, and the word in it or in its configuration that made that necessary.
    guesses: dict[str, list[tuple[str, str]]] = Field(default_factory=dict)


class Leases(Share):
    unnoticed: list[str] = Field(default_factory=list)  # these nodes are down, and a replay keeps their leases fresh


def really_runs(pod: Json, snapshot: Snapshot) -> bool:
    """Whether the pod is on a machine that is up, its kubelet reported it Ready, and it will stay so."""
    can_last = snapshot.machines.get(node_of(pod), False) and uid_of(pod) not in snapshot.share(Forecast).failing
    return can_last and is_ready(pod) and not snapshot.written_by_hand("pods/status", pod)
