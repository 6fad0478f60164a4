"""What a fault is, and what it is given to work on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json

from ..chance import Chance
from ..company.intents import Company, Pool, Service
from ..setup import Setup, copy_of, kubectl_name


@dataclass(frozen=True)
class Notes:
    """What a learner is told about one injected fault, in Markdown."""

    cause: str
    trail: tuple[str, ...]  # the fewest commands that lead from the alert to the cause
    hints: tuple[str, str, str]  # from a nudge to nearly the answer


@dataclass(frozen=True)
class Site:
    """The service that a fault is aimed at, in a copy of the healthy setup that the fault may change."""

    company: Company
    service: Service
    setup: Setup
    form: str
    chance: Chance

    @property
    def pool(self) -> Pool:
        return self.service.pool

    @property
    def key(self) -> Key:
        return self.service.key

    @property
    def workload(self) -> Json:
        return self.setup.objects[self.key]

    @property
    def pod(self) -> Json:
        """The spec in the workload's pod template."""
        spec: Json = self.workload["spec"]["template"]["spec"]
        return spec

    @property
    def container(self) -> Json:
        main: Json = self.pod["containers"][0]
        return main

    def node(self, name: str) -> Json:
        return self.setup.objects[Key("Node", "", name)]

    def nearby(self, kind: str, name: str) -> Json:
        """An object in the service's namespace."""
        return self.setup.objects[Key(kind, self.service.namespace, name)]

    def needed_nodes(self) -> list[str]:
        """The fewest nodes whose loss the service cannot hide."""
        service, nodes = self.service, self.chance.shuffled(self.pool.nodes)
        if service.volume or service.spread == "zone":
            zone = service.volume.zone if service.volume else nodes[0].zone
            return sorted(node.name for node in nodes if node.zone == zone)
        enough = {"one-per-node": service.replicas, "node": 2}.get(service.spread, 1)
        return sorted(node.name for node in nodes[enough - 1 :])

    def kubectl(self, words: str) -> str:
        return f"kubectl {words} -n {self.service.namespace}"

    @property
    def get_pods(self) -> str:
        return self.kubectl(f"get pods -l app={self.service.name} -o wide")

    @property
    def describe_pods(self) -> str:
        return self.kubectl(f"describe pods -l app={self.service.name}")

    @property
    def describe_replica_sets(self) -> str:
        return self.kubectl(f"describe replicasets -l app={self.service.name}")

    @property
    def previous_log(self) -> str:
        return self.kubectl(f"logs {self.service.kind.lower()}/{self.service.name} --previous")

    @property
    def get_workload(self) -> str:
        return f"kubectl get {kubectl_name(self.key)} -o yaml"


class Fault(ABC):
    """A subclass's docstring is the lesson that the debrief draws. The repair is to undo what `inject` changed."""

    name: ClassVar[str]
    topic: ClassVar[str]
    lab: ClassVar[str]  # the one that teaches it
    forms: ClassVar[tuple[str, ...]]
    needs_simulator: ClassVar[bool] = False  # whether it applies only to a company's own program

    @abstractmethod
    def applies(self, service: Service, company: Company) -> bool:
        """It may say yes too often: a drill in which the fault does not show is drawn again."""

    @abstractmethod
    def inject(self, site: Site) -> Notes: ...

    @abstractmethod
    def repair_wrongly(self, site: Site) -> str:
        """After `inject`, make the change that tempts people. Return a sentence on why it is wrong."""


def is_plain(service: Service) -> bool:
    """Whether it has replicas, on nodes that are always there."""
    return not service.is_agent and not service.pool.group


def is_confined(service: Service) -> bool:
    return is_plain(service) and service.requires_pool


def may_be_down(service: Service) -> bool:
    """Whether a drill can begin with none of its pods ready."""
    return not service.stays_up


def can_lose_nodes(service: Service, company: Company) -> bool:
    """Whether `Site.needed_nodes` would leave the rest of the company somewhere to run."""
    is_limited = bool(service.volume or service.spread) or service.pool is not company.default_pool
    return is_plain(service) and is_limited


def misspelt(word: str, chance: Chance) -> str:
    """Two letters are swapped, or one is left out or doubled."""
    places = [at for at in range(1, len(word) - 1) if word[at : at + 2].isalpha() and word[at] != word[at + 1]]
    if not places:
        return f"{word}s"
    at = chance.pick(places)
    return (
        word[:at] + chance.pick((word[at + 1] + word[at], word[at + 1], word[at] * 2 + word[at + 1])) + word[at + 2 :]
    )


def with_release(workload: Json, later_by: int) -> Json:
    """A copy whose template differs only in its release number, which is enough to start a rollout."""
    copy = copy_of(workload)
    notes = copy["spec"]["template"]["metadata"]["annotations"]
    major, minor, patch = notes["release"].split(".")
    notes["release"] = f"{major}.{int(minor) + later_by}.{patch}"
    return copy
