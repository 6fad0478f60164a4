"""Whether each name in a scenario stands for something that the scenario has."""

from collections.abc import Collection, Iterator, Sequence

from schedlab_clusters.objects import Json, name_of, namespace_of
from schedlab_clusters.workload import KINDS
from schedlab_grader import Check, WorkloadRef

from .files import Document, Location, suggestion
from .schema import ScenarioFile

# The cluster brings these workloads itself.
_SYSTEM_NAMESPACE = "kube-system"

# Where a name is used, the name, what it should be, and the names that are such a thing.
Mention = tuple[Location, str, str, Collection[str]]


def check_names(document: Document, file: ScenarioFile, objects: Sequence[Json]) -> None:
    _refuse_repeats(document, file)
    for location, name, what, known in _mentions(file, objects):
        if name not in known:
            raise document.fault(location, f"{name} is not {what}. {suggestion(name, known)}")


def _refuse_repeats(document: Document, file: ScenarioFile) -> None:
    ids: list[tuple[Location, str]] = [(["goals", index, "id"], goal.id) for index, goal in enumerate(file.goals)]
    ids += [(["guards", index, "id"], guard.id) for index, guard in enumerate(file.guards)]
    joins: list[tuple[Location, str]] = [(["stage", n, "join"], s.join) for n, s in enumerate(file.stage) if s.join]
    for uses in (ids, joins):
        seen = set()
        for location, name in uses:
            if name in seen:
                raise document.fault(location, f"{name} is used twice. Rename or remove one.")
            seen.add(name)


def _mentions(file: ScenarioFile, objects: Sequence[Json]) -> Iterator[Mention]:
    staged = [obj for obj in objects if obj["kind"] in KINDS]
    workloads = {str(WorkloadRef(namespace=namespace_of(o), kind=o["kind"], name=name_of(o))) for o in staged}
    latecomers = [node.name for node in file.layout.nodes if node.joins_later]
    for index, step in enumerate(file.stage):
        if step.join:
            yield ["stage", index, "join"], step.join, "a node that the layout marks joins-later", latecomers
    for location, check in _checks(file):
        yield from _mentions_in_check(location, check, file, workloads)
    for name, action in file.actions.items():
        yield ["actions", name, "finish"], str(action.finish), "a staged workload", workloads
        for index, goal in enumerate(action.requires):
            yield ["actions", name, "requires", index], goal, "a goal", [goal.id for goal in file.goals]


def _checks(file: ScenarioFile) -> Iterator[tuple[Location, Check]]:
    lists: list[tuple[Location, list[Check]]] = [(["symptom"], file.symptom)]
    lists += [(["stage", index, "wait"], step.wait or []) for index, step in enumerate(file.stage)]
    for group, requirements in (("goals", file.goals), ("guards", file.guards)):
        for index, each in enumerate(requirements):
            lists += [([group, index, "checks"], each.checks), ([group, index, "hidden-checks"], each.hidden_checks)]
    for location, checks in lists:
        for index, check in enumerate(checks):
            yield [*location, index], check


def _mentions_in_check(location: Location, check: Check, file: ScenarioFile, workloads: set[str]) -> Iterator[Mention]:
    fields, layout = dict(check), file.layout
    if (workload := fields.get("workload")) and workload.namespace != _SYSTEM_NAMESPACE:
        yield [*location, "workload"], str(workload), "a staged workload", workloads
    if group := fields.get("group"):
        yield [*location, "group"], group, "a node group of the layout", [group.name for group in layout.node_groups]
    for index, entry in enumerate(fields.get("nodes") or []):
        if "=" not in entry:
            yield [*location, "nodes", index], entry, "a node of the layout", [node.name for node in layout.nodes]
    for index, namespace in enumerate(fields.get("namespaces") or []):
        known = {_SYSTEM_NAMESPACE, *(workload.split("/")[0] for workload in workloads)}
        yield [*location, "namespaces", index], namespace, "a namespace with a staged workload", known
