"""Edits to the pod that would remove one node's rejections. Each function yields the choices for one obstacle."""

from collections.abc import Iterator
from functools import partial

from schedlab_clusters.kube.objects import DEFAULT_SCHEDULER, Json, dig, items, namespace_of, taint_text
from schedlab_clusters.kube.quantity import amount, describe_apart, exactly, is_bytes
from schedlab_clusters.kube.selectors import label_text
from schedlab_clusters.kube.templates import containers_of
from schedlab_clusters.model.scheduling import NodeView
from schedlab_clusters.model.scheduling.claims import claim_names
from schedlab_clusters.model.scheduling.node_affinity import required_expressions
from schedlab_clusters.model.scheduling.node_resources_fit import Shortage
from schedlab_clusters.model.scheduling.pod_topology_spread import hard_constraints
from schedlab_clusters.model.scheduling.requests import container_requests, is_sidecar, stated_requests
from schedlab_clusters.model.scheduling.view import PREFERRED, REQUIRED

from ..case import Case
from .edit import Cost, Edit
from .near_misses import other_namespaces
from .similarity import intended, intended_label, toleration_mismatch


def use_default_scheduler() -> Edit:
    return Edit(f"use {DEFAULT_SCHEDULER}", Cost.TYPO, lambda spec: spec.update(schedulerName=DEFAULT_SCHEDULER))


def unpin() -> Edit:
    return Edit("drop nodeName", Cost.PERMIT, lambda spec: spec.pop("nodeName", None))


def tolerate(pod: Json, taint: Json) -> Edit:
    match = {"operator": "Equal", "value": taint["value"]} if taint.get("value") else {"operator": "Exists"}
    toleration = {"key": taint["key"], **match, "effect": taint["effect"]}
    is_intended = any(toleration_mismatch(other, taint) for other in items(pod, "spec", "tolerations"))
    cost = Cost.RELAX + 2 if taint["key"].startswith("node-role.") else Cost.PERMIT
    # Tolerations can be added to a pod that exists, but not changed, so a wrong one stays.
    return Edit(
        f"tolerate {taint_text(taint)}{'' if is_intended else ', if the pod belongs on such nodes'}",
        Cost.TYPO if is_intended else cost,
        lambda spec: spec.update(tolerations=[*items(spec, "tolerations"), toleration]),
    )


def fix_label_typo(key: str, value: str, node: NodeView) -> Iterator[Edit]:
    if not (found := intended_label(key, value, node.labels)):
        return
    new_key, new_value, _ = found

    def change(spec: Json) -> None:
        if dig(spec, "nodeSelector", key) == value:
            del spec["nodeSelector"][key]
            spec["nodeSelector"][new_key] = new_value
        for expr in required_expressions({"spec": spec}):
            if (expr["key"], expr["operator"]) == (key, "In") and value in items(expr, "values"):
                expr.update(key=new_key, values=[new_value if old == value else old for old in expr["values"]])

    yield Edit(f"ask for {label_text(new_key, node.labels)}, not {label_text(key, {key: value})}", Cost.TYPO, change)


def drop_selector(key: str) -> Edit:
    return Edit(
        f"drop {key} from nodeSelector", Cost.RELAX, lambda spec: (spec.get("nodeSelector") or {}).pop(key, None)
    )


def make_preferred(kind: str) -> Edit:
    def change(spec: Json) -> None:
        affinity = dig(spec, "affinity", kind) or {}
        if not (required := affinity.pop(REQUIRED, None)):
            return
        if kind == "nodeAffinity":
            preferred = [{"weight": 100, "preference": term} for term in items(required, "nodeSelectorTerms")]
        else:
            preferred = [{"weight": 100, "podAffinityTerm": term} for term in required]
        affinity[PREFERRED] = [*items(affinity, PREFERRED), *preferred]

    return Edit(f"make its {kind} preferred, not required", Cost.RELAX, change)


def widen_affinity(case: Case) -> Iterator[Edit]:
    for term in items(case.probe, "spec", "affinity", "podAffinity", REQUIRED):
        for other in other_namespaces(term, case)[:2]:
            yield Edit(
                f"let its podAffinity look in namespace {other}", Cost.TYPO, partial(_add_namespace, other, term)
            )


def _add_namespace(namespace: str, like: Json, spec: Json) -> None:
    for term in items(spec, "affinity", "podAffinity", REQUIRED):
        if term.get("labelSelector") == like.get("labelSelector"):
            term["namespaces"] = [*items(term, "namespaces"), namespace]


