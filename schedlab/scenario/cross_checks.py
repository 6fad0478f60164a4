"""Whether each name in a scenario refers to something that the scenario has."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath

from schedlab_clusters.kube.kinds import kind_of
from schedlab_clusters.kube.objects import Json, name_of, namespace_of
from schedlab_clusters.kube.workload import KINDS
from schedlab_grader import Check, WorkloadRef

from .files import Document, Location, suggestion
from .schema import ScenarioFile

# The cluster brings these workloads itself.
_SYSTEM_NAMESPACE = "kube-system"

# Where a name is used, the name, what it should be, and the names that are such a thing.
Mention = tuple[Location, str, str, Collection[str]]


def check_names(document: Document, file: ScenarioFile, objects: Sequence[Sequence[Json]]) -> None:
    """`objects` holds those of each staging step."""
    _refuse_repeats(document, file)
    has_folders = any(node.manifest_folder for node in file.layout.nodes)
    needs_simulator = has_folders or file.layout.images or any(step.stop or step.load for step in file.stage)
    needs_simulator = needs_simulator or file.layout.style == "imported" or any(n.imported for n in file.layout.nodes)
    if needs_simulator and not file.simulator_only:
        problem = "manifest folders, `images`, `stop`, `load` and imported nodes work only on the simulator."
        raise document.fault(["layout"], f"{problem} Say so in `simulator-only:`.")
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


def _workloads_among(objects: Iterable[Json]) -> set[str]:
    staged = [obj for obj in objects if kind_of(obj) in KINDS]
    return {str(WorkloadRef(namespace=namespace_of(o), kind=o["kind"], name=name_of(o))) for o in staged}


def _mentions_in_steps(file: ScenarioFile, objects: Sequence[Sequence[Json]]) -> Iterator[Mention]:
    workers = [node.name for node in file.layout.nodes if not node.control_plane]
    latecomers = [node.name for node in file.layout.nodes if node.joins_later]
    joined = [node.name for node in file.layout.nodes if not node.joins_later]
    a_node = "a node of the layout that has joined by this step"
    for index, step in enumerate(file.stage):
        if step.join:
            yield ["stage", index, "join"], step.join, "a node that the layout marks joins-later", latecomers
            joined = [*joined, step.join]
        if step.ssh:
            yield ["stage", index, "ssh", "node"], step.ssh.node, a_node, joined
        if step.fail:
            yield ["stage", index, "fail"], step.fail, "a worker of the layout", workers
        for field in ("cordon", "drain", "uncordon"):
            if name := getattr(step, field):
                yield ["stage", index, field], name, a_node, joined
        for number, placement in enumerate(step.place):
            where: Location = ["stage", index, "place", number]
            applied = _workloads_among(objects[index])
            yield [*where, "workload"], str(placement.workload), "a workload that this step applies", applied
            for position, name in enumerate(placement.nodes):
                yield [*where, "nodes", position], name, a_node, joined


def _mentions(file: ScenarioFile, objects: Sequence[Sequence[Json]]) -> Iterator[Mention]:
    workloads = _workloads_among(chain.from_iterable(objects)) | set(map(str, file.to_create))
    yield from _mentions_in_steps(file, objects)
    for location, check in file.checks():
        yield from _mentions_in_check(location, check, file, workloads)
    for name, action in file.actions.items():
        if action.finish:
            yield ["actions", name, "finish"], str(action.finish), "a staged workload", workloads
        if action.apply:
            yield ["actions", name, "apply"], action.apply, "one of the learner's files", _file_names(file)
        for index, goal in enumerate(action.requires):
            yield ["actions", name, "requires", index], goal, "a goal", [goal.id for goal in file.goals]


def _file_names(file: ScenarioFile) -> list[str]:
    return [PurePath(name).name for name in file.files]


def _mentions_in_check(location: Location, check: Check, file: ScenarioFile, workloads: set[str]) -> Iterator[Mention]:
    fields, layout = dict(check), file.layout
    for field, value in fields.items():
        if isinstance(value, WorkloadRef) and value.namespace != _SYSTEM_NAMESPACE:
            yield [*location, field], str(value), "a staged workload", workloads
    if name := fields.get("file"):
        yield [*location, "file"], name, "one of the learner's files", _file_names(file)
    if action := fields.get("action"):
        yield [*location, "action"], action, "an action of the lab", list(file.actions)
    if group := fields.get("group"):
        yield [*location, "group"], group, "a node group of the layout", [group.name for group in layout.node_groups]
    for index, entry in enumerate(fields.get("nodes") or []):
        if "=" not in entry:
            yield [*location, "nodes", index], entry, "a node of the layout", [node.name for node in layout.nodes]
    for index, namespace in enumerate(fields.get("namespaces") or []):
        known = {_SYSTEM_NAMESPACE, *(workload.split("/")[0] for workload in workloads)}
        yield [*location, "namespaces", index], namespace, "a namespace with a staged workload", known
