"""Checks that replicas are on different nodes, and that a placement constraint keeps them apart."""

from abc import abstractmethod
from typing import Literal

from schedlab_clusters.kube.objects import HOSTNAME, Json, dig, items, node_of
from schedlab_clusters.model.scheduling import ClusterView, judge, pod_topology_spread
from schedlab_clusters.model.scheduling.inter_pod_affinity import preferred_terms, required_terms, term_matches
from schedlab_clusters.model.scheduling.view import PREFERRED, REQUIRED

from ..wording import listed
from .base import Finding, Subject, WorkloadCheck, met, unmet
from .pods import running_pods
from .strangers import stranger_to, too_wide
from .what_if import MAX_REPLICAS, PLACEMENT_FILTERS, healthy_view


class SurvivesNodeLoss(WorkloadCheck):
    """It has running pods on two nodes or more."""

    check: Literal["survives-node-loss"] = "survives-node-loss"

    def examine(self, subject: Subject) -> Finding:
        pods = running_pods(subject.now, subject.snapshot)
        hosts = {node_of(pod) for pod in pods}
        if len(hosts) > 1:
            return met(f"They run on {listed(hosts)}.")
        if not hosts:
            return unmet(f"No {subject.name} pod is ready; wanted some on two nodes or more.", self.workload.show_pods)
        return unmet(
            f"{len(pods)} of {len(pods)} ready {subject.name} pods run on {listed(hosts)}; "
            "losing that node would leave none.",
            self.workload.show_pods,
        )


class _KeepsApart(WorkloadCheck):
    """A constraint that also counts other applications' pods works only while there are none, so it is no fix."""

    @abstractmethod
    def examine_pods(self, subject: Subject, pods: list[Json], view: ClusterView) -> Finding: ...

    def examine(self, subject: Subject) -> Finding:
        view = healthy_view(subject.snapshot).without_pods(subject.now.pods)
        pods = subject.new_pods(min(max(subject.wanted, 2), MAX_REPLICAS))
        finding = self.examine_pods(subject, pods, view.copy())
        stranger = stranger_to(subject.staged, subject.now)
        if finding.passed and (wide := _wide_rules(pods[0], stranger, view)):
            narrow = [_without_rules(pod, _wide_rules(pod, stranger, view)) for pod in pods]
            if not self.examine_pods(subject, narrow, view).passed:
                what = "spread constraint" if "maxSkew" in wide[0] else "anti-affinity"
                fault = too_wide(wide[0]["labelSelector"], subject.name)
                return unmet(f"The {what} of {subject.name} {fault}.", self.workload.show_spec)
        return finding


def _wide_rules(pod: Json, stranger: Json, view: ClusterView) -> list[Json]:
    constraints = items(pod, "spec", "topologySpreadConstraints")
    terms = required_terms(pod, "podAntiAffinity") + preferred_terms(pod, "podAntiAffinity")
    return [
        *(each for each in constraints if pod_topology_spread.counts_pod(each, pod, stranger)),
        *(each for each in terms if term_matches(each, pod, stranger, view)),
    ]


def _without_rules(pod: Json, rules: list[Json]) -> Json:
    repulsion = {
        REQUIRED: [term for term in required_terms(pod, "podAntiAffinity") if term not in rules],
        PREFERRED: [{"podAffinityTerm": term} for term in preferred_terms(pod, "podAntiAffinity") if term not in rules],
    }
    placement = {
        "topologySpreadConstraints": [c for c in items(pod, "spec", "topologySpreadConstraints") if c not in rules],
        "affinity": (dig(pod, "spec", "affinity") or {}) | {"podAntiAffinity": repulsion},
    }
    return pod | {"spec": pod["spec"] | placement}


class OnePerNode(_KeepsApart):
    """A hard placement constraint prevents a second pod of the same revision on any node. It selects
    [no other application](grading.md#selectors).
    """

    check: Literal["one-per-node"] = "one-per-node"

    def examine_pods(self, subject: Subject, pods: list[Json], view: ClusterView) -> Finding:
        first, second = pods[:2]
        nodes = judge(first, view, PLACEMENT_FILTERS).feasible
        # Put one pod on every node first, since a spread constraint allows a second pod only then.
        for node in nodes:
            view.assume(first, node)
        if shared := [node for node in judge(second, view, PLACEMENT_FILTERS).feasible if node in nodes]:
            return unmet(
                f"Two {subject.name} pods could share {shared[0]}; wanted a hard constraint on {HOSTNAME} against it."
                + _why_they_could_share(first, view, nodes),
                self.workload.show_spec,
            )
        return met(f"No two {subject.name} pods can share a node.")


def _why_they_could_share(pod: Json, view: ClusterView, nodes: list[str]) -> str:
    """A sentence on the constraint that comes nearest, if there is one."""
    for term in required_terms(pod, "podAntiAffinity"):
        if flaw := _term_flaw(term, pod, view, nodes):
            return f" Its {flaw}."
    if items(pod, "spec", "topologySpreadConstraints"):
        return (
            " A spread constraint only keeps the counts level. Even with maxSkew 1, it allows a second pod once every "
            "usable node has one. Required pod anti-affinity never does."
        )
    if preferred_terms(pod, "podAntiAffinity"):
        return " Its anti-affinity is only preferred, so the scheduler may overrule it."
    return ""