def loosen_spread(constraint: Json, node: NodeView) -> Iterator[Edit]:
    key = constraint["topologyKey"]

    def setting(cost: int, **fields: object) -> Edit:
        def change(spec: Json) -> None:
            for other in hard_constraints({"spec": spec}):
                if other["topologyKey"] == key:
                    other.update(fields)
                    for name in [name for name, value in fields.items() if value is None]:
                        del other[name]

        name, value = next(iter(fields.items()))
        action = f"drop {name} from" if value is None else f"set {name}: {value} on"
        return Edit(f"{action} the spread over {key}", cost, change)

    if key in node.labels:
        if constraint.get("nodeTaintsPolicy") != "Honor":
            yield setting(Cost.PERMIT, nodeTaintsPolicy="Honor")
        if constraint.get("minDomains"):
            yield setting(Cost.REDUCE, minDomains=None)
        yield setting(Cost.REDUCE, maxSkew=constraint["maxSkew"] + 1)
    elif found := intended(key, node.labels):
        yield setting(Cost.TYPO, topologyKey=found[0])
    # The API server allows minDomains only with DoNotSchedule.
    yield setting(Cost.RELAX, whenUnsatisfiable="ScheduleAnyway", minDomains=None)


def lower_request(pod: Json, shortage: Shortage) -> Iterator[Edit]:
    resource, wanted, held, allocatable = shortage
    spec, free = pod["spec"], allocatable - held
    if not (resource == "cpu" or is_bytes(resource)) or resource.startswith("hugepages-"):
        return
    containers = containers_of(spec)
    stated = {container.get("name"): stated_requests(container).get(resource) for container in containers}
    in_cores = {name: f"{text}m" for name, text in stated.items() if str(text).isdigit() and int(str(text)) >= 50}
    if resource == "cpu" and in_cores and wanted > allocatable:
        yield Edit(f"request {' and '.join(in_cores.values())} CPU", Cost.TYPO, partial(_request, resource, in_cores))
    if dig(spec, "resources", "requests", resource) or dig(spec, "resources", "limits", resource):
        return
    room = free - amount(resource, dig(spec, "overhead", resource) or 0)
    init_only = [container for container in items(spec, "initContainers") if not is_sidecar(container)]
    long_running = [container for container in containers if container not in init_only]
    sidecars = sum(container_requests(each)[resource] for each in long_running if is_sidecar(each))
    max_requests = {
        each.get("name"): room - sidecars for each in init_only if container_requests(each)[resource] > room - sidecars
    }
    if (excess := sum(container_requests(each)[resource] for each in long_running) - room) > 0:
        largest = max(long_running, key=lambda each: container_requests(each)[resource])
        max_requests[largest.get("name")] = container_requests(largest)[resource] - excess
    step = 1 if resource == "cpu" else 2**20
    # With less than half of what it asked for, a pod is placed and then does not work.
    if max_requests and min(max_requests.values()) >= step and 2 * free >= wanted:
        sizes = {name: exactly(resource, most - most % step) for name, most in max_requests.items()}
        before, after = describe_apart(resource, wanted, free)
        title = f"lower the pod's {'CPU' if resource == 'cpu' else resource} request from {before} to {after}"
        # A larger reduction costs more, because the pod is less likely to work with it.
        yield Edit(
            f"{title}, if that is enough for it",
            Cost.REDUCE + 4 * (wanted - free) // wanted,
            partial(_request, resource, sizes),
            dedup_key=f"lower {resource}",
        )


def _request(resource: str, sizes: dict[str | None, str], spec: Json) -> None:
    for container in containers_of(spec):
        if size := sizes.get(container.get("name")):
            resources = container["resources"] = container.get("resources") or {}
            resources["requests"] = {**(resources.get("requests") or {}), resource: size}


def drop_host_ports(pod: Json) -> Iterator[Edit]:
    def change(spec: Json) -> None:
        for container in containers_of(spec):
            for port in items(container, "ports"):
                port.pop("hostPort", None)

    if not pod["spec"].get("hostNetwork"):
        yield Edit("drop its host ports", Cost.RELAX, change)


def fix_claim_typos(case: Case) -> Iterator[Edit]:
    known = [name for namespace, name in case.view.claims if namespace == namespace_of(case.probe)]
    for name, _ in claim_names(case.probe):
        if name not in known and (found := intended(name, known)):
            yield Edit(f"mount claim {found[0]}, not {name}", Cost.TYPO, partial(_mount, name, found[0]))


def _mount(old: str, new: str, spec: Json) -> None:
    for volume in items(spec, "volumes"):
        if dig(volume, "persistentVolumeClaim", "claimName") == old:
            volume["persistentVolumeClaim"]["claimName"] = new
