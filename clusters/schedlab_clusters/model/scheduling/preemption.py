"""Where evicting pods of lower priority would make room. Which of those nodes the scheduler picks is left out."""

from dataclasses import dataclass, field

from ...kube.objects import Json, dig
from .profile import Verdict
from .requests import priority_of
from .rule import NodeTest
from .view import ClusterView, NodeView


@dataclass
class Preemption:
    victims: dict[str, list[Json]] = field(default_factory=dict)  # node -> the pods that would have to go
    not_helpful: list[str] = field(default_factory=list)  # what rejects the pod is not the other pods
    no_victims: list[str] = field(default_factory=list)  # no pod there has a lower priority
    too_little: list[str] = field(default_factory=list)  # it would not fit even with all of them gone


def may_preempt(pod: Json) -> bool:
    return bool(dig(pod, "spec", "preemptionPolicy") != "Never")


def preemption(pod: Json, view: ClusterView, verdict: Verdict) -> Preemption:
    """Disruption budgets change only which pods are spared, never whether a node qualifies, and are left out."""
    outcome, test, priority = Preemption(), verdict.test, priority_of(pod)
    for name, node in view.nodes.items():
        if not verdict.rejections[name]:
            continue
        if not all(rejection.evictable for rejection in verdict.reported(name)):
            outcome.not_helpful.append(name)
        elif not (lesser := [other for other in node.pods if priority_of(other) < priority]):
            outcome.no_victims.append(name)
        elif any(test(cleared := NodeView.of(node.node, (p for p in node.pods if priority_of(p) >= priority)))):
            outcome.too_little.append(name)
        else:
            outcome.victims[name] = _cannot_be_spared(lesser, cleared, test)
    return outcome


def _cannot_be_spared(lesser: list[Json], node: NodeView, test: NodeTest) -> list[Json]:
    victims = []
    # The higher its priority and the longer it has run, the sooner a pod is put back. "~" sorts after any date.
    for other in sorted(lesser, key=lambda pod: (-priority_of(pod), dig(pod, "status", "startTime") or "~")):
        if any(test(with_it := node.with_pod(other))):
            victims.append(other)
        else:
            node = with_it
    return victims
