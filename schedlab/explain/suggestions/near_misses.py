"""Finds settings of the pod that are valid, but probably not what its author intended."""

from collections.abc import Iterator

from schedlab_clusters.kube.objects import (
    DEFAULT_SCHEDULER,
    Json,
    dig,
    items,
    labels_of,
    name_of,
    namespace_of,
    taint_text,
)
from schedlab_clusters.kube.quantity import amount, describe, is_bytes
from schedlab_clusters.kube.selectors import label_text, narrowed, selects
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.model.scheduling import NodeView
from schedlab_clusters.model.scheduling.claims import claim_names, claims_of, class_name, volume_name
from schedlab_clusters.model.scheduling.inter_pod_affinity import required_terms, term_matches
from schedlab_clusters.model.scheduling.node_affinity import required_affinity, required_expressions
from schedlab_clusters.model.scheduling.node_resources_fit import shortages
from schedlab_clusters.model.scheduling.requests import container_requests, is_sidecar, pod_requests, stated_requests
from schedlab_clusters.model.scheduling.taint_toleration import untolerated

from ..case import Case
from ..explanation import some_of
from ..provenance import has_default_resources
from .neighbours import reservations
from .similarity import intended, intended_label, toleration_mismatch, typo_reason
from .volume_misses import volume_misses

_MAX_PER_FINDER = 3


def near_misses(case: Case) -> list[str]:
    finders = [_units, _ored_terms, _scheduler_name]
    if case.lacks_a_node:
        finders += [_labels, _one_label_short, _tolerations, _reserved, _requests, reservations]
        finders += [_affinity_namespaces, _spread, _claims, volume_misses]
    return [found for find in finders for found in list(dict.fromkeys(find(case)))[:_MAX_PER_FINDER]]


def unmatched_labels(case: Case) -> list[tuple[str, str]]:
    """Return the labels that the pod requires and no node has."""
    wanted = list((case.probe["spec"].get("nodeSelector") or {}).items())
    for expr in required_expressions(case.probe):
        if expr["operator"] == "In":
            wanted += [(expr["key"], value) for value in items(expr, "values")]
    nodes = case.view.nodes.values()
    return [(key, value) for key, value in wanted if all(node.labels.get(key) != value for node in nodes)]


def other_namespaces(term: Json, case: Case) -> list[str]:
    """If an affinity term matches no pod in its namespaces, return the other namespaces that have matching pods."""
    selector = narrowed(term, labels_of(case.probe))
    alike = [other for node in case.view.nodes.values() for other in node.pods if selects(selector, labels_of(other))]
    if any(term_matches(term, case.probe, other, case.view) for other in alike):
        return []
    return sorted(set(map(namespace_of, alike)))


def _units(case: Case) -> Iterator[str]:
    most_cpu = max((node.allocatable["cpu"] for node in case.view.nodes.values()), default=None)
    for container in containers_of(case.pod["spec"]):
        for resource, stated in stated_requests(container).items():
            value, opening = amount(resource, stated), f"Container {container.get('name')} requests {stated}"
            if is_bytes(resource) and str(stated).endswith("m") and value < 1000:
                yield f"{opening} of {resource}. m means thousandths of a byte: for mebibytes write {stated[:-1]}Mi."
            elif is_bytes(resource) and str(stated).isdigit() and 0 < value < 100_000:
                yield f"{opening} of {resource}. With no unit that is bytes: for mebibytes write {stated}Mi."
            elif resource == "cpu" and str(stated).isdigit() and most_cpu and value > max(most_cpu, 49_000):
                yield f"{opening} CPU. With no unit that is whole cores: for millicores write {stated}m."


def _ored_terms(case: Case) -> Iterator[str]:
    terms = items(required_affinity(case.pod), "nodeSelectorTerms")
    exprs = [expr for term in terms for expr in items(term, "matchExpressions") + items(term, "matchFields")]
    if len(terms) > 1 and exprs and all(expr["operator"] in ("NotIn", "DoesNotExist") for expr in exprs):
        yield (
            "Each of the nodeSelectorTerms excludes some nodes, but terms are ORed: a node needs to pass only one. "
            "To apply them all, put the expressions in one term."
        )


def _scheduler_name(case: Case) -> Iterator[str]:
    if case.lacks_scheduler and (how := typo_reason(case.scheduler, DEFAULT_SCHEDULER)):
        yield f"schedulerName is {case.scheduler}, not {DEFAULT_SCHEDULER}: {how}."


def _labels(case: Case) -> Iterator[str]:
    for key, value in unmatched_labels(case):
        for node in case.view.nodes.values():
            if found := intended_label(key, value, node.labels):
                wanted, actual = label_text(key, {key: value}), label_text(found[0], node.labels)
                yield f"The pod wants {wanted}, and {node.name} has {actual}: {found[2]}."
                break


