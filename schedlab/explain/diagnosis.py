"""Builds an explanation from a cluster's objects and the name of a pod or workload."""

from collections.abc import Callable, Mapping

from schedlab_clusters.kube.objects import Json, is_finished, is_ready, name_of, namespace_of, node_of, pod_state

from .case import Case, Usage
from .explanation import Explanation, Note, Scores, Sibling
from .notes import notes
from .suggestions.near_misses import near_misses
from .suggestions.search import suggestions


def explain(
    objects: list[Json],
    target: str,
    namespace: str | None = None,
    *,
    scores: Callable[[Json], Scores] | None = None,
    suggest: bool = True,
    unread: Mapping[str, str] | None = None,
    context: str | None = None,
    usage: Usage | None = None,
) -> Explanation:
    """Explain a pod. For a workload such as `deployment/NAME`, explain the pod that is furthest from running.

    `unread` gives each kind that could not be read in full, with the reason. `context` goes into suggested commands.
    Only a running lab has `usage`.
    """
    case = Case.of(objects, target, namespace, unread or {}, usage)
    return Explanation(
        pod=name_of(case.pod),
        namespace=namespace_of(case.pod),
        node=case.node or None,
        headline=_headline(case),
        summary=_summary(case),
        feasible=[] if case.is_blocked or case.trusts_the_scheduler else case.verdict.feasible,
        rejections=case.verdict.rejections,
        notes=notes(case) + [Note("near miss", text) for text in (near_misses(case) if suggest else ())],
        suggestions=suggestions(case, context) if suggest else [],
        scores=scores(case.pod) if scores and case.node and not case.is_pinned else {},
        pods=[Sibling(name_of(pod), _state(pod), node_of(pod)) for pod in case.target.pods],
    )


def _state(pod: Json) -> str:
    state = pod_state(pod)
    return "Running, not ready" if state == "Running" and not is_ready(pod) else state


def _headline(case: Case) -> str:
    title = f"{namespace_of(case.pod)}/{name_of(case.pod)}"
    if case.target.is_next and case.target.workload:
        workload = case.target.workload
        title = f"The next pod of {workload['kind']} {namespace_of(workload)}/{name_of(workload)}"
    if case.node:
        return f"{title} is on {case.node}: {_state(case.pod)}"
    if is_finished(case.pod):
        return f"{title} ended without a node: {_state(case.pod)}"
    if case.refusals:
        return f"{title} is refused before any scheduler sees it"
    if case.gates:
        return f"{title} is blocked by a scheduling gate"
    if case.lacks_scheduler:
        return f"{title} waits for a scheduler that does not seem to be running"
    if "Node" in case.unread:
        return f"{title} has no node, and the nodes could not be read"
    if case.trusts_the_scheduler:
        return f"{title} was refused by its scheduler, for a reason that explain does not model"
    count = len(case.verdict.feasible)
    doubt = ", if its resource claims are ignored" if case.resource_claims else ""
    return f"{title} fits {count} of {len(case.view.nodes)} nodes{doubt}" if count else f"{title} fits no node"


def _summary(case: Case) -> str:
    if case.refusals:
        return case.refusals[0]
    if case.gates:
        return "Scheduling is blocked due to non-empty scheduling gates"
    if case.lacks_scheduler:
        return f"No scheduler named {case.scheduler} has tried to schedule this pod."
    if "Node" in case.unread:
        return "Without the nodes, the filters cannot be run."
    if case.trusts_the_scheduler:
        return f"{case.recorded_message.partition('. ')[0].rstrip('.')}."
    return case.verdict.summary
