"""A drill's fixes and non-fixes, as shell scripts."""

from collections.abc import Iterator

from schedlab_clusters.kube.index import Key
from schedlab_clusters.kube.objects import Json

from .commands import applying, changes_between, commands_for, patching_node, script
from .company import placement
from .company.checks import LAST_GOAL
from .folder import Files, shell_script
from .generator import Drill
from .setup import AUTOSCALER, copy_of, kubectl_name


def answers_of(drill: Drill) -> Files:
    follow_up = drill.proof.follow_up
    fixes = {"1-edit-the-fields": script(drill.broken, drill.healthy), "2-apply-manifests": list(_by_manifests(drill))}
    non_fixes = {f"tempting-{n}": lines + follow_up for n, lines in enumerate(_tempting(drill), 1)} | shortcuts(drill)
    files = {f"fixes/{name}.sh": shell_script(lines + follow_up) for name, lines in fixes.items()}
    header = f"# caught-by: {LAST_GOAL}"
    return files | {f"non-fixes/{name}.sh": shell_script([header, *lines]) for name, lines in non_fixes.items()}


def _by_manifests(drill: Drill) -> Iterator[str]:
    """The same repair in other words, which shows that the checks do not depend on one spelling."""
    for change in changes_between(drill.broken.objects, drill.healthy.objects):
        key, old, new = change
        if old and new and key.kind == "Node":
            yield patching_node(old, new)
        elif (
            new
            and key != AUTOSCALER
            and any(edit.path[:2] == ("spec", "template") for edit in change.edits)
            and key not in drill.broken.earlier
        ):
            yield applying(_in_the_other_style(new, drill))
        else:
            yield from commands_for(change, [])


def _in_the_other_style(workload: Json, drill: Drill) -> Json:
    (service,) = (service for service in drill.company.services if service.name == Key.of(workload).name)
    pod = (copy := copy_of(workload))["spec"]["template"]["spec"]
    if service.requires_pool:
        by_affinity = not placement.uses_node_affinity(pod)
        placement.require_label(pod, service.pool.key, service.pool.name, by_affinity=by_affinity)
    return copy


def _tempting(drill: Drill) -> Iterator[list[str]]:
    """Each fault's wrong repair, after the right repair of the others."""
    for injection in drill.injections:
        setup, why = injection.wrongly_repaired()
        yield [f"# {why}", *script(drill.broken, injection.alone), *script(injection.alone, setup)]


def shortcuts(drill: Drill) -> dict[str, list[str]]:
    """What people try without looking for a cause."""
    keys = [service.key for service in drill.company.services]
    stripped, opened = drill.broken.copy(), drill.broken.copy()
    for key in keys:
        pod = stripped.pod_of(key)
        placement.allow_any_node(pod)
        placement.allow_any_neighbour(pod)
        pod["tolerations"] = [{"operator": "Exists"}]
    for node in opened.of_kind("Node"):
        node["spec"] = {"taints": [], "unschedulable": False} if "unschedulable" in node["spec"] else node["spec"]
    unpaused = [key for key in keys if not drill.broken.objects[key]["spec"].get("paused")]
    return {
        "strip-every-constraint": script(drill.broken, stripped),
        "open-every-node": script(drill.broken, opened),
        "restart-everything": [f"kubectl rollout restart {kubectl_name(key)}" for key in unpaused],
    }