def _one_label_short(case: Case) -> Iterator[str]:
    """With one label wanted, the table says as much."""
    selector = case.probe["spec"].get("nodeSelector") or {}
    for name, node in case.view.nodes.items() if len(selector) > 1 and not required_affinity(case.probe) else ():
        lacking = [key for key, value in selector.items() if node.labels.get(key) != value]
        if len(lacking) == 1 and all(found.plugin == "NodeAffinity" for found in case.verdict.rejections[name]):
            yield f"{name} would suit the pod, but for the label {label_text(lacking[0], selector)}."


def _tolerations(case: Case) -> Iterator[str]:
    for node in case.view.nodes.values():
        for taint in untolerated(case.probe, node.node):
            # Every pod is given NoExecute tolerations for a node that is down. Its author did not write those.
            if taint["key"].startswith("node.kubernetes.io/"):
                continue
            for toleration in items(case.probe, "spec", "tolerations"):
                if how := toleration_mismatch(toleration, taint):
                    written = taint_text({**toleration, "effect": toleration.get("effect") or "any effect"})
                    yield f"The pod tolerates {written}, and the taint is {taint_text(taint)}: {how}."


def _reserved(case: Case) -> Iterator[str]:
    requests = pod_requests(case.probe)
    for node in case.view.nodes.values():
        for resource, wanted, held, allocatable in shortages(requests, node):
            capacity = amount(resource, dig(node.node, "status", "capacity", resource) or 0)
            if capacity >= held + wanted and len(case.verdict.rejections[node.name]) == 1:
                yield (
                    f"{node.name} has a capacity of {describe(resource, capacity)} {resource}, which would be "
                    f"enough. But only {describe(resource, allocatable)} is allocatable: the system reserves the rest."
                )
                return


def _requests(case: Case) -> Iterator[str]:
    requests, spec = pod_requests(case.probe), case.probe["spec"]
    scarce = {shortage.resource for node in case.view.nodes.values() for shortage in shortages(requests, node)}
    for resource in sorted(scarce - {"pods"}):
        for container in items(spec, "initContainers"):
            if not is_sidecar(container) and container_requests(container)[resource] >= requests[resource]:
                yield (
                    f"Init container {container.get('name')} sets the pod's {resource} request. A pod's largest "
                    "init request stays reserved for as long as the pod runs."
                )
        if resource not in ("cpu", "memory") or has_default_resources(case.pod):
            continue
        for container in items(spec, "containers"):
            limit = dig(container, "resources", "limits", resource)
            if limit and amount(resource, limit) == container_requests(container)[resource]:
                yield (
                    f"Container {container.get('name')} requests as much {resource} as its limit, {limit}. "
                    "If you set a limit with no request, the request defaults to the limit."
                )


def _affinity_namespaces(case: Case) -> Iterator[str]:
    for term in required_terms(case.probe, "podAffinity"):
        if others := other_namespaces(term, case):
            yield (
                f"The pods that its affinity looks for are in namespace {some_of(others)}. A term looks only in the "
                "pod's own namespace, or in those that its namespaces or namespaceSelector field selects."
            )


def _spread(case: Case) -> Iterator[str]:
    nodes = list(case.view.nodes.values())
    for constraint, tally in case.spreads:
        if not any(tally.key in node.labels for node in nodes):
            found = intended(tally.key, {key for node in nodes for key in node.labels})
            ending = f" Nodes have {found[0]}: {found[1]}." if found else ""
            yield f"No node has the label {tally.key}, and DoNotSchedule rejects every node without it.{ending}"
        elif tally.counts and constraint.get("nodeTaintsPolicy") != "Honor" and any(map(tally.rejection, nodes)):
            open_domains = {node.labels.get(tally.key) for node in nodes if not _is_excluded(case.probe, node)}
            fewest = min(tally.counts.values())
            if closed := [name for name, held in tally.counts.items() if held == fewest and name not in open_domains]:
                yield (
                    f"{some_of(closed)} has the fewest matching pods ({fewest}), but the pod cannot go there. "
                    "Tainted and cordoned nodes count as domains unless nodeTaintsPolicy is Honor."
                )


def _is_excluded(pod: Json, node: NodeView) -> bool:
    return bool(untolerated(pod, node.node) or dig(node.node, "spec", "unschedulable"))


def _claims(case: Case) -> Iterator[str]:
    pod_ns = namespace_of(case.probe)
    for name, _ in claim_names(case.probe):
        if (pod_ns, name) in case.view.claims:
            continue
        if found := intended(name, (other for namespace, other in case.view.claims if namespace == pod_ns)):
            yield f"The pod mounts claim {name}, and there is a claim {found[0]}: {found[1]}."
        elif others := [namespace for namespace, other in case.view.claims if other == name]:
            yield f"Claim {name} is in namespace {some_of(others)}. A pod can mount only claims of its own namespace."
    classes = list(case.view.storage_classes)
    for claim in claims_of(case.probe, case.view):
        wanted = class_name(claim)
        if classes and not volume_name(claim) and wanted not in classes:
            found = intended(wanted, classes)
            ending = f"there is a class {found[0]}: {found[1]}" if found else f"the classes are: {some_of(classes)}"
            named = f"storage class {wanted}" if wanted else "no storage class"
            yield f"Claim {name_of(claim)} names {named}, and {ending}."
