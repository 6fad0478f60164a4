"""Draws a task, proves it on the model, and gives the files of its lab."""

import logging
from dataclasses import replace

from schedlab_clusters.errors import SchedlabError
from schedlab_clusters.kube.objects import Json
from schedlab_clusters.kube.workload import KINDS as WORKLOAD_KINDS
from schedlab_grader import Goal, Guard, grade

from ..chance import Chance
from ..commands import changes_between, script
from ..company.checks import about, check, nodes_of
from ..company.drawing import draw_company
from ..company.intents import Company, Service
from ..folder import Files, lab_files, shell_script
from ..model import Unprovable
from ..proof import models_of
from .base import Specification, TaskKind

_MOST_DRAWS = 100


def task_files(kind: TaskKind, seed: int) -> Files:
    for number in range(_MOST_DRAWS):
        company = _plain(draw_company(f"{seed}/task/{number}", 1))
        specification = kind.specify(company, Chance(company.key, "task"))
        graded = {"goals": _goals(specification), "guards": _guards(specification, company)}
        try:
            _prove(specification, company, graded)
        except Unprovable as reason:
            logging.getLogger(__name__).debug("A task is drawn again: %s", reason)
        else:
            return _files(kind, specification, company, graded)
    raise SchedlabError(f"No task could be made from seed {seed}. Choose another seed.")


def _plain(company: Company) -> Company:
    """A task is quick to read, so nothing is in its cluster that it does not speak of."""
    pools = [replace(pool, spare=None) for pool in company.pools[:2]]
    services = (
        Service(each.name, each.purpose, each.namespace, pool, each.cpu, each.memory, replicas=min(each.replicas, 3))
        for each, pool in zip(company.services, pools, strict=False)
    )
    return Company(company.name, company.business, company.key, tuple(pools), tuple(services))


def _goals(specification: Specification) -> list[Json]:
    points = 100 // len(specification.goals)
    return [
        {"id": f"goal-{number}", "title": title, "points": points, "checks": checks}
        for number, (title, checks) in enumerate(specification.goals.items(), 1)
    ]


def _guards(specification: Specification, company: Company) -> list[Json]:
    service, changed = specification.service, specification.changed_nodes
    nodes = [each for each in nodes_of(company) if each["nodes"][0] not in changed]
    placed = [about(service, "scheduler-placed"), about(service, "narrow-tolerations")]
    nodes_title = "You change no other node" if changed else "You change no node"
    guards = {
        "nodes": (nodes_title, [*nodes, check("no-handmade-nodes")]),
        "scheduler-decides": ("The scheduler chooses each pod's node, and every toleration names a key", placed),
    }
    staged = [key for key in specification.start.objects if key.kind in WORKLOAD_KINDS]
    for key in staged:
        intact = check("workload-intact", workload=f"{key.namespace}/{key.kind.lower()}/{key.name}")
        guards[key.name] = (
            f"`{key.name}` keeps its image and command, and has no fewer replicas or smaller requests",
            [intact],
        )
    return [{"id": name, "title": title, "checks": checks} for name, (title, checks) in guards.items()]


def _prove(specification: Specification, company: Company, graded: Json) -> None:
    goals, guards = list(map(Goal.model_validate, graded["goals"])), list(map(Guard.model_validate, graded["guards"]))
    for model in models_of(company, specification.start):
        baseline = model.snapshot()
        if any(result.passed != result.is_guard for result in grade(goals, guards, baseline, baseline).results):
            raise Unprovable("a goal is met at the start, or a guard is broken")
        model.change(changes_between(specification.start.objects, specification.end.objects))
        if failed := [
            result for result in grade(goals, guards, baseline, model.snapshot()).results if not result.passed
        ]:
            raise Unprovable(failed[0].message)


def _files(kind: TaskKind, specification: Specification, company: Company, graded: Json) -> Files:
    service, fix = specification.service, shell_script(script(specification.start, specification.end))
    head = {"title": f"A task at {company.name}", "topics": [kind.topic], "style": "task", "minutes": 6}
    rest = {"symptom": [check("no-handmade-nodes")], **graded}
    rest |= {} if service.key in specification.start.objects else {"to-create": [service.reference]}
    rest["debrief"] = f"{kind.specify.__doc__} The lab that teaches this: `schedlab start {kind.lab}`\n"
    files = lab_files(head | {"story": specification.story}, company, specification.start, rest)
    return files | {"fixes/1-edit-the-fields.sh": fix}