class SpreadRule(_KeepsApart):
    """A hard or soft placement constraint keeps its replicas from all sharing a node, or one value of `topology-key`.
    It selects [no other application](grading.md#selectors). [Grading](grading.md#spread-constraints) has the details.
    """

    check: Literal["spread-rule"] = "spread-rule"
    topology_key: str = HOSTNAME

    def examine_pods(self, subject: Subject, pods: list[Json], view: ClusterView) -> Finding:
        pods = pods[: subject.wanted]
        if not pods or _place_evenly(pods, view.copy()) < len(pods):
            return unmet(
                f"The constraints of {subject.name} leave some of its replicas with no node; wanted room for all.",
                self.workload.show_spec,
            )
        allowed = judge(pods[0], view, PLACEMENT_FILTERS).feasible
        domains: dict[str | None, list[str]] = {}
        for name in allowed:
            domains.setdefault(view.nodes[name].labels.get(self.topology_key), []).append(name)
        place = "on one node" if self.topology_key == HOSTNAME else f"in one {self.topology_key.rpartition('/')[2]}"
        if not any(_takes_all(nodes, pods, view.copy()) for nodes in domains.values()):
            return met(f"A hard constraint keeps them from all running {place}.")
        pod = _with_constraints_on(self.topology_key, pods[0])
        flaws = _flaws(pod, len(pods), view, allowed, hard=False)
        if None in flaws:
            return met("A soft constraint makes the scheduler prefer to spread them.")
        flaws += _flaws(pod, len(pods), view, allowed, hard=True)
        why = next((f" Its {flaw}." for flaw in flaws if flaw), "")
        return unmet(
            f"All {subject.wanted} {subject.name} pods could run {place}; wanted a constraint that spreads them.{why}",
            self.workload.show_spec,
        )


def _with_constraints_on(key: str, pod: Json) -> Json:
    """Pods in different zones are on different nodes too, so any topologyKey spreads over nodes, but not over zones."""
    if key == HOSTNAME:
        return pod
    constraints = [c for c in items(pod, "spec", "topologySpreadConstraints") if c["topologyKey"] == key]
    preferred = [{"podAffinityTerm": t} for t in preferred_terms(pod, "podAntiAffinity") if t["topologyKey"] == key]
    placement = {"topologySpreadConstraints": constraints, "affinity": {"podAntiAffinity": {PREFERRED: preferred}}}
    return pod | {"spec": pod["spec"] | placement}


def _place_evenly(pods: list[Json], view: ClusterView) -> int:
    held = dict.fromkeys(view.nodes, 0)
    for pod in pods:
        if feasible := judge(pod, view, PLACEMENT_FILTERS).feasible:
            node = min(feasible, key=held.__getitem__)
            view.assume(pod, node)
            held[node] += 1
    return sum(held.values())


def _takes_all(nodes: list[str], pods: list[Json], view: ClusterView) -> bool:
    for pod in pods:
        feasible = [node for node in judge(pod, view, PLACEMENT_FILTERS).feasible if node in nodes]
        if not feasible:
            return False
        view.assume(pod, feasible[0])
    return True


def _flaws(pod: Json, replicas: int, view: ClusterView, nodes: list[str], *, hard: bool) -> list[str | None]:
    """For each hard or each soft constraint, return why it has no effect, or None if it works."""
    action, terms_of = ("DoNotSchedule", required_terms) if hard else ("ScheduleAnyway", preferred_terms)
    constraints = [c for c in items(pod, "spec", "topologySpreadConstraints") if c["whenUnsatisfiable"] == action]
    # If a node lacks the topologyKey of any one constraint, the scheduler ignores that node for all of them.
    keys = {constraint["topologyKey"] for constraint in constraints}
    labels = [view.nodes[name].labels for name in nodes]
    complete = [held for held in labels if keys <= held.keys()]

    def flaw(constraint: Json) -> str | None:
        key = constraint["topologyKey"]
        if not pod_topology_spread.counts_pod(constraint, pod, pod):
            return "spread constraint has a labelSelector that does not select its own pods"
        if len(complete) < min(2, len(labels)):
            lacking = (wanted for wanted in keys if any(wanted not in held for held in labels))
            return f"spread constraints skip the nodes that have no {listed(lacking)} label"
        if len({held[key] for held in complete}) < 2:
            return f"spread constraint's topologyKey, {key}, has the same value on all its nodes"
        if constraint["maxSkew"] >= replicas:
            return f"spread constraint's maxSkew of {constraint['maxSkew']} allows that"
        return None

    term_flaws = (_term_flaw(term, pod, view, nodes) for term in terms_of(pod, "podAntiAffinity"))
    return [*map(flaw, constraints), *term_flaws]


def _term_flaw(term: Json, pod: Json, view: ClusterView, nodes: list[str]) -> str | None:
    key = term["topologyKey"]
    if not term_matches(term, pod, pod, view):
        return "anti-affinity term does not select its own pods"
    domains = {view.nodes[name].labels.get(key) for name in nodes}
    if None in domains:
        return f"anti-affinity term has no effect on the nodes that have no {key} label"
    if len(domains) < 2:
        return f"anti-affinity term's topologyKey, {key}, has the same value on all its nodes"
    return None
