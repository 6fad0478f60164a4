"""What a fault is, and what it is given to work on."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json

from ..chance import Chance
from ..company.intents import Company, Group, Pool, Service
from ..setup import NODE_GROUP, Setup, copy_of, kubectl_name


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
        return self.setup.pod_of(self.key)

    @property
    def container(self) -> Json:
        main: Json = self.pod["containers"][0]
        return main

    @property
    def group(self) -> Group:
        """As the runbook has it."""
        assert self.pool.group
        return self.pool.group

    @property
    def group_sizes(self) -> Json:
        return self.setup.named(NODE_GROUP, self.group.name)

    def node(self, name: str) -> Json:
        return self.setup.named("Node", name)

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

    topic: ClassVar[str]
    lab: ClassVar[str]  # the one that teaches it
    forms: ClassVar[tuple[str, ...]]
    needs_simulator: ClassVar[bool] = False  # whether it applies only to a company's own program
    conditions: ClassVar[tuple[Callable[[Service], bool], ...]]  # a fault has either these or its own `applies`

    @cached_property
    def name(self) -> str:
        """Its file's. Seeds and the learners' records depend on it."""
        return self.__module__.rpartition(".")[2].replace("_", "-")

    def applies(self, service: Service, company: Company) -> bool:
        """It may say yes too often: a drill in which the fault does not show is drawn again."""
        return all(holds(service) for holds in self.conditions)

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


def is_a_deployment(service: Service) -> bool:
    return service.kind == "Deployment"


def is_in_a_group(service: Service) -> bool:
    return bool(service.pool.group)


def is_hardened(service: Service) -> bool:
    return service.is_hardened


def is_exposed(service: Service) -> bool:
    return service.is_exposed


def has_no_selector(service: Service) -> bool:
    return not service.requires_pool


def has_a_tainted_pool(service: Service) -> bool:
    return bool(service.pool.taint)


def has_a_volume(service: Service) -> bool:
    return bool(service.volume)


def has_a_program(service: Service) -> bool:
    return bool(service.program)


def has_a_judged_probe(service: Service) -> bool:
    """The simulator does not judge a probe of nginx with a mount, which could hold other settings or pages."""
    return service.is_probed and not service.is_hardened


def spreads_over_zones(service: Service) -> bool:
    return service.spread == "zone"


def can_lose_nodes(service: Service) -> bool:
    """Whether `Site.needed_nodes` would leave the rest of the company somewhere to run."""
    return is_plain(service) and bool(service.volume or service.spread or service.pool.taint)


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
