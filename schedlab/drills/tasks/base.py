"""What a task is."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json

from ..chance import Chance
from ..company.intents import Company, Service
from ..company.manifests import healthy_setup
from ..setup import Setup


@dataclass(frozen=True)
class Specification:
    service: Service  # as it is in the end
    story: str
    start: Setup
    end: Setup
    goals: dict[str, list[Json]]  # each title, with its checks. They share the points equally
    changed_nodes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class TaskKind:
    topic: str
    lab: str  # the one that teaches it
    # The company's first service is in its default pool, and its second in a reserved one. Neither has any feature.
    specify: Callable[[Company, Chance], Specification]  # its docstring is the debrief's lesson


def with_only(company: Company, *services: Service) -> Setup:
    """It keeps every namespace of the company, so that a learner need not create one."""
    setup = healthy_setup(replace(company, services=services))
    namespaces = healthy_setup(company).of_kind("Namespace")
    setup.objects = {Key.of(namespace): namespace for namespace in namespaces} | setup.objects
    return setup


def introduced(service: Service) -> str:
    return f"The {service.kind} `{service.name}` in `{service.namespace}` {service.purpose}."
